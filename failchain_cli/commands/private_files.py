"""Log text in bulk: a file of it is for its owner alone, and a terminal gets no escape codes from it."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from failchain_cli.commands.output import print_lines, replacing
from failchain_cli.render.screen import harmless


@contextmanager
def private_file(output: Path) -> Iterator[BinaryIO]:
    """It appears whole or not at all. A file that it replaces keeps the permissions that its owner gave it."""
    with replacing(output) as draft:
        draft.touch(0o600)
        with draft.open("wb") as file:
            yield file


def print_data(lines: Iterable[str], output: Path | None = None) -> None:
    """Exactly as they are, except on a terminal."""
    if output is None:
        print_lines(map(harmless, lines) if sys.stdout.isatty() else lines)
        return
    with private_file(output) as file:
        file.writelines(f"{line}\n".encode() for line in lines)
