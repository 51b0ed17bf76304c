"""Opens the store: makes it, waits for it, checks it, migrates it, and says what to do when it cannot."""

import glob
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from failchain_cli.core.errors import FailchainError
from failchain_cli.store.schema import CHAINS_VIEW, MIGRATIONS, SCHEMA_VERSION

Parameters = Sequence[Any] | Mapping[str, Any]

DEFAULT_WAIT_SECONDS = 120.0
_ELSEWHERE = "or name another store with --db"
_CONFIG: dict[str, Any] = {
    "memory_limit": "900MB",  # past this DuckDB spills to the work folder
    "preserve_insertion_order": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}


class Store:
    """An open store. A writer locks out every other process, so close it before printing."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, path: Path) -> None:
        self.connection, self.path = connection, path

    def execute(self, sql: str, parameters: Parameters = ()) -> None:
        self.connection.execute(sql, parameters)

    def rows(self, sql: str, parameters: Parameters = ()) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql, parameters).fetchall()

    def dicts(self, sql: str, parameters: Parameters = ()) -> list[dict[str, Any]]:
        rows = self.rows(sql, parameters)
        names = [column[0] for column in self.connection.description]
        return [dict(zip(names, row, strict=True)) for row in rows]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.connection.begin()
        try:
            yield
        except BaseException:
            with suppress(duckdb.Error):
                self.connection.rollback()
            raise
        self.connection.commit()

    def setting(self, key: str) -> str | None:
        return dict(self.rows("SELECT key, value FROM settings")).get(key)

    def set(self, key: str, value: str) -> None:
        self.execute("DELETE FROM settings WHERE key = ?", [key])
        self.execute("INSERT INTO settings VALUES (?, ?)", [key, value])

    @property
    def salt(self) -> bytes:
        return bytes.fromhex(self.setting("salt") or "")

    @property
    def work_folder(self) -> Path:
        """For a writer's masked working files. Each writer clears it, so a kill leaves nothing for long."""
        return _work_folder(self.path)


def default_path() -> Path:
    from platformdirs import user_data_path

    return user_data_path("failchain") / "store.duckdb"


def _work_folder(path: Path) -> Path:
    return path.with_name(f"{path.name}.work")


@contextmanager
def open_store(path: Path, *, write: bool, notify: Callable[[str], None] = lambda _: None) -> Iterator[Store]:
    """A store that is missing is made. One that is not what it should be is left exactly as it is."""
    umask = os.umask(0o077)
    try:
        with _explained(path):
            _create_if_missing(path)
            store = _checked(path, write, notify)
            try:
                store.execute(CHAINS_VIEW)
                if write:
                    shutil.rmtree(store.work_folder, ignore_errors=True)
                    store.work_folder.mkdir()
                yield store
            finally:
                if write:
                    shutil.rmtree(store.work_folder, ignore_errors=True)
                store.connection.close()
    finally:
        os.umask(umask)


def _create_if_missing(path: Path) -> None:
    if path.is_dir():
        raise FailchainError(f"{path} is a folder; --db names the store's file, such as {path / 'store.duckdb'}")
    if path.exists() and path.stat().st_size:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # It appears whole or not at all, even when several commands start at once.
    with TemporaryDirectory(dir=path.parent, prefix=".failchain-") as folder:
        draft = Path(folder) / "store.duckdb"
        with duckdb.connect(draft, config=_CONFIG) as connection:
            store = Store(connection, draft)
            _migrate(store, 0)
            store.set("salt", secrets.token_hex(16))
        if path.is_file() and not path.stat().st_size:
            draft.replace(path)
        else:
            with suppress(FileExistsError):
                os.link(draft, path)


def _checked(path: Path, write: bool, notify: Callable[[str], None]) -> Store:
    not_ours = FailchainError(f"{path} is not a failchain store, and was left as it is; move it away, {_ELSEWHERE}")
    with path.open("rb") as file:
        if file.read(12)[8:] != b"DUCK":
            raise not_ours
    if write and not (path.stat().st_mode & 0o200 and os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
        raise FailchainError(f"the store {path} is read-only; make it and its folder writable, {_ELSEWHERE}")
    store = Store(_connect(path, write, notify), path)
    try:
        version = int(store.setting("failchain_schema") or 0)
    except (duckdb.CatalogException, duckdb.BinderException):
        version = 0
    if version == SCHEMA_VERSION:
        return store
    if 0 < version < SCHEMA_VERSION and write:
        _migrate(store, version)
        return store
    store.connection.close()
    if version > SCHEMA_VERSION:
        raise FailchainError(f"the store {path} is from a newer failchain; upgrade failchain, {_ELSEWHERE}")
    if version == 0:
        raise not_ours
    _checked(path, True, notify).connection.close()
    return _checked(path, False, notify)


def _migrate(store: Store, version: int) -> None:
    for number, migration in enumerate(MIGRATIONS[version:], version + 1):
        with store.transaction():
            store.execute(migration)
            store.set("failchain_schema", str(number))


def _connect(path: Path, write: bool, notify: Callable[[str], None]) -> duckdb.DuckDBPyConnection:
    try:
        patience = float(os.environ.get("FAILCHAIN_WAIT") or DEFAULT_WAIT_SECONDS)
    except ValueError:
        raise FailchainError("FAILCHAIN_WAIT must be a number of seconds") from None
    deadline, told = time.monotonic() + patience, False
    config = _CONFIG | ({"temp_directory": str(_work_folder(path) / "spill")} if write else {})
    while True:
        try:
            connection = duckdb.connect(path, read_only=not write, config=config)
        except duckdb.IOException as error:
            if not any(sign in str(error) for sign in ("Could not set lock", "already open in")):
                raise
            if time.monotonic() > deadline:
                raise FailchainError(
                    f"the store {path} was still in use after {patience:g} s; "
                    "try again, or wait longer with FAILCHAIN_WAIT=SECONDS"
                ) from None
            if not told:
                notify(f"waiting up to {patience:g} s for another command that is using {path}")
                told = True
            time.sleep(0.1)
        else:
            connection.execute("SET enable_progress_bar = false")
            return connection


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    damage = (duckdb.IOException, duckdb.SerializationException, duckdb.FatalException, duckdb.TransactionException)
    try:
        yield
    except (OSError, *damage) as error:
        reason = str(error).partition("\n")[0]
        if any(sign in str(error) for sign in ("No space left", "quota exceeded", "File too large")):
            advice = "free some space and run the command again; nothing that was stored is lost"
            raise FailchainError(f"the disk that holds {path} is full; {advice}") from None
        if isinstance(error, OSError) or "Permission denied" in reason:
            raise FailchainError(f"cannot use the store {path}: {reason}; correct that, {_ELSEWHERE}") from None
        if "newer version of DuckDB" in str(error):
            raise FailchainError(f"the store {path} is from a newer DuckDB; upgrade duckdb, {_ELSEWHERE}") from None
        raise FailchainError(
            f"the store {path} is damaged, and was left as it is ({reason}); "
            f"move it away and read the logs again, {_ELSEWHERE}"
        ) from None
    except duckdb.OutOfMemoryException:
        raise FailchainError("there is not enough memory for this; nothing that was stored is lost") from None


def quoted(text: str | Path) -> str:
    """A SQL string literal, for the places that take no parameter. Never used on log text."""
    return "'" + str(text).replace("'", "''") + "'"


def file_list(paths: Sequence[Path]) -> str:
    """A SQL list of files. DuckDB would read brackets and stars in their names as patterns."""
    return f"[{', '.join(quoted(glob.escape(str(path))) for path in paths)}]"
