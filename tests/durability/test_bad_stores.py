"""A store that cannot be used gets a message with the way out, and keeps every byte."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import duckdb
import pytest

from tests.durability.stores import clean_ingest, content, lines, write


@pytest.fixture
def log(tmp_path):
    return write(tmp_path / "app.log", lines("app", 2))


def files_of(db):
    return {path.name: path.read_bytes() for path in db.parent.glob(f"{db.name}*")}


def die_after(db, statement):
    """Leave a write-ahead log beside a database, as a killed program does."""
    program = "import duckdb, os, sys; db = duckdb.connect(sys.argv[1]); db.execute(sys.argv[2]); os._exit(0)"
    subprocess.run([sys.executable, "-c", program, db, statement], check=True)
    assert f"{db.name}.wal" in files_of(db)


def text_file(db):
    db.write_text("my notes\n")


def sqlite_file(db):
    db.unlink()
    with closing(sqlite3.connect(db)) as connection:
        connection.execute("CREATE TABLE notes (text)")


def another_duckdb(db):
    db.unlink()
    with duckdb.connect(db) as connection:
        connection.execute("CREATE TABLE records AS SELECT 1 AS id")


def another_duckdb_with_settings(db):
    db.unlink()
    die_after(db, "CREATE TABLE settings AS SELECT 'theme' AS key, 'dark' AS value")


def newer(db):
    die_after(db, "UPDATE settings SET value = '999' WHERE key = 'failchain_schema'")


def cut_short(db):
    os.truncate(db, db.stat().st_size // 3)


def cut_inside_its_header(db):
    os.truncate(db, 100)


def scribbled_on(db):
    data = bytearray(db.read_bytes())
    data[20_000::4096] = b"\xff" * len(data[20_000::4096])
    db.write_bytes(data)


def without_a_table(db):
    with duckdb.connect(db) as connection:
        connection.execute("DROP TABLE sources")


def with_a_version_that_is_no_number(db):
    with duckdb.connect(db) as connection:
        connection.execute("UPDATE settings SET value = 'x' WHERE key = 'failchain_schema'")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (text_file, "is not a failchain store, and was left as it is; move it away"),
        (sqlite_file, "is not a failchain store"),
        (another_duckdb, "is not a failchain store"),
        (another_duckdb_with_settings, "is not a failchain store"),
        (with_a_version_that_is_no_number, "is not a failchain store"),
        (newer, "is from a newer failchain; upgrade failchain"),
        (cut_short, "is damaged"),
        (cut_inside_its_header, "is damaged"),
        (scribbled_on, "move it away and read the logs again"),
        (without_a_table, "is damaged"),
    ],
)
def test_a_bad_store_is_explained_and_left_alone(samples, log, spoil, message):
    spoil(samples.db)
    before = files_of(samples.db)

    for words in (["ingest", log], ["blame"]):
        result = samples(*words, status=2)
        assert message in result.stderr
        assert "or name another store with --db" in result.stderr

    assert files_of(samples.db) == before


def test_a_read_only_store_gives_reports_and_takes_no_logs(samples, log):
    samples.db.chmod(0o400)
    before = files_of(samples.db)

    assert samples.json("blame")["chains"] > 0
    assert "is read-only; make it and its folder writable" in samples("ingest", log, status=2).stderr
    assert files_of(samples.db) == before


def test_a_store_can_be_moved_away_without_its_write_ahead_log(samples, log):
    die_after(samples.db, "INSERT INTO pending VALUES ('left over')")
    shutil.move(samples.db, samples.folder / "old.duckdb")

    samples("ingest", log)

    assert content(samples.db) == content(clean_ingest(samples, log))


def test_a_write_ahead_log_that_was_cut_short_is_no_damage(samples, log):
    die_after(samples.db, "INSERT INTO pending SELECT 'left over ' || range FROM range(100)")
    os.truncate(f"{samples.db}.wal", 200)

    assert samples.json("blame", log)["chains"] == 2


def test_an_empty_file_becomes_a_store_for_its_owner_only(quick, log):
    quick.db.touch(0o644)

    assert quick.json("ingest", log)["steps"] == 6
    assert quick.db.stat().st_mode & 0o777 == 0o600


def test_a_path_that_cannot_be_a_store_is_refused(quick, log):
    os.mkfifo(pipe := quick.folder / "pipe")

    assert "is a folder; --db names the store's file" in quick("ingest", log, "--db", quick.folder, status=2).stderr
    assert "cannot use the store" in quick("ingest", log, "--db", log / "store.duckdb", status=2).stderr
    assert "is not a failchain store" in quick("ingest", log, "--db", pipe, status=2).stderr
