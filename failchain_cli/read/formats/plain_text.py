"""Lines from an ordinary logger, as native records.

[ERROR] 2025-05-31 14:23:07 | task_id=8f3a2c | Tool execution failed
2025-05-31 14:23:07,120 INFO agent {"trace_id": "8f3a2c", "stage": "plan"}
"""

import re

from failchain_cli.core.jsontext import is_json, parse
from failchain_cli.core.vocabulary import KNOWN_META
from failchain_cli.read.formats.native import ALIASES
from failchain_cli.read.reader import Record

NAME = "text"
DESCRIPTION = "plain log lines with an id, their tracebacks, and JSON behind a logger's prefix"

_TIME = r"\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?: ?(?:Z\b|UTC\b|[+-]\d\d:?\d\d\b))?"
_LEVEL = (
    r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|CRITICAL|FATAL|SEVERE)\b"
    r"|(?<=\[)(?:debug|info|warn|warning|error)\b"
)
_CLOCK = r"(?:[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d"
_ID_NAME = r"(?:trace|request|task)[_-]?id"
_TIME_IN, _LEVEL_IN = re.compile(_TIME), re.compile(_LEVEL, re.ASCII)
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_HEADER = rf"[\[(<]?(?:{_TIME}|{_LEVEL}|(?:time|ts|level|(?i:{_ID_NAME}))=)"
# What syslog, docker compose and kubectl put before a line. `SomeError: ` is no such thing.
_WRAPPER = (
    rf"\[?{_CLOCK}(?:[.,]\d+)?\]?(?: \S+ \S+\]:)? "
    rf"|\[?[\w./-]{{1,80}}(?:\[\d+\]:|\]| *\|| -) +(?=\[?(?:{_TIME}|(?:{_LEVEL})(?!:)|\{{\"))"
)
_PREFIXED_RECORD = r'[^\s{]+ \{"trace_id"'
_OPENING = re.compile(rf"\ufeff?(?:{_HEADER}|(?P<wrapper>{_WRAPPER})|{_PREFIXED_RECORD})", re.ASCII)
_PAIR = re.compile(
    rf"""(?<![\w?&/.-])(?:({_ID_NAME}) ?[:：] ?|([a-z][\w-]{{0,40}})=)("(?:[^"\\]|\\.){{0,2000}}"|[^\s|,;\])，]+)""",
    re.IGNORECASE | re.ASCII,
)
_SEPARATORS = " \t|-:[]"
_FIELDS = frozenset(name for names in ALIASES.values() for name in names) - {"input", "output", "result", "args"}
_KEPT = _FIELDS | KNOWN_META | {"level", "msg", "message", "user"}
_HEADER_LENGTH = 2000


def opens_an_entry(line: str) -> bool:
    """Whether a logger began this line. Any other line continues the entry before it."""
    return _OPENING.match(_COLOUR.sub("", line)) is not None


def record_of(entry: str) -> Record:
    line, _, continuation = _COLOUR.sub("", entry).partition("\n")
    if (opening := _OPENING.match(line)) and opening["wrapper"]:
        line = line[opening.end() :]
        continuation = f"\n{continuation}".replace(f"\n{opening['wrapper'].rstrip()} ", "\n")[1:]
    prefix, payload = _split_off_json(line)
    record: Record = {}

    def take(pair: re.Match[str]) -> str:
        key = re.sub(r"^(trace|request|task)-?id$", r"\1_id", (pair[1] or pair[2]).lower())
        if key not in _KEPT or key in record:
            return pair[0]
        record[key] = pair[3].strip("\"'")
        return ""

    header = _PAIR.sub(take, prefix[:_HEADER_LENGTH])
    for field, pattern in (("ts", _TIME_IN), ("level", _LEVEL_IN)):
        if field not in record and (found := pattern.search(header, 0, 120)):
            record[field], header = found[0], header[: found.start()] + header[found.end() :]
    if continuation:
        record["traceback"] = continuation
    if payload is not None and not any(key.lower() in ALIASES["trace_id"] for key in record):
        if not payload.keys().isdisjoint(ALIASES["ts"]):
            record.pop("ts", None)
        return record | payload
    if payload is not None and not payload.keys().isdisjoint(ALIASES["stage"]):
        return record | payload
    rest = prefix[_HEADER_LENGTH:] + line[len(prefix) :]
    message = record.pop("msg", None) or record.pop("message", None) or header.lstrip(_SEPARATORS) + rest
    return record | {"message": message.strip(" \t|")}


def _split_off_json(line: str) -> tuple[str, Record | None]:
    start = line.find("{")
    if start >= 0 and line.endswith("}") and (is_json(line[start:]) or "NaN" in line):
        try:
            return line[:start], parse(line[start:])
        except ValueError:
            pass
    return line, None
