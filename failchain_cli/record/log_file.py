"""Appends whole lines to a file that other processes append to, and rotate."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from failchain_cli.record.losses import Losses

_APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)


class LogFile:
    """Opened afresh for each batch, which follows rotation and outlives a deleted folder or a full disk."""

    def __init__(self, path: Path, permissions: int, losses: Losses) -> None:
        self._path = path
        self._permissions = permissions
        self._losses = losses

    def append(self, lines: bytes) -> None:
        written = 0
        try:
            with self._opened() as descriptor, _locked(descriptor):
                if self._ends_midline(descriptor):
                    os.write(descriptor, b"\n")
                while written < len(lines):
                    written += os.write(descriptor, lines[written:])
        except (OSError, ValueError) as error:
            self._losses.add(getattr(error, "strerror", None) or str(error), lines.count(b"\n", written))

    @contextmanager
    def _opened(self) -> Iterator[int]:
        try:
            descriptor = os.open(self._path, _APPEND, self._permissions)
        except FileNotFoundError:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(self._path, _APPEND, self._permissions)
        try:
            yield descriptor
        finally:
            os.close(descriptor)

    def _ends_midline(self, descriptor: int) -> bool:
        """Whether a killed writer or a full disk left half a line, which would take the next one with it."""
        if size := os.fstat(descriptor).st_size:
            with suppress(OSError), self._path.open("rb") as log:
                log.seek(size - 1)
                return log.read(1) not in (b"\n", b"")
        return False


@contextmanager
def _locked(descriptor: int) -> Iterator[None]:
    """One append is whole on a local disk. The lock covers a pipe, a network disk and a write cut short."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    with suppress(OSError):  # not every file system has locks
        fcntl.flock(descriptor, fcntl.LOCK_EX)
    try:
        yield
    finally:
        with suppress(OSError):  # closing would not release it while a forked child holds a copy
            fcntl.flock(descriptor, fcntl.LOCK_UN)
