"""Writes the views to files."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import duckdb
from duckdb.sqltypes import DuckDBPyType

from failchain_cli.core.errors import FailchainError
from failchain_cli.store.cells import as_csv_cell, with_iso_time
from failchain_cli.store.database import Store, quoted
from failchain_cli.store.views import VIEW_ORDERS, create_views

# For each format: what becomes of a column, and the options of COPY.
_FORMATS: dict[str, tuple[Callable[[str, DuckDBPyType], str], str]] = {
    "parquet": (lambda column, _: column, "FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 32768"),
    "csv": (as_csv_cell, "FORMAT csv, HEADER, FORCE_QUOTE *"),
    "jsonl": (with_iso_time, "FORMAT json"),
}


def export_views(
    store: Store, where: str, parameters: Mapping[str, Any], format: str, files: Mapping[str, Path]
) -> dict[str, int]:
    """Write each view's rows of the chains that meet a condition, and return how many rows those were."""
    store.execute(f"CREATE TEMP TABLE chosen AS SELECT trace_id FROM chains WHERE {where}", parameters)
    create_views(store)
    try:
        return {view: _export(store, view, format, file) for view, file in files.items()}
    except duckdb.IOException as error:  # or it would be taken for damage to the store
        raise FailchainError(f"cannot write the export: {error}; TMPDIR says where it is drafted") from None


def _export(store: Store, view: str, format: str, file: Path) -> int:
    cell, options = _FORMATS[format]
    shape = store.connection.view(view)
    columns = (f"{cell(f'v.{name}', kind)} AS {name}" for name, kind in zip(shape.columns, shape.types, strict=True))
    order = ", ".join(f"v.{name}" for name in VIEW_ORDERS[view])
    rows = f"SELECT {', '.join(columns)} FROM {view} v SEMI JOIN chosen USING (trace_id) ORDER BY {order}"
    return int(store.value(f"COPY ({rows}) TO {quoted(file)} ({options})"))
