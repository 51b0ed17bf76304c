"""Writes a screen as Markdown, in which log text stays text: no link, image, mention or HTML."""

import re

from failchain_cli.render.screen import (
    Block,
    Entry,
    Heading,
    Labelled,
    Line,
    Next,
    Paragraph,
    Screen,
    Table,
    Verbatim,
    harmless,
    pieces,
)

# An underscore inside a word is no markup. A bare address is: many renderers make a link of it.
_MARKUP = re.compile(r"[\\`*\[\]|~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=]|(?<=^\d)[.)](?= )")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def write(screen: Screen) -> str:
    blocks = (_block(block, "#" if number == 0 else "##") for number, block in enumerate(screen))
    return "\n\n".join(filter(None, blocks))


def _block(block: Block, hashes: str) -> str:
    match block:
        case Heading(text, aside):
            return f"{hashes} {_line(text)}" + (f"\n\n{_line(aside)}" if aside else "")
        case Paragraph(text):
            return _line(text)
        case Labelled():
            return "\n".join(map(_item, block.entries))
        case Table():
            return _table(block) if block.rows else ""
        case Verbatim(text, title):
            return (f"{_bold(title)}\n\n" if title else "") + fenced(harmless(text))
        case Next(commands):
            return "Next:\n\n" + fenced(harmless("\n".join(commands)), "sh") if commands else ""


def _line(line: Line) -> str:
    text = " ".join("".join(piece.text for piece in pieces(line)).split())
    return _MARKUP.sub(lambda found: "\\" + found[0], text).translate(_ENTITIES)


def _item(entry: Entry) -> str:
    text = _line(entry.text) + (f": “{_line(entry.quote)}”" if entry.quote else "")
    return " ".join(filter(None, ["-", _bold(entry.label), text, entry.aside and f"({_line(entry.aside)})"]))


def _bold(line: Line) -> str:
    return f"**{text}**" if (text := _line(line)) else ""


def fenced(text: str, language: str = "") -> str:
    """A block of code, in a fence that nothing in the text can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _table(table: Table) -> str:
    rows = [[_line(column.title) for column in table.columns], ["--:" if c.right else "---" for c in table.columns]]
    prose = next((index for index, column in enumerate(table.columns) if column.wraps), table.notes_under)
    for row in table.rows:
        cells = list(map(_line, row.cells))
        cells[prose] = " · ".join(filter(None, [cells[prose], *map(_line, row.notes)]))
        rows.append(cells)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)
