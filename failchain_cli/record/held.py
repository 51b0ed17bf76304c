"""The whole values of shortened steps, held in case their run fails."""

from collections import deque

from failchain_cli.record.entry import Run


class HeldLines:
    """Within its size it keeps the newest lines: the oldest run gives way first."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._bytes = 0
        self._by_run: dict[Run, deque[bytes]] = {}

    def hold(self, run: Run, line: bytes) -> None:
        if len(line) > self._max_bytes:
            return
        self._by_run.setdefault(run, deque()).append(line)
        self._bytes += len(line)
        while self._bytes > self._max_bytes:
            oldest, lines = next(iter(self._by_run.items()))
            self._bytes -= len(lines.popleft())
            if not lines:
                del self._by_run[oldest]

    def release(self, run: Run) -> bytes:
        lines = b"".join(self._by_run.pop(run, ()))
        self._bytes -= len(lines)
        return lines
