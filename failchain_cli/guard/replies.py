"""Takes the JSON out of a model's reply."""

import json
import re
from collections.abc import Iterator
from typing import Any

_THINKING = re.compile(r"<(think|thinking)>.*?</\1>", re.DOTALL)
_FENCED = re.compile(r"```[\w-]*[ \t]*\r?\n?(.*?)```", re.DOTALL)
_OPENING = re.compile(r'\{\s*["}]|\[\s*(?:[\[\]{"\d-]|true|false|null)')
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)
_DEPTH_CHANGE = {"{": 1, "[": 1, "}": -1, "]": -1}
_decoder = json.JSONDecoder(strict=False)  # models put real line breaks inside strings


def extract_json(reply: str) -> Any:
    """The object or array in a reply that may wrap it in a fence or in prose. Raises ValueError if there is none.

    A fenced value comes before a bare one, and a longer before a shorter. Broken or cut JSON is never repaired,
    and no piece of it is returned: half a tool call is worse than none.
    """
    reply = reply.strip()
    if not reply.startswith(("{", "[")):
        reply = _THINKING.sub("", reply)
    spans = list(_values_in(reply))
    fences = [fence.span(1) for fence in _FENCED.finditer(reply)]
    fenced = [(start, end) for start, end in spans if any(left <= start and end <= right for left, right in fences)]
    if not spans:
        raise ValueError(f"there is no complete JSON object or array in the reply {reply[:80]!r}")
    start, end = max(fenced or spans, key=lambda span: span[1] - span[0])
    return _decoder.decode(reply[start:end])


def _values_in(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    while opening := _OPENING.search(text, end):
        start, end = opening.start(), _end_of_brackets(text, opening.start())
        try:
            _decoder.decode(text[start:end])
        except (ValueError, RecursionError):
            continue
        yield start, end


def _end_of_brackets(text: str, start: int) -> int:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, start):
        depth += _DEPTH_CHANGE.get(token[0], 0)
        if depth == 0:
            return token.end()
    return len(text)
