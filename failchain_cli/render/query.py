"""The screen of `sql`, and its rows as CSV."""

from collections.abc import Iterator
from typing import Any

from failchain_cli.core.jsontext import as_text
from failchain_cli.render.screen import Column, Labelled, Line, Paragraph, Row, Screen, Styled, Table
from failchain_cli.render.words import plural
from failchain_cli.reports.query import Answer

_COLUMNS_SIDE_BY_SIDE = 8
_LONGEST_CELL = 1000


def query_screen(answer: Answer, *, fit_a_terminal: bool) -> Screen:
    count = plural(len(answer.rows), "row")
    footer = Paragraph(Styled(f"The first {count}; --limit 0 prints all." if answer.has_more else count, "dim"))
    rows = [[_cell(value, cut=fit_a_terminal) for value in row] for row in answer.rows]
    if fit_a_terminal and len(answer.columns) > _COLUMNS_SIDE_BY_SIDE:
        return [*(Labelled(list(zip(answer.columns, row, strict=True))) for row in rows), footer]
    columns = [_column(name, [row[index] for row in answer.rows]) for index, name in enumerate(answer.columns)]
    return [Table(columns, list(map(Row, rows))), footer]


def _column(name: str, values: list[Any]) -> Column:
    if all(value is None or type(value) in (int, float) for value in values):
        return Column(name, right=True)
    return Column(name, shrinks_to=12, wraps=True)


def _cell(value: Any, *, cut: bool) -> Line:
    if not (text := as_text(value)):
        return Styled("NULL" if value is None else "(empty)", "dim")
    return text[:_LONGEST_CELL] + "…" if cut and len(text) > _LONGEST_CELL else text


def csv_lines(answer: Answer) -> Iterator[str]:
    """Every value is quoted, so that an empty text differs from a null."""
    for row in (answer.columns, *answer.rows):
        yield ",".join("" if cell is None else '"' + cell.replace('"', '""') + '"' for cell in row)
