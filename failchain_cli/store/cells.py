"""SQL that makes a value of any type fit to leave the store as text."""

import re

from duckdb.sqltypes import DuckDBPyType

_NUMBER = re.compile(r"u?(tiny|small|big|huge)int|u?integer|float|double|decimal")

# What a spreadsheet would run, also after blanks, and in the full-width forms that East Asian editions accept.
_FORMULA = r"^([\t\r\n]|[\s\pZ\pC]*[=+\-@＝＋－＠])"


def with_iso_time(column: str, kind: DuckDBPyType) -> str:
    """A time as ISO 8601 in UTC. Any other value stays as it is."""
    return f"strftime({column}::TIMESTAMP, '%Y-%m-%dT%H:%M:%S.%fZ')" if kind.id.startswith("timestamp") else column


def as_json_cell(column: str, kind: DuckDBPyType) -> str:
    return f"to_json({with_iso_time(column, kind)})"


def as_csv_cell(column: str, kind: DuckDBPyType) -> str:
    """Text that would start a formula gets an apostrophe in front. A negative number stays a number."""
    if _NUMBER.fullmatch(kind.id):
        return f"{column}::VARCHAR"
    value = f"to_json({column})" if kind.id in ("list", "array", "struct", "map") else with_iso_time(column, kind)
    return rf"regexp_replace({value}::VARCHAR, '{_FORMULA}', '''\1')"
