from tests.conftest import ROOT
from tests.reports.runs import CRASH, ending, flowed, model, tool


def silent(report):
    return {entry["rule"]: entry["lacks"] for entry in report["cannot_fire"]}


def test_a_rule_cannot_fire_until_its_fields_are_logged(failchain, log):
    log.add(model(), tool(CRASH))
    report = failchain.json("audit", "coverage", failchain.log(log.records))
    assert report["stages"] == {"model_output": 1, "tool_execute": 1}
    assert (report["fields"]["input_value"], report["fields"]["ts"]) == (1, 2)
    assert "dependency_call" in report["missing_stages"]
    assert {"duration_ms", "queue_ms", "timeout_ms"} <= set(report["missing_fields"])
    assert silent(report)["timeout-below-queue-time"] == ["queue_ms", "timeout_ms"]

    log.add(model(duration_ms=5, queue_ms=1, timeout_ms=9))
    assert "timeout-below-queue-time" not in silent(failchain.json("audit", "coverage", failchain.log(log.records)))


def test_a_users_own_rule_is_checked_too(failchain, log):
    log.add(tool(CRASH))
    rules = failchain.folder / "mine.yaml"
    rules.write_text("- {id: in-the-east, title: east, category: dependency.network, when: {meta.region: east}}")
    report = failchain.json("audit", "coverage", failchain.log(log.records), "--rules", rules)
    assert silent(report)["in-the-east"] == ["region"]


def test_the_change_that_would_explain_the_most_unknown_failures(failchain, log):
    log.add(model(), ending("it went wrong"), times=3)
    log.add(tool("it broke"), times=2)
    log.add(tool(CRASH), times=9)
    report = failchain.json("audit", "coverage", failchain.log(log.records))
    assert [change["unknown"] for change in report["changes"][:2]] == [3, 2]
    screen = flowed(failchain("audit", "coverage").stdout)
    assert screen.startswith("One change could explain up to 3 of 5 unknown failures")
    assert report["best_change"]["advice"] in screen


def test_no_rule_that_fired_is_said_to_be_unable_to(failchain):
    for path in sorted((ROOT / "sample_logs").glob("*.jsonl")):
        fired = {finding["rule"] for verdict in failchain.verdicts(path).values() for finding in verdict["findings"]}
        assert fired.isdisjoint(silent(failchain.json("audit", "coverage", path)))
