"""Runs a function, and stops waiting for it when its time is up."""

import asyncio
import inspect
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from dataclasses import dataclass, field
from typing import Any

from failchain_cli.guard.http_facts import http_facts
from failchain_cli.record.clock import Clock


@dataclass(frozen=True)
class Returned:
    value: Any
    http: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Raised:
    error: Exception
    http: dict[str, Any]


@dataclass(frozen=True)
class TimedOut:
    stack: str  # where the function stood
    straggler: "Future[Returned | Raised] | None" = None  # a thread cannot be killed, and may yet finish


Outcome = Returned | Raised | TimedOut
Job = Callable[[], Any]

_abandoned: set["asyncio.Task[Any]"] = set()  # the loop keeps only weak references


def run(job: Job, timeout: float | None, clock: Clock) -> Outcome:
    """Without a timeout the job runs on this very thread. A job that gives an awaitable gets a loop of its own."""
    if timeout is None:
        outcome: Outcome = _outcome_of(job, clock)
    else:
        deadline = clock.monotonic() + timeout
        thread, future = _in_thread(lambda: _outcome_of(job, clock))
        outcome = future.result() if wait([future], timeout).done else TimedOut(_stack_of(thread), future)
        timeout = max(deadline - clock.monotonic(), 0)
    if isinstance(outcome, Returned) and inspect.isawaitable(awaitable := outcome.value):
        # Not on this thread, which may have a running loop. The outer wait is for a coroutine that blocks.
        thread, future = _in_thread(lambda: asyncio.run(_awaited(awaitable, timeout, clock)))
        outcome = future.result() if wait([future], timeout).done else TimedOut("")
    return outcome


async def run_async(job: Job, timeout: float | None, clock: Clock, *, blocks: bool) -> Outcome:
    """A job that `blocks` goes to a thread, so that the loop stays free."""
    began = clock.monotonic()
    if blocks:
        thread, future = _in_thread(lambda: _outcome_of(job, clock))
        done, _ = await asyncio.wait([asyncio.wrap_future(future)], timeout=timeout)
        outcome: Outcome = future.result() if done else TimedOut(_stack_of(thread), future)
    else:
        outcome = _outcome_of(job, clock)
    if isinstance(outcome, Returned) and inspect.isawaitable(outcome.value):
        left = timeout and max(timeout - (clock.monotonic() - began), 0)
        return await _awaited(outcome.value, left, clock)
    return outcome


def _outcome_of(job: Job, clock: Clock) -> Returned | Raised:
    """Reading an error's body can hang too, so it is done here, under the watchdog."""
    try:
        value = job()
    except Exception as error:
        return Raised(error, http_facts(error, clock.time()))
    return Returned(value, http_facts(value, clock.time()))


async def _awaited(awaitable: Awaitable[Any], timeout: float | None, clock: Clock) -> Outcome:
    async def outcome() -> Returned | Raised:
        try:
            value = await awaitable
        except Exception as error:
            return Raised(error, http_facts(error, clock.time()))
        return Returned(value, http_facts(value, clock.time()))

    if timeout is None:
        return await outcome()
    # wait_for would wait until the task has taken its cancellation, which a hung one never does.
    task = asyncio.create_task(outcome())
    try:
        done, _ = await asyncio.wait([task], timeout=timeout)
        return task.result() if done else TimedOut(_stack_of_coroutine(awaitable))
    finally:
        if task.cancel():
            _abandoned.add(task)
            task.add_done_callback(_abandoned.discard)


def _in_thread(work: Job) -> "tuple[threading.Thread, Future[Any]]":
    """A daemon thread, not a pool's: the interpreter waits for those at exit."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()

    def settle() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # an interrupt or an exit belongs to the caller
            future.set_exception(error)

    thread = threading.Thread(target=copy_context().run, args=(settle,), name="failchain-guarded-call", daemon=True)
    try:
        thread.start()
    except RuntimeError as error:  # hung calls have used up the threads
        future.set_result(Raised(error, {}))
    return thread, future


def _stack_of(thread: threading.Thread) -> str:
    frame = sys._current_frames().get(thread.ident or 0)
    frames = traceback.extract_stack(frame) if frame else []
    ours = max((index for index, each in enumerate(frames) if each.filename == __file__), default=-1)
    return "".join(traceback.format_list(frames[ours + 1 :]))


def _stack_of_coroutine(coroutine: Any) -> str:
    frames = []
    while frame := getattr(coroutine, "cr_frame", None):
        frames.append((frame, frame.f_lineno))
        coroutine = coroutine.cr_await
    return "".join(traceback.StackSummary.extract(frames).format())
