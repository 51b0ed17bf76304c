"""Copying, masking, shortening and amending."""

import json
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from failchain_cli.record import Recorder
from tests.record.logs import chain_of, closed_steps, lines_of

LONG = "start " + "word " * 1000 + "end"
PHONE = "13812345678"


def amendments(log):
    return [line for line in lines_of(log) if line.get("amends")]


def test_a_value_changed_later_is_recorded_as_it_was(log):
    messages, tools = [{"role": "user", "content": LONG}], ["search"]
    with Recorder(log) as recorder, recorder.trace() as trace:
        with trace.step("model_output", input_value=messages, tools=tools):
            messages.append("reply")
        messages.clear()
        tools.clear()
        trace.record("tool_execute", error="boom")
    model = chain_of(log).steps[0]
    assert json.loads(model.input) == [{"role": "user", "content": LONG}]
    assert model.meta["tools"] == ["search"]


def test_a_healthy_run_keeps_small_values_whole_and_shortens_large_ones(log):
    with Recorder(log) as recorder, recorder.trace() as trace:
        trace.record("tool_execute", {"q": "x" * 500}, "汉" * 2000)
    [line] = lines_of(log)
    assert line["input_value"] == {"q": "x" * 500}
    assert len(line["output_value"]) == 200
    assert line["meta"].items() >= {"shortened": True, "output_bytes": 6000}.items()


def test_both_thresholds_can_be_set(log):
    with Recorder(log, keep_whole=30, shorten_to=12) as recorder, recorder.trace() as trace:
        trace.record("tool_execute", "a" * 30, "0123456789" * 4)
    assert lines_of(log)[0].items() >= {"input_value": "a" * 30, "output_value": "01234567…789"}.items()


@pytest.mark.parametrize(
    "failure",
    [
        lambda trace: trace.record("tool_execute", error="caught and carried on"),
        lambda trace: trace.record("dependency_call", http_status=503),
        lambda trace: trace.record("tool_execute", None, {"success": False, "message": "no"}),
        lambda trace: trace.record("tool_execute", error="never made good", attempt=1),
        lambda trace: trace.keep_snapshots(),
    ],
)
def test_a_failed_run_gets_its_whole_values_before_and_after_the_failure(log, failure):
    with Recorder(log) as recorder:
        with recorder.trace() as trace:
            trace.record("user_input", LONG)
            failure(trace)
            trace.record("final_output", None, LONG)
        recorder.flush()
        first, *_, last = chain_of(log).timeline
        assert (first.input, last.output, first.is_whole, last.is_whole) == (LONG, LONG, True, True)
        recorder.trace().record("user_input", LONG)
    assert len(amendments(log)) == 2


def test_a_retry_that_succeeds_costs_no_snapshots(log):
    with Recorder(log) as recorder, recorder.trace() as trace:
        trace.record("tool_execute", LONG, error="503", name="search", attempt=1)
        trace.record("tool_execute", LONG, "found", name="search", attempt=2)
    assert amendments(log) == []


def test_an_error_is_kept_whole_up_to_a_million_characters_and_a_blank_one_is_none(log):
    with Recorder(log) as recorder, recorder.trace() as trace:
        for error in (LONG, LONG * 300, "", False, {}):
            trace.record("tool_execute", error=error)
    assert [len(line.get("error", "")) for line in lines_of(log)] == [len(LONG), 1_000_000, 0, 0, 0]
    assert [line["status"] for line in lines_of(log)] == ["error"] * 2 + ["ok"] * 3


def test_the_snapshot_buffer_gives_up_its_oldest(log):
    with Recorder(log, snapshot_bytes=12_000) as recorder, recorder.trace() as trace:
        for _ in range(10):
            trace.record("retrieval", None, LONG)
        trace.record("final_output", error="boom")
    assert [line["step_id"] for line in amendments(log)] == ["9", "10"]


def test_secrets_are_masked_everywhere_and_before_the_cut(log):
    across_the_cut = "x" * 140 + f" {PHONE} " + "y " * 2000
    with Recorder(log) as recorder, recorder.trace(f"run-{PHONE}", user_id=PHONE) as trace:
        trace.record("tool_execute", across_the_cut, {"phone": int(PHONE), "password": "hunter2"}, name=PHONE)
        trace.record("tool_execute", error=ValueError(f"no user {PHONE}"), headers={"Authorization": "Bearer abc123de"})
    text = log.read_text(encoding="utf-8")
    assert amendments(log)
    assert [secret for secret in (PHONE[:6], "hunter2", "abc123de") if secret in text] == []


def test_own_masks_apply_and_masking_can_be_switched_off(log, tmp_path, monkeypatch):
    (masks := tmp_path / "masks.yaml").write_text("masks: [{id: badge, pattern: 'EMP-(\\d+)'}]")
    for off in ("", "1"):
        monkeypatch.setenv("FAILCHAIN_NO_MASK", off)
        with Recorder(log, rules=masks) as recorder:
            recorder.trace().record("user_input", "EMP-4471")
    assert [line["input_value"] for line in lines_of(log)] == ["EMP-****", "EMP-4471"]


def test_digests_tell_masked_inputs_apart_and_depend_on_the_salt(log):
    inputs = [{"a": 1, "to": PHONE}, {"to": PHONE, "a": 1}, {"a": 1, "to": "13899995678"}]
    for salt in ("pepper-one", "pepper-one", "pepper-two"):
        with Recorder(log, salt=salt) as recorder, recorder.trace() as trace:
            for value in inputs:
                trace.record("tool_execute", value)
    digests = [line["meta"]["input_digest"] for line in lines_of(log)]
    assert digests[0] == digests[1] != digests[2]
    assert digests[:3] == digests[3:6]
    assert set(digests[:3]).isdisjoint(digests[6:])
    assert "pepper" not in log.read_text()


def test_awkward_values_are_recorded_as_well_as_they_can_be(log):
    @dataclass
    class Point:
        x: int

    cycle = []
    cycle.append(cycle)
    unread = iter([1, 2])
    values = [Point(1), cycle, {(1, 2): 3}, "half \ud83d", ["half \ud83d"], float("nan"), 10**30, unread]
    with Recorder(log) as recorder, recorder.trace() as trace:
        for value in values:
            trace.record("tool_execute", value, extra=value, attempt=1)
    recorded = [line["input_value"] for line in closed_steps(log)]
    assert recorded[:-1] == [{"x": 1}, "[[...]]", {"(1, 2)": 3}, "half ?", ["half ?"], None, 10**30]
    assert {line["meta"]["attempt"] for line in closed_steps(log)} == {1}
    assert (list(unread), recorder.lost) == ([1, 2], 0)


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()) | st.binary() | st.dates(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(st.characters()) | st.integers(), inner),
    max_leaves=8,
)


@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(value=anything)
def test_any_value_in_any_place_gives_a_readable_line(log, value):
    log.unlink(missing_ok=True)
    with Recorder(log, keep_whole=20, shorten_to=10) as recorder, recorder.trace(note=value) as trace:
        trace.record("tool_execute", value, value, value, value, name=value, detail=value)
    assert (len(chain_of(log).steps), recorder.lost) == (1, 0)
