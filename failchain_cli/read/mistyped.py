"""Warns of a mapping's path that finds nothing beside a key that is nearly the same.

A path that merely finds nothing is no mistake: a file may well have no errors.
"""

from collections.abc import Callable, Iterator, Mapping
from difflib import SequenceMatcher
from itertools import islice
from typing import Any

from failchain_cli.core.masking import Masker
from failchain_cli.read.files.chunks import Chunk
from failchain_cli.read.formats.mapped import look_up
from failchain_cli.read.reader import Record
from failchain_cli.read.records import as_list, decoded, members

_SAMPLE_LINES = 2000
_MOST_PATHS = 5000
_DEEPEST = 8
_ALIKE = 0.75

_Path = tuple[str, ...]


class MappingCheck:
    """Looks at the first records of each file, until each field has been found or warned of once."""

    def __init__(self, mapping: Mapping[str, Any] | None, masker: Masker, warn: Callable[[str], None]) -> None:
        self._mapping, self._masker, self._warn = mapping or {}, masker, warn
        self._open: dict[str, tuple[str, ...]] = {}
        if mapping:
            self._open = mapping["fields"] | {f"meta.{key}": paths for key, paths in mapping["meta"].items()}
        self._in_use = {_parts(path) for paths in self._open.values() for path in paths}

    def watched(self, chunks: Iterator[Chunk], name: str) -> Iterator[Chunk]:
        for chunk in islice(chunks, 1):
            if self._open:
                self._check(list(self._records(chunk)), name)
            yield chunk
        yield from chunks

    def _records(self, chunk: Chunk) -> Iterator[Record]:
        """The records that the mapping is meant for, and the steps inside them."""
        ids, steps = self._mapping["fields"].get("trace_id"), self._mapping["steps"] or ()
        for _, line in islice(chunk.numbered_lines(), _SAMPLE_LINES):
            text = line.decode(errors="replace")
            value = decoded(text)
            for record in members(decoded(text[text.find("{") :]) if value is text else value)[:_SAMPLE_LINES]:
                entries = as_list(decoded(look_up((record,), steps)))[:_SAMPLE_LINES]
                scopes = tuple(scope for scope in (record, *entries) if isinstance(scope, dict))
                if not ids or look_up(scopes, ids) is not None:
                    yield from scopes

    def _check(self, records: list[Record], name: str) -> None:
        for field, paths in list(self._open.items()):
            if any(look_up((record,), paths) is not None for record in records):
                del self._open[field]
        there: set[_Path] = set()
        for record in records if self._open else ():
            there.update(islice(_paths_in(record), max(_MOST_PATHS - len(there), 0)))
        for field, paths in list(self._open.items()):
            if any(_parts(path) in there for path in paths):
                continue  # it is there, and null
            near = [(_likeness(_parts(path), other), path, other) for path in paths for other in there - self._in_use]
            likeness, path, other = max(near, default=(0, "", ()))
            if likeness >= _ALIKE:
                del self._open[field]
                self._warn(
                    f"{name}: the mapping's '{field.removesuffix('_value')}: {path}' finds nothing in the first "
                    f"records; did you mean '{self._masker.text('.'.join(other))}'?"
                )


def _parts(path: str) -> _Path:
    return tuple("0" if part.removeprefix("-").isdecimal() else part for part in path.split("."))


def _paths_in(value: Any, above: _Path = ()) -> Iterator[_Path]:
    value = decoded(value)
    inner = value.items() if isinstance(value, dict) else (("0", member) for member in as_list(value)[:20])
    for key, item in inner:
        yield (path := above + _parts(key))
        if len(path) < _DEEPEST:
            yield from _paths_in(item, path)


def _likeness(path: _Path, other: _Path) -> float:
    """That of their least alike keys, so that a long common beginning does not make two paths alike."""
    if len(path) == len(other):
        pairs = [(ours.lower(), theirs.lower()) for ours, theirs in zip(path, other, strict=True) if ours != theirs]
        return min((SequenceMatcher(None, *pair).ratio() for pair in pairs), default=1)
    shorter, longer = sorted((path, other), key=len)
    is_a_level_off = any(longer[:at] + longer[at + 1 :] == shorter for at in range(len(longer) - 1))
    return _ALIKE if is_a_level_off else 0
