"""Works out which source a file is, and so where to resume: it may have grown, moved, been packed or rewritten."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from xxhash import xxh3_64_intdigest

from failchain_cli.read.files.chunks import Mark, begins_as_before
from failchain_cli.read.files.content import Content, UnreadableFileError
from failchain_cli.read.files.find import LogFile
from failchain_cli.store.sources import Source

_HEAD_BYTES = 1024


@dataclass
class Located:
    source: Source  # its mark is where to resume
    stamp: str | None  # to record once the file has been read to its end
    replaces: Source | None = None  # the source that its path held before
    is_new: bool = False
    moved: bool = False


def stamp_of(log: LogFile) -> str | None:
    if log.path is None or log.is_stream:
        return None
    stat = log.path.stat()
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


class Locator:
    def __init__(self, sources: list[Source], options: str, encoding: str, seed: int) -> None:
        self._options, self._encoding, self._seed = options, encoding, seed
        self._at_path = {source.path: source for source in sources if source.is_current}
        self._by_head = defaultdict(list)
        for source in sources:
            self._by_head[source.head].append(source)
        self._last_id = max((source.id for source in sources), default=0)

    def unchanged(self, log: LogFile) -> Source | None:
        source = self._at_path.get(log.name)
        return (
            source
            if source and source.stamp and (source.stamp, source.options) == (stamp_of(log), self._options)
            else None
        )

    def locate(self, log: LogFile) -> Located:
        stamp, here = stamp_of(log), self._at_path.get(log.name)
        head = 0 if log.is_stream else self._head(log)
        known = None if log.is_stream else self._known(log, here, head, stamp)
        replaces = replace(here, is_current=False) if here and here is not known else None
        if known is None:
            self._last_id += 1
            modified = (
                datetime.fromtimestamp(log.path.stat().st_mtime, UTC) if log.path and stamp else datetime.now(UTC)
            )
            source = Source(
                self._last_id, log.name, True, None, self._options, head, Mark(), modified.replace(tzinfo=None)
            )
            return Located(source, stamp, replaces, is_new=True)
        self._by_head[known.head].remove(known)
        if self._at_path.get(known.path) is known:
            del self._at_path[known.path]
        # Read in another way, or under other masks, its lines give other steps.
        mark = known.mark if known.options == self._options else Mark()
        source = replace(known, path=log.name, is_current=True, stamp=None, options=self._options, head=head, mark=mark)
        return Located(source, stamp, replaces, moved=known.path != log.name)

    def _known(self, log: LogFile, here: Source | None, head: int, stamp: str | None) -> Source | None:
        if here and (here.stamp == stamp or self._holds(log, here)):
            return here
        elsewhere = (source for source in self._by_head[head] if source is not here and self._has_left(source))
        return next((source for source in elsewhere if self._holds(log, source)), None)

    def _holds(self, log: LogFile, source: Source) -> bool:
        return begins_as_before(Content(log, self._encoding), source.mark, self._seed)

    def _has_left(self, source: Source) -> bool:
        """Whether a source's content is no longer at its path. If it still is, another file with it is a copy."""
        old = LogFile(Path(source.path), named=False)
        try:
            return not source.is_current or old.is_stream or self._head(old) != source.head
        except UnreadableFileError:
            return True

    def _head(self, log: LogFile) -> int:
        return xxh3_64_intdigest(next(iter(Content(log, self._encoding)), b"")[:_HEAD_BYTES], self._seed)
