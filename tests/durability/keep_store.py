"""Keeps a small store of the current schema, which every later version must open. Run it after adding a migration:

python -m tests.durability.keep_store
"""

import gzip
from pathlib import Path
from tempfile import TemporaryDirectory

from failchain_cli.store.schema import SCHEMA_VERSION
from tests.conftest import Failchain
from tests.durability.stores import lines

LOG = b"".join(lines("kept", 4))


def kept_store(version):
    return Path(__file__).with_name("kept") / f"schema-{version}.duckdb.gz"


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        failchain = Failchain(Path(folder))
        failchain("ingest", "-", stdin=LOG.decode(), env={"HOME": folder})  # a pipe, so that it holds no path
        kept_store(SCHEMA_VERSION).write_bytes(gzip.compress(failchain.db.read_bytes(), mtime=0))
