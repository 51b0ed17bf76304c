"""The files that the LOGS arguments stand for."""

import glob
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from stat import S_ISREG

from failchain_cli.core.errors import FailchainError

STDIN = "<stdin>"

# What lies beside logs in a folder without being one.
_NEVER_LOGS = frozenset({".duckdb", ".wal", ".md", ".yaml", ".yml", ".html", ".py", ".pyc"})


@dataclass(frozen=True)
class LogFile:
    path: Path | None  # None for standard input
    named: bool  # by the user, who then expects it to be read; others were only met in a folder

    @property
    def name(self) -> str:
        return os.fsencode(self.path).decode(errors="replace") if self.path else STDIN

    def stat(self) -> os.stat_result | None:
        """None for a stream, which can be read only once, and for a file that was rotated away a moment ago."""
        try:
            stat = self.path.stat() if self.path else None
        except OSError:
            return None
        return stat if stat and S_ISREG(stat.st_mode) else None

    @property
    def is_stream(self) -> bool:
        return self.stat() is None


def find_logs(arguments: Sequence[str]) -> list[LogFile]:
    found: dict[Path | None, LogFile] = {}
    for argument in arguments:
        for log in _expanded(argument):
            if log.named or log.path not in found:
                found[log.path] = log
    return list(found.values())


def _expanded(argument: str) -> Iterator[LogFile]:
    if argument == "-":
        yield LogFile(None, named=True)
        return
    # A name that exists is never a pattern, whatever brackets it has.
    literal = os.path.expanduser(argument)  # noqa: PTH111
    names = [literal] if os.path.exists(literal) else sorted(glob.glob(literal, recursive=True))  # noqa: PTH110, PTH207
    if not names:
        raise FailchainError(f"{argument}: no such file or folder")
    for path in map(Path, names):
        if not path.is_dir():
            yield LogFile(path.resolve() if path.is_file() else path, named=True)
        elif inside := sorted(file for file in path.rglob("*") if _may_be_a_log(file, path)):
            yield from (LogFile(file.resolve(), named=False) for file in inside)
        elif len(names) == 1:
            raise FailchainError(f"{argument}: there are no log files in this folder")


def _may_be_a_log(file: Path, folder: Path) -> bool:
    hidden = any(part.startswith(".") or part.endswith(".work") for part in file.relative_to(folder).parts)
    return not hidden and file.suffix not in _NEVER_LOGS and file.is_file()
