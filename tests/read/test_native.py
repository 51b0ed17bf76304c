"""The native record, in every name and form that users may rely on."""

import json
import os
from datetime import timedelta, timezone

import pytest

from failchain_cli.chains.assemble import assemble
from tests.read.reading_files import read_text

TEN_O_CLOCK = 1_772_445_600_000_000  # 2026-03-02 10:00 UTC


def steps_of(*records, **options):
    reading = read_text("".join(json.dumps(record) + "\n" for record in records), **options)
    assert reading.skipped == []
    return assemble(reading.steps)


def step_of(**fields):
    (step,) = read_text(json.dumps({"trace_id": "t"} | fields)).steps
    return step


NAMES = {
    "trace_id": ["trace_id", "request_id", "task_id"],
    "step_id": ["step_id", "step"],
    "parent_id": ["parent_id"],
    "stage": ["stage", "step_type"],
    "name": ["name", "tool"],
    "input": ["input_value", "input", "args", "input_summary"],
    "output": ["output_value", "output", "result", "output_summary"],
    "error": ["error"],
}


@pytest.mark.parametrize(("field", "name"), [(field, name) for field, names in NAMES.items() for name in names])
def test_each_name_is_read_and_wins_over_those_to_its_right(field, name):
    names = NAMES[field][NAMES[field].index(name) :]
    record = {other: f"from {other}" for other in reversed(names)}

    for keys in ([name], names):
        (step,) = read_text(json.dumps({"task_id": "t"} | {key: record[key] for key in keys})).steps
        assert getattr(step, field) == f"from {name}"


def test_the_names_of_the_time():
    assert step_of(time=1772445600).ts == TEN_O_CLOCK
    assert step_of(time=1, timestamp=1772445600).ts == TEN_O_CLOCK
    assert step_of(time=1, timestamp=2, ts=1772445600).ts == TEN_O_CLOCK


def test_a_null_gives_way_to_the_next_name():
    assert step_of(input_value=None, args={"q": 1}).input == '{"q":1}'


@pytest.mark.parametrize(
    "written",
    [
        *("2026-03-02T10:00:00Z", "2026-03-02 10:00:00", "2026-03-02T18:00:00+08:00", "2026-03-02 05:00:00 -0500"),
        *("2026-03-02 10:00:00,000", "2026-03-02T10:00:00.000000000Z", "2026/3/2 10:00:00", "2026-03-02 10:00:00 UTC"),
        *(1772445600, 1772445600.0, 1772445600000, 1772445600000000, 1772445600000000000),
        *("1772445600", "1772445600.000", "1772445600000000000"),
    ],
)
def test_times(written):
    assert step_of(ts=written).ts == TEN_O_CLOCK


def test_a_zone_applies_only_to_times_without_one():
    records = [{"trace_id": "t", "ts": ts} for ts in ("2026-03-02 18:00:00", "2026-03-02T10:00:00Z", 1772445600)]

    assert [step.ts for step in steps_of(*records, zone=timezone(timedelta(hours=8)))] == [TEN_O_CLOCK] * 3


@pytest.mark.parametrize(("written", "read"), [(7, "7"), (7.0, "7"), (2**127 + 1, str(2**127 + 1)), (" a ", "a")])
def test_ids_are_text(written, read):
    step = step_of(trace_id=written, step_id=written, parent_id=written)

    assert (step.trace_id, step.step_id, step.parent_id) == (read, read, read)


@pytest.mark.parametrize("value", [{"a": [1, None]}, [], 0, False, 1.5])
def test_a_value_may_be_any_json(value):
    step = step_of(stage="tool_execute", input=value, output=value)

    assert json.loads(step.input) == json.loads(step.output) == value


def test_only_the_trace_id_is_needed_and_file_order_is_step_order():
    steps = steps_of({"trace_id": "t", "name": "z"}, {"trace_id": "t"}, {"trace_id": "t", "name": "a"})

    assert [(step.step_id, step.name) for step in steps] == [("1", "z"), ("2", None), ("3", "a")]


def test_a_chain_without_times_keeps_the_time_that_its_file_first_had(quick):
    log = quick.log([{"trace_id": "t", "stage": "user_input"}])
    os.utime(log, (1772445600, 1772445600))
    quick("ingest", log)
    with log.open("a") as file:
        file.write('{"trace_id": "t", "stage": "final_output"}\n')

    (chain,) = quick.json("list", log)["chains"]

    assert (chain["began"][:19], chain["approximate"], chain["steps"]) == ("2026-03-02T10:00:00", True, 2)


def test_a_line_may_be_an_array_of_steps():
    steps = steps_of([{"trace_id": "t", "name": name} for name in "cab"], {"trace_id": "t", "name": "last"})

    assert [(step.name, step.line) for step in steps] == [("c", 1), ("a", 1), ("b", 1), ("last", 2)]


def test_a_line_may_be_a_history():
    history = [{"step": 1, "step_type": "plan"}, {"step": 2, "tool": "search", "error": "boom"}]

    plan, search = steps_of({"task_id": "t", "user_id": "u1", "history": history})

    assert (plan.trace_id, plan.stage, plan.meta["user_id"]) == ("t", "plan", "u1")
    assert (search.trace_id, search.step_id, search.stage, search.error) == ("t", "2", "tool_execute", "boom")


