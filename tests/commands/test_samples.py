"""The three stories that sample_logs tells, and the fields that scripts rely on."""

import json
from pathlib import Path

SAMPLES = Path(__file__).parents[2] / "sample_logs"


def logged_at(place):
    return json.loads(Path(place["file"]).read_text(encoding="utf-8").split("\n")[place["line"] - 1])


def test_a_null_from_downstream_is_not_the_models_fault(samples):
    run = samples.json("show", "a1b2")
    assert (run["outcome"], run["category"], run["owner"]) == ("failed", "dependency.bad_data", "dependency")
    assert run["reported"] == "Tool execution failed"
    assert logged_at(run["root"])["output_value"]["scans"][0]["remark"] is None
    assert "model" in run["cleared"]


def test_a_timeout_below_the_queue_time_is_the_configs_fault(samples):
    run = samples.json("show", "5d02")
    assert (run["category"], run["owner"], run["reported"]) == ("timeout.queue", "config", "model request failed")
    meta, says = logged_at(run["root"])["meta"], run["findings"][0]["evidence"][0]["says"]
    assert f"{meta['timeout_ms']:,} ms" in says
    assert f"{meta['queue_ms']:,} ms" in says


def test_an_error_pasted_into_an_article_makes_the_run_suspect(samples):
    run = samples.json("show", "e77c")
    assert (run["outcome"], run["owner"], run["root"]["name"]) == ("suspect", "dependency", "WebSearch")
    assert ("error-leaked-into-answer", "aggravator") in [(f["rule"], f["role"]) for f in run["findings"]]
    assert "model" not in run["cleared"]


def test_every_run_has_a_verdict_with_the_promised_fields(samples):
    verdicts = samples.verdicts()
    lines = [line for log in SAMPLES.glob("*.jsonl") for line in log.read_text(encoding="utf-8").splitlines()]
    assert verdicts.keys() == {json.loads(line)["trace_id"] for line in lines}
    for verdict in verdicts.values():
        assert verdict.keys() >= {"rule", "confidence", "cluster", "reported", "advice", "findings"}
        if verdict["outcome"] == "ok":
            assert [verdict[key] for key in ("root", "category", "owner", "recovery")] == [None] * 4
            continue
        assert verdict["root"].keys() >= {"step_id", "stage", "name", "file", "line"}
        assert logged_at(verdict["root"])["step_id"] == verdict["root"]["step_id"]
        assert verdict["findings"][0]["role"] == "root"
        for finding in verdict["findings"]:
            assert finding.keys() >= {"rule", "role", "title"}
            assert all(shown.keys() >= {"step_id", "says", "quote"} for shown in finding["evidence"])


def test_blames_totals_follow_from_the_verdicts(samples):
    report, verdicts = samples.json("blame"), samples.verdicts()
    failures = [verdict for verdict in verdicts.values() if verdict["outcome"] in ("failed", "suspect")]
    owners = [verdict["owner"] for verdict in failures]
    assert report["chains"] == sum(report["outcomes"].values()) == len(verdicts)
    assert (report["steps"], report["skipped_lines"]) == (sum(v["steps"] for v in verdicts.values()), 0)
    assert report["failure_rate"] == len(failures) / len(verdicts)
    assert report["owners"] == {owner: owners.count(owner) for owner in owners}
    assert report["model_share"] == owners.count("model") / (len(owners) - owners.count("unknown"))
    sizes = [cause["chains"] for cause in report["causes"]]
    assert sizes == sorted(sizes, reverse=True)
    assert sum(sizes) == len(failures)
    for cause in report["causes"]:
        example = verdicts[cause["examples"][0]]
        assert all(cause[key] == example[key] for key in ("rule", "category", "owner", "advice"))
