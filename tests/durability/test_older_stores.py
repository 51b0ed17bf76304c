"""Every schema that was ever released still opens."""

import gzip

import pytest

from failchain_cli.store import opening
from failchain_cli.store.schema import MIGRATIONS, SCHEMA_VERSION
from tests.durability.keep_store import LOG, kept_store
from tests.durability.stores import run, write


@pytest.mark.parametrize("version", range(1, SCHEMA_VERSION + 1))
def test_a_kept_store_gives_its_reports_and_takes_more_logs(quick, version):
    quick.db.write_bytes(gzip.decompress(kept_store(version).read_bytes()))

    outcomes = quick.json("blame")["outcomes"]
    assert (outcomes["ok"], outcomes["failed"]) == (2, 2)
    assert "503 Service Unavailable" in quick("show", "kept-1").stdout
    assert quick.json("blame", write(quick.folder / "app.log", LOG, run("new", 1)))["steps"] == 15


def test_a_command_that_only_reads_migrates_the_store_first(samples, monkeypatch):
    before = samples.json("blame")
    monkeypatch.setattr(opening, "MIGRATIONS", (*MIGRATIONS, "CREATE TABLE added (note VARCHAR)"))
    monkeypatch.setattr(opening, "SCHEMA_VERSION", SCHEMA_VERSION + 1)

    assert samples.json("blame") == before
    with opening.open_store(samples.db, write=False) as store:
        assert (store.setting("failchain_schema"), store.rows("FROM added")) == (str(SCHEMA_VERSION + 1), [])
