"""Stops a batch that is only going to fail."""

import threading
from collections import deque
from dataclasses import dataclass

from failchain_cli.guard.result import ToolResult


@dataclass
class _Streak:
    failures: int = 0
    last_failed_run: str | None = None
    ended_by: str | None = None  # the one run whose successes have come since, and which may yet fail


class Breaker:
    """Shared by the guards of a batch. Once open, it stays open until `reset`.

    It stops every call when more than `failure_rate` of the last `window` calls failed, once `min_calls` have ended.
    It stops one task type when that needed a person more than `max_consecutive` times in a row.
    """

    def __init__(
        self, failure_rate: float = 0.5, *, min_calls: int = 20, window: int = 100, max_consecutive: int = 12
    ) -> None:
        if not 0 <= failure_rate <= 1:
            raise ValueError(f"failure_rate is a fraction from 0 to 1, not {failure_rate}")
        if not 1 <= min_calls <= window:
            raise ValueError(f"min_calls must be from 1 to window ({window}), not {min_calls}")
        self._failure_rate, self._min_calls, self._max_consecutive = failure_rate, min_calls, max_consecutive
        self._lock = threading.Lock()
        self._recent: deque[bool] = deque(maxlen=window)
        self._streaks: dict[str, _Streak] = {}
        self._reasons: dict[str | None, str] = {}  # by task type; None for the whole batch

    def why_open(self, task_type: str | None = None) -> str | None:
        """Why the batch, or this task type, is stopped. None when it is not."""
        return self._reasons.get(None) or self._reasons.get(task_type)

    def reset(self, task_type: str | None = None) -> None:
        """Let one task type run again, or with no argument everything."""
        with self._lock:
            if task_type is None:
                self._recent.clear()
                self._streaks.clear()
                self._reasons.clear()
            else:
                self._streaks.pop(task_type, None)
                self._reasons.pop(task_type, None)

    def note(self, task_type: str, run: str | None, result: ToolResult) -> None:
        """Count the end of one guarded call."""
        with self._lock:
            self._recent.append(not result.success)
            failed, calls = sum(self._recent), len(self._recent)
            if calls >= self._min_calls and failed / calls > self._failure_rate:
                self._reasons.setdefault(None, f"{failed} of the batch's last {calls} calls failed")
            if result.success:
                self._note_success(task_type, run)
            elif result.needs_human:
                self._note_failure(task_type, run)

    def _note_success(self, task_type: str, run: str | None) -> None:
        """A run that looks something up and then fails must not end the streak, so a success may be taken back."""
        if streak := self._streaks.get(task_type):
            if run is None or run == streak.last_failed_run or streak.ended_by not in (None, run):
                del self._streaks[task_type]
            else:
                streak.ended_by = run

    def _note_failure(self, task_type: str, run: str | None) -> None:
        streak = self._streaks.get(task_type, _Streak())
        failures = streak.failures + 1 if streak.ended_by in (None, run) else 1
        self._streaks[task_type] = _Streak(failures, run)
        if failures > self._max_consecutive:
            self._reasons.setdefault(task_type, f"{task_type} needed a person {failures} times in a row")
