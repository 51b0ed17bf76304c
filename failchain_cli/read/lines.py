"""From a chunk of lines to steps. A broken line costs that line alone."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from xxhash import xxh3_64_intdigest

from failchain_cli.core import limits
from failchain_cli.core.errors import BadRecordError
from failchain_cli.core.jsontext import parse
from failchain_cli.core.step import Step
from failchain_cli.read.files.chunks import TOO_DEEP, TOO_LARGE, Chunk
from failchain_cli.read.formats import READERS, mapped, native, plain_text, reader_for
from failchain_cli.read.formats.native_plain import read_plain
from failchain_cli.read.reader import Reader, ReadOptions, Record

FORMAT_NAMES = (*(reader.name for reader in READERS), plain_text.NAME)
_SAMPLE_RECORDS = 20
_LONGEST_PLAIN = limits.MB
_ARRAY = re.compile(rb"\[\s*[][{]")
_BY_NAME = {reader.name: reader for reader in READERS} | {plain_text.NAME: native.READER}


@dataclass
class Reading:
    """What a chunk held."""

    steps: list[Step] = field(default_factory=list)
    skipped: list[tuple[int, str]] = field(default_factory=list)  # line and reason
    formats: Counter[str] = field(default_factory=Counter)  # records that each reader took
    unrecognised: list[Record] = field(default_factory=list)  # the first few
    undecodable: int | None = None  # the first line that is a record in some other encoding


@dataclass
class _TextEntry:
    number: int
    lines: list[bytes]


class LineReader:
    def __init__(self, options: ReadOptions, seed: int = 0) -> None:
        self._options, self._seed = options, seed
        self._chosen = mapped.READER if options.mapping else _BY_NAME.get(options.input_format or "")

    def read(self, chunk: Chunk, *, until_a_record: bool = False) -> Reading:
        reading = Reading(skipped=list(chunk.skipped))
        entry: _TextEntry | None = None
        steps, seed, plain_lines = reading.steps, self._seed, 0
        may_be_plain = self._chosen in (None, native.READER)
        for number, line in chunk.numbered_lines():
            if until_a_record and (plain_lines or reading.formats):
                break
            if may_be_plain and not entry and len(line) < _LONGEST_PLAIN and (step := read_plain(line)):
                step.line, step.digest = number, xxh3_64_intdigest(line.strip(), seed)
                steps.append(step)
                plain_lines += 1
                continue
            if line[:1] != b"{":
                line = line.removeprefix(codecs.BOM_UTF8).lstrip(b"\0\x1e")
                if entry and line.strip() and not line.startswith((b"{", b"[{")) and not self._opens_text(line):
                    entry.lines.append(line.rstrip())
                    continue
            if not (line := line.strip()):
                continue
            if entry:
                self._read_text(entry, reading)
                entry = None
            if line[:1] == b"{" or _ARRAY.match(line):
                self._read_json(number, line, reading)
            elif self._opens_text(line):
                entry = _TextEntry(number, [line])
            else:
                self._read_text(_TextEntry(number, [line]), reading)
        if entry:
            self._read_text(entry, reading)
        reading.formats += Counter({native.READER.name: plain_lines})
        return reading

    @staticmethod
    def _opens_text(line: bytes) -> bool:
        return plain_text.opens_an_entry(line[:200].decode(errors="replace"))

    def _read_json(self, number: int, line: bytes, reading: Reading) -> None:
        try:
            if len(line) > limits.RECORD_BYTES:
                raise BadRecordError(TOO_LARGE)
            value = parse(line)
        except RecursionError:
            reading.skipped.append((number, TOO_DEEP))
        except BadRecordError as error:
            reading.skipped.append((number, str(error)))
        except ValueError as error:
            if isinstance(error, UnicodeDecodeError) and line.endswith((b"}", b"]")):
                reading.undecodable = reading.undecodable or number
            cut = "" if line.endswith((b"}", b"]")) else "; it looks cut short"
            reading.skipped.append((number, f"not valid JSON{cut}"))
        else:
            self._read_records((value,) if type(value) is dict else _records_in(value), number, line, reading)

    def _read_text(self, entry: _TextEntry, reading: Reading) -> None:
        raw = b"\n".join(entry.lines)
        text = raw.decode(errors="replace")
        first, *continuation = text.split("\n")
        try:
            record = plain_text.record_of(first, continuation)
        except RecursionError:
            reading.skipped.append((entry.number, TOO_DEEP))
            return
        is_a_log_line = "ts" in record or "level" in record or "message" not in record
        if not (self._chosen or reader_for(record) or (self._options.gap_seconds is not None and is_a_log_line)):
            reading.skipped.append((entry.number, "neither JSON nor a log line with a trace id"))
        elif "\ufffd" in text.rstrip("\ufffd") and "\ufffd".encode() not in raw:
            reading.undecodable = reading.undecodable or entry.number
        elif self._chosen and not is_a_log_line and not native.recognises(record):
            reading.skipped.append((entry.number, "not JSON"))
        else:
            self._read_records((record,), entry.number, raw, reading, plain_text.NAME)

    def _read_records(self, records: Any, number: int, line: bytes, reading: Reading, label: str | None = None) -> None:
        digest, part, problem = xxh3_64_intdigest(line, self._seed), 0, None
        for record in records:
            try:
                reader = self._chosen or reader_for(record) or self._last_resort(record, reading)
                for step in reader.read(record, self._options):
                    step.line, step.part, step.digest = number, part, digest
                    reading.steps.append(step)
                    part += 1
                reading.formats[label or reader.name] += 1
            except BadRecordError as error:
                problem = str(error)
            except RecursionError:
                problem = TOO_DEEP
            except (TypeError, LookupError, AttributeError, ValueError, ArithmeticError):
                problem = "a field does not have the shape that its format gives it"
        if problem:
            reading.skipped.append((number, problem))
            if part:
                reading.formats[label or reader.name] += 1

    def _last_resort(self, record: Record, reading: Reading) -> Reader:
        if self._options.gap_seconds is not None:
            return native.READER
        if len(reading.unrecognised) < _SAMPLE_RECORDS:
            reading.unrecognised.append(record)
        raise BadRecordError("it has no trace id, and no other format's keys")


def _records_in(array: list[Any]) -> Iterator[Any]:
    if array and all(isinstance(item, dict) and "role" in item and not native.recognises(item) for item in array[:2]):
        yield {"messages": array}
    else:
        yield from (item if isinstance(item, dict) else {"value": item} for item in array)
