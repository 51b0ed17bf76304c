import pytest

from failchain_cli.core.step import Step
from tests.read.formats.reading import START, read


def span(data, **fields):
    times = {"started_at": "2026-03-02T10:00:00+00:00", "ended_at": "2026-03-02T10:00:00.25+00:00"}
    ids = {"id": "span_2", "trace_id": "trace_1", "parent_id": "span_1"}
    return {"object": "trace.span", **ids, **times, "span_data": data, "error": None, **fields}


def test_a_failed_function_field_by_field():
    error = {"message": "Error running tool", "data": {"tool_name": "weather"}}
    record = span({"type": "function", "name": "weather", "input": '{"city":', "output": "It failed."}, error=error)

    fields = ("weather", "error", '{"city":', "It failed.", "Error running tool: {'tool_name': 'weather'}", {}, "span")
    assert read(record) == [Step("trace_1", "span_2", "span_1", START, 250.0, "tool_execute", *fields)]


def test_a_generation():
    data = {
        "type": "generation",
        "model": "small",
        "model_config": {"max_tokens": 5, "top_p": None},
        "output": [{"role": "assistant", "content": "It is"}],
        "usage": {"input_tokens": 9, "output_tokens": 5},
    }
    (step,) = read({"event": "span_end", "span": span(data)})
    assert (step.output, step.meta) == ("It is", {"model": "small", "max_tokens": 5, "tokens_in": 9, "tokens_out": 5})


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"type": "response", "response_id": "resp_1"}, ("model_output", "response", "ok")),
        ({"type": "handoff", "from_agent": "triage", "to_agent": "billing"}, ("handoff", "billing", "ok")),
        ({"type": "guardrail", "name": "on_topic", "triggered": False}, ("evaluation", "on_topic", "ok")),
        ({"type": "guardrail", "name": "on_topic", "triggered": True}, ("evaluation", "on_topic", "error")),
        ({"type": "custom", "name": "turn", "data": {"turn": 1}}, ("agent", "turn", "ok")),
        ({"type": "speech", "model": "voice", "output": {"data": "UklGRg=="}}, ("dependency_call", "voice", "ok")),
    ],
)
def test_kinds_of_span(data, expected):
    (step,) = read(span(data))
    assert (step.stage, step.name, step.status, step.output) == (*expected, None)


def test_the_turn_limit_is_kept():
    error = {"message": "Max turns exceeded", "data": {"max_turns": 3}}
    assert read(span({"type": "agent", "name": "support"}, error=error))[0].meta == {"agent": "support", "max_turns": 3}


def test_the_copy_written_at_the_start_has_only_started():
    assert read(span({"type": "agent"}, ended_at=None))[0].status == "started"
