"""Removes old chains."""

from datetime import datetime

from failchain_cli.store.database import Store


def remove_chains(store: Store, before: datetime) -> None:
    """Each chain goes whole, from every table that names chains.

    `sources` stays as it is: it says how far each log was read, and so keeps the same logs from bringing them back.
    """
    tables = store.rows(
        """SELECT table_name FROM duckdb_columns() SEMI JOIN (FROM duckdb_tables() WHERE NOT temporary) USING (table_oid)
           WHERE column_name = 'trace_id'"""
    )
    with store.transaction():
        store.execute("CREATE TEMP TABLE pruned AS SELECT trace_id FROM summaries WHERE began < ?", [before])
        for (table,) in tables:
            store.execute(f"DELETE FROM {table} WHERE trace_id IN (SELECT trace_id FROM pruned)")
    store.execute("CHECKPOINT")  # frees the space for later logs
