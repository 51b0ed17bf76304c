"""The bounded queue, and the thread that empties it into the log."""

import atexit
import os
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue

from failchain_cli.record.entry import Entry, Item
from failchain_cli.record.forks import lock_held_across_forks
from failchain_cli.record.log_file import LogFile
from failchain_cli.record.losses import Losses

_MAX_QUEUED_BYTES = 128 << 20
_BATCH = 256
_LINGER_SECONDS = 0.01  # waking a thread costs the agent more than recording a step, so lines are left to gather
_STALL_SECONDS = 5.0

_making_lines = lock_held_across_forks()
_open_writers: set["Writer"] = set()


class Writer:
    def __init__(self, lines_for: Callable[[Item], bytes], file: LogFile, losses: Losses, queue_size: int) -> None:
        self._lines_for = lines_for
        self._file = file
        self.losses = losses
        self._queue_size = queue_size
        self._closed = False
        self.forks = 0
        self._reset()
        _open_writers.add(self)

    def _reset(self) -> None:
        self._queue: SimpleQueue[tuple[Item, int] | None] = SimpleQueue()
        # Reentrant: a signal handler or a finaliser may record a step in the middle of `put`.
        self._lock = threading.RLock()
        self._progress = threading.Condition(self._lock)
        self._hurry = threading.Event()
        self._accepted = self._finished = self._queued_bytes = 0
        self._running = False

    def put(self, item: Item, size: int = 0, *, closing: bool = False) -> bool:
        """Queue an item, or count it as lost. There is spare room for closing lines, whose loss would fake a hang."""
        room = 2 if closing else 1
        with self._lock:
            if not self._running and not self._closed:
                self._start()
            fits = self._accepted - self._finished < room * self._queue_size
            if fits and not self._closed and self._queued_bytes < room * _MAX_QUEUED_BYTES:
                self._accepted += 1
                self._queued_bytes += size
                self._queue.put((item, size))
                return True
        if isinstance(item, Entry):
            self.losses.add("the recorder was closed" if self._closed else "the queue was full")
            if self._closed:
                self.losses.report()
        return False

    def flush(self) -> bool:
        """Wait for what is queued now. Gives up when the disk stalls, and then returns False."""
        with self._progress:
            goal = self._accepted
            while self._finished < goal:
                self._hurry.set()
                if not self._progress.wait(_STALL_SECONDS):
                    return False
        return True

    def close(self) -> None:
        with self._lock:
            if self._closed:
                return
            self._closed = True
        if not self.flush():
            self.losses.add("the log did not take them in time", self._accepted - self._finished)
        self._queue.put(None)
        _open_writers.discard(self)
        self.losses.report()

    def _start(self) -> None:
        """Not before the first line: a recorder is often made at import, before its process has forked."""
        try:
            threading.Thread(target=self._drain, name="failchain-recorder", daemon=True).start()
        except RuntimeError:  # out of threads; the next line tries again
            return
        self._running = True
        if (multiprocessing := sys.modules.get("multiprocessing")) and multiprocessing.parent_process():
            # Its children leave through os._exit, past atexit, but run these.
            multiprocessing.util.Finalize(None, self.close, exitpriority=0)

    def _drain(self) -> None:
        while first := self._queue.get():
            batch = [first]
            while len(batch) < _BATCH and not self._queue.empty():
                if (queued := self._queue.get()) is None:
                    self._queue.put(None)
                    break
                batch.append(queued)
            self._write(batch)
            if self._queue.empty():
                self._hurry.wait(_LINGER_SECONDS)
                self._hurry.clear()

    def _write(self, batch: list[tuple[Item, int]]) -> None:
        with _making_lines:
            lines = b"".join([self._lines_or_nothing(item) for item, _ in batch])
        if lines:
            self._file.append(lines)
        self.losses.report()
        with self._progress:
            self._finished += len(batch)
            self._queued_bytes -= sum(size for _, size in batch)
            self._progress.notify_all()

    def _lines_or_nothing(self, item: Item) -> bytes:
        try:
            return self._lines_for(item)
        except Exception as error:  # not its message, which may quote an unmasked value
            self.losses.add(f"a value could not be serialised: {type(error).__name__}")
            return b""

    def _start_over_in_child(self) -> None:
        """The thread did not come along, and what was queued is the parent's to write."""
        self.forks += 1
        self._reset()
        self.losses.reset()


@atexit.register
def _close_all() -> None:
    for writer in list(_open_writers):
        writer.close()


def _after_fork_in_child() -> None:
    for writer in _open_writers:
        writer._start_over_in_child()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork_in_child)
