"""What a trace and its steps write, and what the CLI makes of it."""

import asyncio
import inspect
import logging
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from failchain_cli.record import Recorder, TraceIdFilter, current_trace, step
from tests.record.logs import FakeClock, chain_of, closed_steps, lines_of, verdict_of


def parents(log):
    return {node.name: node.parent and node.parent.name for node in chain_of(log).timeline}


def test_a_step_is_a_started_line_and_a_closing_line_that_the_cli_joins(log):
    clock = FakeClock()
    with Recorder(log, clock=clock) as recorder, recorder.trace(user_id="u1") as trace:
        with trace.step("model_output", name="chat", input_value="hello", model="m") as reply:
            clock.sleep(1.5)
            reply.output = {"text": "hi"}
            reply.meta["tokens_out"] = 2
        trace.record("final_output", "", "hi")

    started, closing, _ = lines_of(log)
    assert (started["status"], started["input_value"], started["ts"]) == ("started", "hello", closing["ts"])
    assert (closing["status"], closing["duration_ms"], closing["output_value"]) == ("ok", 1500, {"text": "hi"})
    assert closing["meta"].items() >= {"user_id": "u1", "model": "m", "tokens_out": 2}.items()
    assert [node.stage for node in chain_of(log).timeline] == ["model_output", "final_output"]
    assert verdict_of(log).outcome == "ok"


def test_a_hang_is_visible_while_it_lasts(log):
    with Recorder(log) as recorder, recorder.trace() as trace, trace.step("tool_execute", "search"):
        assert recorder.flush()
        assert verdict_of(log).outcome == "incomplete"


def test_durations_given_afterwards_do_not_reorder_steps(log):
    with Recorder(log) as recorder, recorder.trace() as trace:
        for name, duration_ms in (("a", 0), ("b", 5000), ("c", 90_000), ("d", float("nan"))):
            trace.record("tool_execute", "in", "out", None, duration_ms, name=name)
    assert [node.name for node in chain_of(log).timeline] == ["a", "b", "c", "d"]


def test_an_exception_is_raised_again_and_fails_the_trace_at_the_step_that_raised(log):
    def run():
        with Recorder(log) as recorder, recorder.trace() as trace, trace.step("tool_execute", "lookup"):
            try:
                {}["city"]
            except KeyError as error:
                raise RuntimeError("lookup failed") from error

    with pytest.raises(RuntimeError, match="lookup failed"):
        run()
    assert '{}["city"]' in closed_steps(log)[0]["error"]
    assert "direct cause" in closed_steps(log)[0]["error"]
    verdict = verdict_of(log)
    assert (verdict.outcome, verdict.root.name) == ("failed", "lookup")


def test_every_member_of_a_wide_exception_group_is_kept(log):
    with pytest.raises(ExceptionGroup), Recorder(log) as recorder, recorder.trace():
        raise ExceptionGroup("fan-out", [ValueError(f"member {number}") for number in range(40)])
    assert "ValueError: member 39" in closed_steps(log)[0]["error"]
    assert verdict_of(log).outcome == "failed"


@pytest.mark.parametrize(
    ("raised", "outcome"),
    [
        (KeyboardInterrupt(), "incomplete"),
        (asyncio.CancelledError(), "incomplete"),
        (BaseExceptionGroup("all", [asyncio.CancelledError()]), "incomplete"),
        (SystemExit(0), "ok"),
        (SystemExit(3), "failed"),
    ],
)
def test_other_ways_out_of_a_trace(log, raised, outcome):
    with pytest.raises(type(raised)), Recorder(log) as recorder, recorder.trace() as trace, trace.step("plan"):
        raise raised
    assert verdict_of(log).outcome == outcome


def test_concurrent_tasks_keep_their_own_parents(log):
    @step("dependency_call")
    async def fetch():
        await asyncio.sleep(0)

    async def tool(name):
        async with step("tool_execute", name):
            await asyncio.sleep(0)
            with step("dependency_call", f"{name}-http"):
                await fetch()

    async def run(recorder):
        async with recorder.trace():
            await asyncio.gather(tool("a"), tool("b"))

    with Recorder(log) as recorder:
        asyncio.run(run(recorder))
    assert parents(log).items() >= {"a": None, "b": None, "a-http": "a", "b-http": "b"}.items()
    assert sorted(node.parent.name for node in chain_of(log).steps if node.name == "fetch") == ["a-http", "b-http"]


