"""The DuckDB file, and the SQL that writes to it."""
