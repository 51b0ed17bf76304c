"""Any other JSON log, through a mapping from its field paths to the native record's. See docs/formats.md."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from failchain_cli.core.errors import BadRecordError, FailchainError, did_you_mean
from failchain_cli.core.step import Step
from failchain_cli.core.vocabulary import STAGES
from failchain_cli.read.formats import READERS, native
from failchain_cli.read.reader import Reader, ReadOptions, Record
from failchain_cli.read.records import decoded, members, read_each
from failchain_cli.read.values import as_number, as_run_id, as_time, between_ms, clean_meta

# A log may give a step's length in other ways than the native record does.
_FIELDS = (*(name for name in native.ALIASES if name != "meta"), "end_ts", "duration_s")
_SHORT_NAMES = {"input": "input_value", "output": "output_value"}
_SECTIONS = ("format", "steps", "meta", "constants", "words")
_WORDS = {"stage": STAGES, "status": ("ok", "error", "skipped", "started", "cancelled")}
_READERS = {reader.name: reader for reader in READERS}


def check_mapping(document: Any) -> Mapping[str, Any]:
    """The mapping that a parsed YAML file spells, in the form that the reader takes."""
    if not isinstance(document, dict) or not document:
        raise FailchainError("a mapping gives a path for each field, such as 'trace_id: request.id'")
    for key in document:
        if key not in (known := (*_FIELDS, *_SHORT_NAMES, *_SECTIONS)):
            raise FailchainError(f"a mapping has no key '{key}': {did_you_mean(key, known)}")
    constants = {_SHORT_NAMES.get(key, key): value for key, value in _section(document, "constants").items()}
    mapping = {
        "format": document.get("format"),
        "steps": _paths("steps", document["steps"]) if "steps" in document else None,
        "fields": {
            _SHORT_NAMES.get(key, key): _paths(key, paths) for key, paths in document.items() if key not in _SECTIONS
        },
        "meta": {key: _paths(f"meta.{key}", paths) for key, paths in _section(document, "meta").items()},
        "constants": {key: _constant(key, value) for key, value in constants.items()},
        "words": {field: _words(field, words) for field, words in _section(document, "words").items()},
    }
    if "format" in document:
        _check_regrouping(document)
    return mapping


def _section(document: Record, name: str) -> Record:
    section = document.get(name) or {}
    if not isinstance(section, dict):
        raise FailchainError(f"'{name}' in a mapping holds 'key: value' lines")
    return {str(key): value for key, value in section.items()}


def _paths(key: str, value: Any) -> tuple[str, ...]:
    paths = members(value)
    if not paths or not all(isinstance(path, str) and path.strip() for path in paths):
        raise FailchainError(f"'{key}' in a mapping needs a path such as request.id, or a list of paths to try")
    return tuple(path.strip().replace("[", ".").replace("]", "").removeprefix("$").lstrip(".") for path in paths)


def _constant(key: str, value: Any) -> Any:
    if not isinstance(value, str | int | float):
        raise FailchainError(f"the constant '{key}' in a mapping must be text or a number: put it in quotes")
    return _word(key, value) if key in _WORDS else value


def _words(field: str, words: Any) -> dict[str, str]:
    if field not in _WORDS:
        raise FailchainError(f"a mapping has no words for '{field}': {did_you_mean(field, _WORDS)}")
    return {theirs.lower(): _word(field, ours) for theirs, ours in _section({field: words}, field).items()}


def _word(field: str, word: Any) -> str:
    if word not in _WORDS[field]:
        raise FailchainError(f"'{word}' in a mapping is not a {field}: {did_you_mean(word, _WORDS[field])}")
    return str(word)


def _check_regrouping(document: Record) -> None:
    name = document["format"]
    if str(name) not in _READERS:
        raise FailchainError(f"there is no format '{name}': {did_you_mean(name, _READERS)}")
    if "trace_id" not in document or not document.keys() <= {"format", "trace_id", "meta"}:
        raise FailchainError(f"a mapping with 'format: {name}' needs 'trace_id', and beside that takes only 'meta'")


def takes_from(reader: Reader, record: Record, mapping: Mapping[str, Any]) -> bool:
    """Whether the mapping is meant for a record that this reader knows too. A folder may hold both kinds."""
    if mapping["format"]:
        return bool(mapping["format"] == reader.name)
    if mapping["steps"]:
        return isinstance(decoded(look_up((record,), mapping["steps"])), list)
    found = {field: look_up((record,), paths) is not None for field, paths in mapping["fields"].items()}
    if not found.pop("trace_id", False):
        return False
    if reader is not native.READER:
        return 2 * sum(found.values()) > len(found)
    # Any record with a trace id passes for native. Only the paths that native records lack can tell.
    telling = [
        found[field] for field in found if not set(mapping["fields"][field]) <= set(native.ALIASES.get(field, ()))
    ]
    return any(telling) or not telling


def read(record: Record, options: ReadOptions) -> Iterable[Step]:
    mapping = options.mapping
    if mapping is None:
        raise BadRecordError("no mapping was given to read it with")
    if mapping["format"]:
        return _regrouped(record, mapping, options)
    if mapping["steps"] is None:
        return native.read(_native_record((record,), mapping, options), options)
    entries = decoded(look_up((record,), mapping["steps"]))
    if not isinstance(entries, list):
        raise BadRecordError(f"it has no list of steps at {mapping['steps'][0]}")

    def entry_steps(entry: Any) -> Iterable[Step]:
        if not isinstance(entry, dict):
            raise BadRecordError("it is not an object")
        return native.read(_native_record((entry, record), mapping, options), options)

    return read_each(entries, entry_steps, "step")


def _regrouped(record: Record, mapping: Mapping[str, Any], options: ReadOptions) -> Iterator[Step]:
    """Another reader's steps under the mapping's key. A record without that key stays in its own chain."""
    reader = _READERS[mapping["format"]]
    if not reader.recognises(record):
        raise BadRecordError(f"it is not a {reader.name} record")
    group = _run_id((record,), mapping["fields"]["trace_id"])
    meta = clean_meta({key: look_up((record,), paths) for key, paths in mapping["meta"].items()})
    for step in reader.read(record, options):
        step.trace_id, step.meta = group or step.trace_id, step.meta | meta
        yield step


def _native_record(scopes: tuple[Record, ...], mapping: Mapping[str, Any], options: ReadOptions) -> Record:
    constants = mapping["constants"]
    fields = {key: value for key, value in constants.items() if key in _FIELDS}
    meta = {key: value for key, value in constants.items() if key not in _FIELDS}
    for found, section in ((fields, "fields"), (meta, "meta")):
        for key, paths in mapping[section].items():
            if (value := look_up(scopes, paths)) is not None:
                found[key] = value
    if "trace_id" in fields and not as_run_id(fields["trace_id"]):
        fields["trace_id"] = _run_id(scopes, mapping["fields"].get("trace_id", ()))
    for field, words in mapping["words"].items():
        if field in fields:
            fields[field] = words.get(str(fields[field]).lower(), fields[field])
    if (seconds := as_number(fields.pop("duration_s", None))) is not None:
        fields.setdefault("duration_ms", seconds * 1000)
    if (end := as_time(fields.pop("end_ts", None), options.zone)) is not None:
        fields.setdefault("duration_ms", between_ms(as_time(fields.get("ts"), options.zone), end))
    if "trace_id" in mapping["fields"] and fields.get("trace_id") is None and options.gap_seconds is None:
        raise BadRecordError(f"it has nothing at {mapping['fields']['trace_id'][0]}, the mapping's trace_id")
    return fields | {"meta": meta}


def _run_id(scopes: tuple[Record, ...], paths: tuple[str, ...]) -> str | None:
    return next(filter(None, (as_run_id(_at(scope, path)) for scope in scopes for path in paths)), None)


def look_up(scopes: tuple[Record, ...], paths: tuple[str, ...]) -> Any:
    """The first value that is there, and not blank if another is not."""
    values = [value for scope in scopes for path in paths if (value := _at(scope, path)) is not None]
    return next((value for value in values if value != ""), values[0] if values else None)


def _at(value: Any, path: str) -> Any:
    """Follows a path through maps, lists and JSON inside text. A key may itself hold dots."""
    value = decoded(value)
    if isinstance(value, list):
        index, _, rest = path.partition(".")
        if not index.removeprefix("-").isdecimal() or not -len(value) <= int(index) < len(value):
            return None
        return _at(value[int(index)], rest) if rest else value[int(index)]
    if not isinstance(value, dict):
        return None
    if path in value:
        return value[path]
    dots = (position for position, character in enumerate(path) if character == ".")
    inner = (_at(value[path[:dot]], path[dot + 1 :]) for dot in dots if path[:dot] in value)
    return next((found for found in inner if found is not None), None)


# It takes any record, so it is not among the readers that records are offered to.
READER = Reader("mapped", "any other JSON, through a YAML mapping of its fields", lambda record: True, read)
