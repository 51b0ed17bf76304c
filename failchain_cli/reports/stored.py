"""What the store holds of the logs that were just given."""

from dataclasses import dataclass

from failchain_cli.reports.scope import Scope
from failchain_cli.store.database import Store
from failchain_cli.store.sources import count_skipped


@dataclass(frozen=True)
class Stored:
    store: str
    files: int
    files_read: int  # the others had not changed
    chains: int
    steps: int
    skipped_lines: int


def stored(store: Store, sources: list[int], files_read: int) -> Stored:
    where, parameters = Scope(sources).where()
    [(chains, steps)] = store.rows(f"SELECT count(*), coalesce(sum(steps), 0) FROM summaries WHERE {where}", parameters)
    return Stored(str(store.path), len(sources), files_read, chains, int(steps), count_skipped(store, sources))
