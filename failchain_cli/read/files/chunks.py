"""Cuts a log's content into chunks that can be read apart from each other, with exact line numbers."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from xxhash import xxh3_64

from failchain_cli.core import limits
from failchain_cli.read.files.content import BLOCK_BYTES, ENCODING_HINT, UnreadableFileError
from failchain_cli.read.formats.plain_text import opens_an_entry

TOO_LARGE = f"the record is larger than the limit of {limits.RECORD_BYTES // limits.MB} MB"
TOO_DEEP = f"the record is nested deeper than the limit of {limits.NESTING} levels"

_LONGEST_TRACEBACK = 2000  # lines
_OPENER = re.compile(rb"^[ \t]*(?:\{|\[\s*[{\[]|\[\s*$).*", re.MULTILINE)
_BETWEEN_VALUES = re.compile(r"[\s,\]]*")
_MESSAGE_LIST = re.compile(r'\[\s*\{[^{}]{0,2000}?"role"\s*:')


@dataclass(frozen=True)
class Mark:
    """How much of a log has been read. What lies past `resume_at` may still change, so it is read again."""

    length: int = 0
    digest: int = 0  # of those bytes
    resume_at: int = 0
    resume_line: int = 1


@dataclass
class Chunk:
    data: bytes  # whole lines
    first_line: int
    mark: Mark  # once this chunk is stored
    line_numbers: list[int] | None = None  # where the lines are not the file's own
    skipped: list[tuple[int, str]] = field(default_factory=list)
    unfinished: bool = False  # the last line has no newline

    def numbered_lines(self) -> Iterable[tuple[int, bytes]]:
        lines = self.data.split(b"\n") if self.data.strip() else []
        return zip(self.line_numbers, lines, strict=True) if self.line_numbers else enumerate(lines, self.first_line)


def begins_as_before(blocks: Iterable[bytes], mark: Mark, seed: int) -> bool:
    """Whether the content still starts with all the bytes that were read up to this mark."""
    digest, left = xxh3_64(seed=seed), mark.length
    for block in blocks:
        digest.update(memoryview(block)[:left])
        if (left := left - len(block)) <= 0:
            break
    return left <= 0 and digest.intdigest() == mark.digest


def split(blocks: Iterable[bytes], name: str, start: Mark, seed: int) -> Iterator[Chunk]:
    blocks = iter(blocks)
    first = next(blocks, b"")
    if b"\0" in first[:4] and first.strip(b"\0")[:200].count(b"\0") > 2:
        raise UnreadableFileError(f"{name}: not UTF-8 text; {ENCODING_HINT}")
    if start.resume_at == 0 and _is_a_document(first):
        return _split_document(chain([first], blocks), name, seed)
    return _split_lines(chain([first], blocks), start, seed)


def _split_lines(blocks: Iterable[bytes], start: Mark, seed: int) -> Iterator[Chunk]:
    digest, offset, line = xxh3_64(seed=seed), 0, start.resume_line
    held, overlong = bytearray(), False

    def taken(data: bytes | bytearray) -> Mark:
        nonlocal offset
        digest.update(data)
        offset += len(data)
        return Mark(offset, digest.intdigest(), offset, line)

    for block in blocks:
        if (already_read := start.resume_at - offset) > 0:
            taken(block[:already_read])
            block = block[already_read:]
        if overlong:
            rest, newline, block = block.partition(b"\n")
            line += len(newline)
            mark, overlong = taken(rest + newline), not newline
            if newline:
                yield Chunk(b"", line, mark, skipped=[(line - 1, TOO_LARGE)])
        held += block
        if b"\n" in block and (
            cut := _end_of_settled_lines(held) or (len(held) > limits.RECORD_BYTES and held.rfind(b"\n") + 1)
        ):
            data, first_line = bytes(held[:cut]), line
            del held[:cut]
            line += data.count(b"\n")
            yield Chunk(data, first_line, taken(data))
        elif len(held) > limits.RECORD_BYTES:
            cut = held.rfind(b"\n") + 1
            data, first_line = bytes(held[:cut]), line
            line += data.count(b"\n")
            yield Chunk(data, first_line, taken(data))
            taken(held[cut:])
            held, overlong = bytearray(), True
    if overlong:
        yield Chunk(b"", line, taken(b""), skipped=[(line, TOO_LARGE)])
    else:
        resume_at, end = offset, taken(held)
        yield Chunk(bytes(held), line, Mark(end.length, end.digest, resume_at, line), unfinished=held[-1:] != b"\n")


def _end_of_settled_lines(held: bytearray) -> int:
    """Where to cut: after the last whole line, unless that belongs to a text entry whose traceback may go on."""
    end = cut = held.rfind(b"\n") + 1
    for _ in range(_LONGEST_TRACEBACK):
        if cut == 0:
            break
        start = held.rfind(b"\n", 0, cut - 1) + 1
        beginning = bytes(held[start : min(cut, start + 200)])
        if beginning.startswith((b"{", b"[{")):
            break
        if opens_an_entry(beginning.decode(errors="replace")):
            return start
        cut = start
    return end


def _is_a_document(first_block: bytes) -> bool:
    """Whether JSON values run over several lines, or one array over the whole file, rather than one to a line."""
    text = first_block.removeprefix(codecs.BOM_UTF8)
    if (
        not (opener := _OPENER.search(text, 0, 20_000))
        or (opens_an_entry(text[:200].decode(errors="replace"))
        and opener.start() > 1000)
    ):
        return False
    line, _, rest = text[opener.start() :].partition(b"\n")
    line, following = line.strip(), rest.lstrip(b"\r\n").partition(b"\n")[0].rstrip()
    if line.startswith(b"[") and not line.endswith(b"]"):
        return True
    # A first line that was merely cut short is followed by a whole record.
    return line.endswith((b"{", b"[", b",")) and bool(following) and not following.startswith((b"{", b"[{"))


def _split_document(blocks: Iterable[bytes], name: str, seed: int) -> Iterator[Chunk]:
    text, mark = _whole_text(blocks, name, seed)
    values: list[bytes] = []
    chunk, size = Chunk(b"", 1, mark, []), 0
    line, counted = 1, 0
    for start, value in _top_level_values(text):
        line, counted = line + text.count("\n", counted, start), start
        values.append(value.replace("\n", " ").replace("\r", " ").encode())
        chunk.line_numbers = chunk.line_numbers or []
        chunk.line_numbers.append(line)
        if (size := size + len(value)) >= BLOCK_BYTES:
            chunk.data = b"\n".join(values)
            yield chunk
            values, chunk, size = [], Chunk(b"", line, mark, []), 0
    chunk.data = b"\n".join(values)
    yield chunk


def _whole_text(blocks: Iterable[bytes], name: str, seed: int) -> tuple[str, Mark]:
    content = bytearray()
    for block in blocks:
        content += block
        if len(content) > limits.DOCUMENT_BYTES:
            raise UnreadableFileError(
                f"{name}: a JSON document is limited to {limits.DOCUMENT_BYTES // limits.MB} MB; "
                "JSON lines have no limit, and `jq -c '.[]'` makes them from an array"
            )
    try:
        # Not final: a file that was cut short may end inside a character.
        text = codecs.getincrementaldecoder("utf-8-sig")().decode(content)
    except UnicodeDecodeError:
        raise UnreadableFileError(f"{name}: not UTF-8 text; {ENCODING_HINT}") from None
    return text, Mark(len(content), xxh3_64(content, seed=seed).intdigest())


def _top_level_values(text: str) -> Iterator[tuple[int, str]]:
    """Each value's offset and text, with arrays opened. What is broken is passed on too, to be reported."""
    end_of = json.JSONDecoder(strict=False, parse_int=len, parse_float=len).raw_decode
    at = 0
    while (at := _BETWEEN_VALUES.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        if text[at] == "[" and not _MESSAGE_LIST.match(text, at):
            at += 1
            continue
        try:
            end = end_of(text, at)[1] if text[at] in "{[" else text.find("\n", at) % (len(text) + 1)
        except (ValueError, RecursionError):
            # Carry on at the next object that is indented as this one is.
            indent = text[text.rfind("\n", 0, at) + 1 : at]
            end = text.find(f"\n{indent if indent.isspace() else ''}{{", at) % (len(text) + 1)
        yield at, text[at:end]
        at = end