@pytest.mark.parametrize("stage", ["tool_execute", "retrieval", "dependency_call", "model_output"])
def test_an_empty_output_is_a_result_where_a_result_is_due(stage):
    assert step_of(stage=stage, output="").output == ""
    assert step_of(stage=stage, output="", error="boom").output is None
    assert step_of(stage=stage, output=None).output is None


def test_what_loggers_write_for_nothing_is_not_logged():
    step = step_of(stage="final_output", input="", output="", error="", name="", duration_ms=0, meta={"model": ""})

    assert (step.input, step.output, step.error, step.name, step.duration_ms, step.meta) == (*[None] * 5, {})


@pytest.mark.parametrize("name", ["input_summary", "output_summary"])
def test_a_summary_counts_as_shortened(name):
    assert step_of(**{name: "the gist"}).meta["shortened"] is True


def test_an_error_may_be_a_traceback_or_an_object():
    traceback = 'Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 1'
    step = step_of(error={"type": "RateLimitError", "message": "slow down", "code": "rate_limit"})

    assert (step.status, step.error, step.meta["error_code"]) == ("error", "RateLimitError: slow down", "rate_limit")
    assert step_of(error=traceback).error == step_of(error="KeyError: 1", traceback=traceback).error == traceback


def test_a_tool_result_object():
    failed = step_of(tool="pay", result={"success": False, "code": "E7", "message": "declined", "hint": "ask again"})
    passed = step_of(tool="pay", result={"success": True, "message": "paid", "payload": {"id": 1}})

    assert (failed.stage, failed.status, failed.error) == ("tool_execute", "error", "declined")
    assert (failed.meta["error_code"], failed.meta["hint"]) == ("E7", "ask again")
    assert (passed.error, json.loads(passed.output)["payload"]) == (None, {"id": 1})


def test_a_logged_retryable_decides_the_recovery(quick):
    def told(trace_id, message, retryable):
        result = {"success": False, "message": message, "retryable": retryable}
        return {"trace_id": trace_id, "tool": "pay", "result": result}

    verdicts = quick.verdicts(quick.log([told("no", "503 Service Unavailable", False), told("yes", "declined", True)]))

    assert verdicts["yes"]["recovery"] == "retry"
    assert verdicts["no"]["recovery"] in ("fix", "stop")


def test_a_watchdog_event_is_an_error():
    step = step_of(event="watchdog_timeout")

    assert (step.status, step.error) == ("error", "watchdog_timeout")


def test_meta_may_stand_at_the_top_or_in_a_dependency():
    expected = {"http_status": 503, "timeout_ms": 1000}

    for fields in ({"meta": expected}, expected, {"dependency": expected}, {"meta": {"dependency": expected}}):
        assert step_of(**fields).meta.items() >= expected.items()
    assert step_of(meta={"http_status": "503", "timeout_ms": "1e3", "own": "7"}).meta == expected | {"own": "7"}


@pytest.mark.parametrize(
    ("word", "stage"),
    [("llm_call", "model_output"), ("工具调用", "tool_execute"), ("Tool-Execute", "tool_execute"), ("Vibes", "Vibes")],
)
def test_words_for_stages(word, stage):
    assert step_of(stage=word).stage == stage


@pytest.mark.parametrize(
    ("word", "status"),
    [*((word, word) for word in ("ok", "error", "skipped", "started")), ("SUCCESS", "ok"), ("失败", "error")],
)
def test_words_for_statuses(word, status):
    assert step_of(status=word).status == status


def test_an_unknown_status_is_a_warning_until_the_user_defines_it(quick):
    log = quick.log([{"trace_id": "t", "stage": "fetch", "status": "kaput"}])
    (words := quick.folder / "words.yaml").write_text("statuses: {error: [kaput]}\nstages: {retrieval: [fetch]}\n")

    assert "unknown status 'kaput'" in quick("ingest", log).stderr
    verdict = quick.verdicts(log, "--rules", words)["t"]
    assert (verdict["outcome"], verdict["root"]["stage"]) == ("failed", "retrieval")


def test_steps_never_merge_by_id():
    line = {"trace_id": "t", "step_id": 3, "tool": "search"}

    assert [step.step_id for step in steps_of(line, line, line)] == ["3", "3#2", "3#3"]


def test_a_started_line_is_completed_by_the_next_with_its_id():
    step = {"trace_id": "t", "step_id": "a"}

    first, retry = steps_of(step | {"status": "started", "input": "q"}, step | {"output": "r"}, step)

    assert (first.input, first.output, first.status, retry.step_id) == ("q", "r", None, "a#2")


def test_an_amendment_fills_in_the_earlier_step():
    step = {"trace_id": "t", "step_id": "a"}

    (filled,) = steps_of(step | {"tool": "search", "output_summary": "r…"}, step | {"amends": True, "output": "rows"})

    assert (filled.name, filled.output, filled.meta["shortened"]) == ("search", "rows", False)