def test_bind_hands_the_trace_and_the_step_to_threads(log):
    @step("retrieval")
    def search(query):
        return query

    with Recorder(log) as recorder, recorder.trace() as trace, ThreadPoolExecutor(4) as pool:
        with trace.step("agent", "fan-out"):
            list(pool.map(trace.bind(search), range(50)))
        assert pool.submit(current_trace).result() is None
    searches = chain_of(log).by_stage["retrieval"]
    assert len({node.step_id for node in searches}) == 50
    assert {node.parent.name for node in searches} == {"fan-out"}


def test_two_traces_with_one_id_do_not_share_step_ids(log):
    with Recorder(log) as recorder:
        here, there = recorder.trace("shared"), recorder.trace("shared")
        with here.step("tool_execute", "here"), there.step("dependency_call", "there"):
            pass
    assert [(node.name, node.status) for node in chain_of(log).timeline] == [("here", "ok"), ("there", "ok")]


def test_a_decorated_method_records_its_arguments_by_name_and_keeps_its_signature(log):
    class Shop:
        @step("tool_execute")
        def order(self, item, *extras, count=1):
            return count

    assert Shop().order("tea") == 1  # outside a trace
    with Recorder(log) as recorder, recorder.trace():
        Shop().order("tea", "milk", count=2)
    [line] = closed_steps(log)
    assert (line["name"], line["output_value"]) == ("order", 2)
    assert line["input_value"] == {"item": "tea", "*args": ["milk"], "count": 2}
    assert list(inspect.signature(Shop.order).parameters) == ["self", "item", "extras", "count"]


def test_a_generator_is_one_step_that_does_not_adopt_its_consumers_steps(log):
    @step("model_output")
    def stream():
        yield "Hel"
        with step("dependency_call", "chunk"):
            yield "lo"
        yield "never read"

    with Recorder(log) as recorder, recorder.trace() as trace:
        chunks = stream()
        for _ in zip(range(2), chunks, strict=False):
            trace.record("result_parse", name="consumer")
        with trace.step("plan", "closer"):
            chunks.close()
            trace.record("memory", name="after")
    assert parents(log) == {"stream": None, "chunk": "stream", "consumer": None, "closer": None, "after": "closer"}
    assert chain_of(log).by_stage["model_output"][0].output == "Hello"
    assert verdict_of(log).outcome == "ok"


def test_a_generator_still_takes_send_and_throw(log):
    @step("plan")
    def dialogue():
        try:
            yield (yield 1)
        except KeyError:
            yield "caught"
        return "done"

    with Recorder(log) as recorder, recorder.trace():
        talk = dialogue()
        assert [next(talk), talk.send(2), talk.throw(KeyError())] == [1, 2, "caught"]
        with pytest.raises(StopIteration, match="done"):
            next(talk)
    assert closed_steps(log)[0]["output_value"] == [1, 2, "caught"]


def test_an_async_stream_that_breaks_keeps_what_it_had_sent(log):
    @step("model_output")
    async def stream():
        yield "half an "
        yield "answer"
        raise ConnectionResetError("reset by peer")

    async def run(recorder):
        async with recorder.trace():
            return [chunk async for chunk in stream()]

    with pytest.raises(ConnectionResetError), Recorder(log) as recorder:
        asyncio.run(run(recorder))
    assert closed_steps(log)[0]["output_value"] == "half an answer"
    assert verdict_of(log).category == "dependency.network"


def test_the_trace_id_reaches_headers_and_log_lines(log, caplog):
    caplog.handler.addFilter(trace_ids := TraceIdFilter())
    with Recorder(log) as recorder:
        with recorder.trace("run-7") as trace:
            logging.getLogger("agent").warning("inside")
        logging.getLogger("agent").warning("outside")
        assert recorder.trace("a\r\nb").headers() == {"X-Trace-Id": "a%0D%0Ab"}
    caplog.handler.removeFilter(trace_ids)
    assert trace.headers() == {"X-Trace-Id": "run-7"}
    assert [record.trace_id for record in caplog.records] == ["run-7", "-"]


def test_recording_leaves_the_agents_random_sequence_alone(log):
    before = random.getstate()
    with Recorder(log) as recorder, recorder.trace("given") as trace:
        trace.record("user_input", "hi")
    assert random.getstate() == before
