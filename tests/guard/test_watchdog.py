import asyncio
import threading

import pytest

from failchain_cli.guard import Guard
from failchain_cli.record import step
from tests.record.logs import run_python


def test_the_process_exits_although_its_tools_still_hang(tmp_path):
    script = """
        import asyncio, sys, threading
        from failchain_cli.guard import Guard
        from failchain_cli.record import Recorder
        def stuck_on_a_lock():
            threading.Event().wait()
        async def blocks_its_loop():
            stuck_on_a_lock()
        with Recorder(sys.argv[1]) as recorder, recorder.trace() as trace:
            guard = Guard(trace, timeout=0.2)
            print(guard.call(stuck_on_a_lock).code, guard.call(blocks_its_loop).code)
            print(asyncio.run(guard.acall(stuck_on_a_lock)).code)
    """
    process = run_python(script, log := tmp_path / "agent.jsonl")
    assert (process.returncode, process.stdout.split(), process.stderr) == (0, ["timeout.deadline"] * 3, "")
    assert ", in stuck_on_a_lock" in log.read_text()


def test_a_coroutine_that_ignores_cancellation_does_not_hold_the_caller(run):
    async def main():
        finish = asyncio.Event()

        async def stubborn():
            try:
                await finish.wait()
            except asyncio.CancelledError:
                await finish.wait()

        result = await Guard(run.trace, timeout=0.02).acall(stubborn)
        finish.set()
        return result

    assert asyncio.run(main()).code == "timeout.deadline"
    assert "await finish.wait()" in run.steps()[0]["error"]


def test_cancellation_passes_through_to_the_tool_and_frees_its_key(run):
    async def main():
        running, cancelled = asyncio.Event(), asyncio.Event()

        async def tool():
            running.set()
            try:
                await asyncio.Event().wait()
            finally:
                cancelled.set()

        guard = Guard(run.trace)
        task = asyncio.create_task(guard.acall(tool, idempotency_key="k"))
        await running.wait()
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        await cancelled.wait()
        assert run.verdict().outcome == "incomplete"
        return await guard.acall(lambda: "free", name="tool", idempotency_key="k")

    assert asyncio.run(main()).payload == "free"


@pytest.mark.parametrize("timeout", [5, None])
def test_keyboard_interrupt_passes_through(run, timeout):
    def tool():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Guard(run.trace, timeout=timeout).call(tool)
    assert run.steps()[0]["status"] == "cancelled"


def test_stop_iteration_from_a_tool_is_just_a_failure(run):
    guard = Guard(run.trace)
    assert not guard.call(lambda: next(iter(())))
    assert not asyncio.run(guard.acall(lambda: next(iter(()))))


def test_without_a_timeout_the_tool_stays_on_the_callers_thread(run):
    assert Guard(run.trace, timeout=None).call(threading.get_ident).payload == threading.get_ident()


def test_a_tools_own_steps_nest_under_its_attempt_however_it_is_run(run):
    @step("dependency_call")
    def plain():
        return "ok"

    @step("dependency_call")
    async def awaited():
        return "ok"

    guard = Guard(run.trace)
    for tool in (plain, awaited, lambda: awaited()):
        assert guard.call(tool).payload == asyncio.run(guard.acall(tool)).payload == "ok"
    steps = run.steps()
    assert [inner["parent_id"] for inner in steps[::2]] == [attempt["step_id"] for attempt in steps[1::2]]
