"""The blocks that every screen is made of. A screen is written once, and drawn as text or as Markdown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Styled(NamedTuple):
    text: str
    style: str = ""  # one of rich's, such as "bold red". Every screen must read the same without it.


Line = str | Styled | list[str | Styled]


@dataclass(frozen=True)
class Heading:
    text: Line
    aside: str = ""  # at the right edge


@dataclass(frozen=True)
class Paragraph:
    text: Line


class Entry(NamedTuple):
    label: Line
    text: Line
    aside: str = ""  # at the right edge
    quote: str = ""  # from the log: after the text, or under it where the line is too short


@dataclass(frozen=True)
class Labelled:
    """Labels down the left, each with text that wraps beside it."""

    rows: Sequence[tuple[Line, Line] | tuple[Line, Line, str] | Entry]

    @property
    def entries(self) -> list[Entry]:
        return [Entry(*row) for row in self.rows]


@dataclass(frozen=True)
class Column:
    title: str = ""
    right: bool = False
    shrinks_to: int | None = None  # on a narrow terminal it gives up width down to this
    wraps: bool = False  # what does not fit goes on further lines, and is not cut
    needs_width: int = 0  # it is left out on a terminal narrower than this


@dataclass(frozen=True)
class Row:
    cells: Sequence[Line]
    notes: Sequence[Line] = ()  # lines under the row


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Row]
    notes_under: int = 0  # the column at which notes start


@dataclass(frozen=True)
class Verbatim:
    """Text whose lines matter: a traceback, a payload, YAML."""

    text: str
    title: str = ""


@dataclass(frozen=True)
class Next:
    """The commands to type next."""

    commands: Sequence[str] = field(default_factory=list)


Block = Heading | Paragraph | Labelled | Table | Verbatim | Next
Screen = list[Block]

# Escape codes and other controls, and the marks that reverse or hide text.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """The text with each control character spelled out."""
    spelled = _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text.replace("\r\n", "\n"))
    return spelled.replace("\t", "    ")


def pieces(line: Line) -> list[Styled]:
    """A line's parts, each harmless and without line breaks."""
    parts = [Styled(part) if isinstance(part, str) else part for part in (line if isinstance(line, list) else [line])]
    return [Styled(harmless(text).replace("\n", " "), style) for text, style in parts]
