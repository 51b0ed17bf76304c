import pytest
import yaml

from tests.reports.runs import CRASH, flowed, model, tool


def test_by_template_and_source_with_raw_examples(failchain, log):
    log.add(tool("the moon is in the way"))
    log.add(model("lane 7 is shut"), times=2)
    log.add(tool("lane 9 is shut"))
    log.add(tool(CRASH), times=5)

    report = failchain.json("audit", "unknown", failchain.log(log.records))
    assert (report["unclassified"], report["troubled"]) == (4, 9)
    lane, moon = report["errors"]
    assert [(e["template"], e["chains"]) for e in (lane, moon)] == [
        ("lane <n> is shut", 3),
        ("the moon is in the way", 1),
    ]
    assert [(source["name"], source["chains"]) for source in lane["sources"]] == [("chat", 2), ("search", 1)]
    assert [(example["error"], example["line"]) for example in lane["examples"]] == [
        ("lane 7 is shut", 3),
        ("lane 9 is shut", 4),
    ]
    assert "lane 9 is shut agent.jsonl:4" in flowed(failchain("audit", "unknown").stdout)


@pytest.mark.parametrize(
    "wording",
    [
        "lane {} is shut",
        "通道{}已关闭，错误码 E{}",
        'it\'s "shut": #{} [a-z]+ (x|y) \\d $this.name $other.field {{b}} *c &d !e',
        "shut {}\n- id: planted\n  category: code.exception\n---",
        "\x1b[31mshut\x07 \u202e{}\u2028 tab\there",
        "search {} " + "is quite shut " * 60,
        'Traceback (most recent call last):\n  File "a.py", line {}, in run\n    go()\nacme.Shut: lane {}',
        "7{}1",
    ],
)
def test_a_draft_loads_once_it_has_a_category(failchain, log, wording):
    for number in (17, 29):
        log.add(tool(wording.format(number, number)))
    [other] = log.add(tool("the moon is in the way"))
    draft = failchain("audit", "unknown", failchain.log(log.records), "--draft").stdout
    [rule] = yaml.safe_load(draft)
    assert draft.replace("\n", "").isprintable()

    path = failchain.folder / "mine.yaml"
    path.write_text(draft, encoding="utf-8")
    assert "category" in failchain("rules", "list", "--rules", path, status=2).stderr
    path.write_text(draft.replace("\n  category:\n", "\n  category: dependency.network\n"), encoding="utf-8")
    failchain("rules", "test", "--rules", path)
    explained = {run for run, verdict in failchain.verdicts("--rules", path).items() if verdict["rule"] == rule["id"]}
    assert (len(explained), other in explained) == (2, False)


def test_nothing_to_draft_is_still_yaml(failchain, log):
    log.add(tool(CRASH))
    assert yaml.safe_load(failchain("audit", "unknown", failchain.log(log.records), "--draft").stdout) is None
