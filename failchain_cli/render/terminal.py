"""Draws a screen as lines of text for a terminal of a given width. Chinese counts two cells a character."""

import re
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, chop_cells
from rich.text import Text

from failchain_cli.render.screen import (
    Block,
    Column,
    Entry,
    Heading,
    Labelled,
    Line,
    Next,
    Paragraph,
    Screen,
    Styled,
    Table,
    Verbatim,
    harmless,
    pieces,
)

_GAP = 2
_SHORT_QUOTE = 12
_SPILLED_LINES = 3
# A Chinese line may break after any character, but not before its punctuation.
_WORD = re.compile(r"(?:[^\s\u2e80-\uffef]+|.)[，。、；：！？）]{0,2}\s*")


def draw(screen: Screen, width: int) -> Text:
    blocks = [Text("\n").join(_trimmed(line) for line in _lines(block, width)) for block in screen]
    return Text("\n\n").join(block for block in blocks if block)


def _lines(block: Block, width: int) -> Iterator[Text]:
    match block:
        case Heading(text, aside):
            yield from _with_aside(_wrapped(_text(text, "bold"), width), aside, width)
        case Paragraph(text):
            yield from _wrapped(_text(text), width)
        case Labelled():
            indent = max((_text(entry.label).cell_len for entry in block.entries), default=0) + _GAP
            for entry in block.entries:
                yield from _entry(entry, indent, width)
        case Table():
            yield from _table(block, width)
        case Verbatim(text, title):
            if title:
                yield _text(title, "bold")
            yield from (Text(f"  {line}" if title else line) for line in harmless(text).rstrip("\n").split("\n"))
        case Next(commands) if commands:
            # A command is never wrapped, so that it can be copied.
            lines = [_text(command) for command in commands]
            fits = sum(line.cell_len + 3 for line in lines) + 3 <= width
            yield Text.assemble(("next: ", "dim"), Text(" · " if fits else "\n      ").join(lines))


def _text(line: Line, style: str = "") -> Text:
    return Text.assemble(*((text, own or style) for text, own in pieces(line)))


def _trimmed(line: Text) -> Text:
    line.rstrip()
    return line


def _wrapped(text: Text, width: int) -> list[Text]:
    width = max(width, 10)
    if text.cell_len <= width:
        return [text]
    breaks, used, offset = [], 0, 0
    for word in _WORD.findall(text.plain):
        for part in chop_cells(word, width) if cell_len(word) > width else [word]:
            if used and used + cell_len(part.rstrip()) > width:
                breaks.append(offset)
                used = 0
            used, offset = used + cell_len(part), offset + len(part)
    return list(text.divide(breaks))


def _hanging(first: Text, text: Text, indent: int, width: int) -> list[Text]:
    first.pad_right(indent - first.cell_len)
    lines = _wrapped(text, width - indent)
    return [first + lines[0], *(Text(" " * indent) + line for line in lines[1:])]


def _entry(entry: Entry, indent: int, width: int) -> Iterator[Text]:
    text, quote = _text(entry.text), _text(entry.quote, "italic")
    in_one_line = indent + text.cell_len + quote.cell_len + cell_len(entry.aside) + 2 * _GAP
    quotes_below = quote.cell_len > _SHORT_QUOTE and in_one_line > width
    if quote and not quotes_below:
        text = Text.assemble(text, ": ", quote)
    yield from _with_aside(_hanging(_text(entry.label, "dim"), text, indent, width), entry.aside, width)
    if quotes_below:
        for line in _wrapped(quote, width - indent - _GAP):
            yield Text.assemble(" " * indent, ("│ ", "dim"), line)


def _with_aside(lines: list[Text], aside: str, width: int) -> list[Text]:
    if not aside:
        return lines
    side, last = _text(Styled(aside, "dim")), _trimmed(lines[-1])
    if last.cell_len + _GAP + side.cell_len <= width:
        return [*lines[:-1], last + " " * (width - last.cell_len - side.cell_len) + side]
    return [*lines, Text(" " * (width - side.cell_len)) + side]


def _table(table: Table, width: int) -> Iterator[Text]:
    titled = any(column.title for column in table.columns)
    header = [_text(column.title, "dim") for column in table.columns]
    body = [[_text(cell) for cell in row.cells] for row in table.rows]
    shown = [
        index
        for index, column in enumerate(table.columns)
        if column.needs_width <= width and any(cells[index] for cells in body)
    ]
    natural = [max(cells[index].cell_len for cells in (header, *body)) for index in shown]
    columns = [table.columns[index] for index in shown]
    widths, spilled = _fitted(columns, natural, width), None
    if len(shown) > 1 and columns[-1].shrinks_to and sum(widths) + _GAP * (len(widths) - 1) > width:
        # Ids are never cut. Where they leave no room, the last column goes under its row.
        spilled, columns = shown.pop(), columns[:-1]
        widths = _fitted(columns, natural[:-1], width)
    notes_at = sum(size + _GAP for index, size in zip(shown, widths, strict=True) if index < table.notes_under)
    if titled and body:
        yield from _row([header[index] for index in shown], columns, widths)
    for row, cells in zip(table.rows, body, strict=True):
        yield from _row([cells[index] for index in shown], columns, widths)
        if spilled is not None and cells[spilled]:
            yield from _hanging(Text(), cells[spilled], 2 * _GAP, width)[:_SPILLED_LINES]
        for note in row.notes:
            yield from _hanging(Text(), _text(note, "dim"), notes_at, width)


def _fitted(columns: Sequence[Column], natural: list[int], width: int) -> list[int]:
    """Narrow the widest column that may shrink, a cell at a time, until the table fits."""
    widths = [
        size if column.shrinks_to is None else min(size, width) for column, size in zip(columns, natural, strict=True)
    ]
    while sum(widths) + _GAP * (len(widths) - 1) > width:
        spare = [size - (column.shrinks_to or size) for column, size in zip(columns, widths, strict=True)]
        if max(spare) <= 0:
            break
        widths[spare.index(max(spare))] -= 1
    return widths


def _row(cells: list[Text], columns: Sequence[Column], widths: list[int]) -> Iterator[Text]:
    stacks = [
        _wrapped(cell, size) if column.wraps else [cell]
        for cell, column, size in zip(cells, columns, widths, strict=True)
    ]
    for level in range(max(map(len, stacks), default=0)):
        line = Text()
        for stack, column, size in zip(stacks, columns, widths, strict=True):
            cell = _trimmed(stack[level]) if level < len(stack) else Text()
            cell.truncate(size, overflow="ellipsis")
            padding = " " * (size - cell.cell_len)
            before, after = (padding, "") if column.right else ("", padding)
            line.append(before).append_text(cell).append(after + " " * _GAP)
        yield line
