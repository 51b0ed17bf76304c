import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from failchain_cli.guard import REFLECTION_PROMPT, STOP_AND_ASK, Guard, ToolResult, extract_json


def search(query: str):
    """Search the catalogue."""
    return f"found {query}"


def overloaded(query):
    raise RuntimeError("503 Service Unavailable")


class Model:
    def __init__(self, *answers):
        self.answers, self.requests = list(answers), []

    def __call__(self, request):
        self.requests.append(request)
        if isinstance(answer := self.answers.pop(0), Exception):
            raise answer
        return answer


def test_changed_arguments_from_a_chatty_reply_are_followed(run):
    model = Model('Sure!\n```json\n{"action": "retry", "args": {"query": "tea"}}\n```')
    result = Guard(run.trace, reflect=model).call(search, {"q": "tea"})
    run.trace.record("final_output", None, result.payload)

    [request] = model.requests
    assert (request.tool, request.args, request.attempts, result.payload) == ("search", {"q": "tea"}, 1, "found tea")
    assert "unexpected keyword argument 'q'" in request.error
    assert request.hint
    assert request.tools == {"search": "(query: str) Search the catalogue."}
    assert run.stages() == ["tool_execute", "reflection", "tool_execute", "final_output"]
    assert (run.verdict().outcome, len(run.verdict().findings)) == ("recovered", 1)


def test_arguments_that_are_not_even_a_map_can_be_mended(run):
    model = Model({"action": "retry", "args": {"query": "tea"}})
    assert Guard(run.trace, reflect=model).call(search, ["tea"]).payload == "found tea"


def test_used_up_retries_may_switch_tool(run):
    async def model(request):
        return {"action": "switch_tool", "tool": "search"}

    result = asyncio.run(Guard(run.trace, reflect=model, tools=[search]).acall(overloaded, {"query": "tea"}))
    run.trace.record("final_output", None, result.payload)
    assert (result.payload, result.attempts) == ("found tea", 4)
    assert (run.verdict().outcome, len(run.verdict().findings)) == ("recovered", 1)


def test_a_precondition_runs_before_the_same_call(run):
    opened = []

    def checkout():
        return "bought" if opened else ToolResult(False, "NO_CART", "open a cart first", retryable=False)

    model = Model({"action": "precondition", "tool": "open_cart", "args": {"owner": "ann"}})
    guard = Guard(run.trace, reflect=model, tools={"open_cart": lambda owner: opened.append(owner)})
    assert (guard.call(checkout).payload, opened) == ("bought", ["ann"])
    assert run.verdict().outcome == "recovered"


def test_stop_hands_its_reason_to_a_person(run):
    result = Guard(run.trace, reflect=Model({"action": "stop", "reason": "ask what to search for"})).call(search)
    assert (result.needs_human, result.hint) == (True, "ask what to search for")


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        ({"action": "retry", "args": {"q": "tea"}}, "unchanged"),
        ({"action": "retry", "args": ["tea"]}, "args must be an object"),
        ({"action": "switch_tool", "tool": "serch"}, "did you mean 'search'"),
        ({"action": "dance"}, "unknown action"),
        ("I am sorry.", "no complete JSON"),
        (None, "must be a JSON object"),
        (RuntimeError("429 Too Many Requests"), "429"),
    ],
)
def test_an_unusable_answer_costs_a_round_and_never_hides_the_tools_fault(run, answer, complaint):
    model = Model(answer, answer, answer)
    result = Guard(run.trace, reflect=model).call(search, {"q": "tea"})
    assert (len(model.requests), result.attempts, result.needs_human) == (2, 1, True)
    assert complaint in model.requests[1].earlier[0]
    assert (run.verdict().outcome, run.verdict().category) == ("failed", "parse.unknown_field")


def test_a_write_in_doubt_is_never_handed_to_reflection(run):
    def pay():
        raise TimeoutError("timed out")

    guard = Guard(run.trace, reflect=(model := Model()), tools=[search])
    assert guard.call(pay).needs_human
    assert guard.call(pay, side_effects=True, idempotency_key="k").needs_human
    assert model.requests == []


def test_a_callback_that_raises_does_not_break_the_call(run, caplog):
    assert Guard(run.trace, on_human=lambda result: 1 / 0).call(overloaded, {"query": ""}).needs_human
    assert "ZeroDivisionError" in caplog.text


def test_both_languages_have_both_texts(run):
    Guard(run.trace, reflect=(model := Model("stop"))).call(search, {"q": "$failure 茶"})
    assert STOP_AND_ASK.keys() == REFLECTION_PROMPT.keys() == {"en", "zh"}
    for prompt in (str(model.requests[0]), model.requests[0].prompt("zh")):
        assert extract_json(prompt)["args"] == {"q": "$failure 茶"}


@pytest.mark.parametrize(
    ("reply", "value"),
    [
        ('As [1] says, use {braces}: {"a": "}"}. Done.', {"a": "}"}),
        ('Not {"the": "longer example"} but\n```\n{"a": 1}\n```', {"a": 1}),
        ('<think>maybe {"a": "a longer draft"}</think>好的：{"a": 2}', {"a": 2}),
        ('```json\n{"code": "```py\nx\n```"}\n```', {"code": "```py\nx\n```"}),
        ("```json\n[1, 2]", [1, 2]),
    ],
)
def test_json_is_found_in_a_reply(reply, value):
    assert extract_json(reply) == value


@pytest.mark.parametrize("reply", ["", "no", '{"action": "retry", "args": {"a": 1}', '{"a": {"b": 1},}', "[" * 2000])
def test_no_piece_of_broken_json_is_returned(reply):
    with pytest.raises(ValueError, match="no complete JSON"):
        extract_json(reply)


@given(st.dictionaries(st.text(), st.text() | st.lists(st.integers())))
def test_any_object_survives_being_wrapped(value):
    assert extract_json(f"Here it is:\n```json\n{json.dumps(value)}\n```\nAnything else?") == value
