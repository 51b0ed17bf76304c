"""Hides personal data and secrets, leaving enough to recognise a value and to reach the same verdict."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from hashlib import blake2b
from itertools import pairwise
from typing import Any

from failchain_cli.core.jsontext import as_text, dump, encode, is_json, parse, refuse_deeper
from failchain_cli.core.limits import NESTING
from failchain_cli.core.patterns import any_of, compiled
from failchain_cli.core.step import Step
from failchain_cli.core.vocabulary import IDENTITY_META, NUMERIC_META

STARS = "****"

# A masked JSON number has to become text. The # tells it from a number that the model wrongly wrote as text.
_MASKED_NUMBER = re.compile(r"#-?\d*\*{4}\d*")
_RANDOM_ID = re.compile(r"[0-9a-fA-F-]+")
_UNICODE_ESCAPE = re.compile(rb"\\+u([0-9a-cA-CefEF][0-9a-fA-F]{3})")
_NAME_KEYS = ("name", "key", "Name", "Key", "ParameterKey")
_VALUE_KEYS = ("value", "Value", "ParameterValue")
_LONGEST_LABEL = 80

# RE2 has no look-behind, so these take the character before a number: not a digit, unless it ends an escape.
_BEFORE_NUMBER = r"(?:^|[^0-9.]|(?:^|[^0-9])\.|\\u[0-9a-fA-F]{4}|%[0-9a-fA-F]{2})"
_AFTER_NUMBER = r"(?:[^0-9]|$)"


@dataclass(frozen=True)
class Mask:
    id: str
    pattern: str  # hides its first group that matched, or else the whole match
    keep: tuple[int, int] = (0, 0)  # characters left at the start and at the end
    number: bool = False  # matches only where no other digit touches it
    luhn: bool = False  # matches only digits with a card's check digit

    @cached_property
    def search_pattern(self) -> str:
        return f"{_BEFORE_NUMBER}({self.pattern}){_AFTER_NUMBER}" if self.number else self.pattern

    def apply(self, text: bytes) -> bytes:
        pattern = compiled(self.search_pattern)
        pieces, done, resume = [], 0, 0
        while resume < len(text) and (found := pattern.search(text, resume)):
            start, end = found.span(1) if self.number else _first_group(found)
            secret = text[start:end].decode(errors="ignore")
            if secret and STARS not in secret and (not self.luhn or _has_check_digit(secret)):
                pieces += [text[done:start], self._hidden(secret).encode()]
                done = end
            resume = max(end, resume + 1)
        return b"".join([*pieces, text[done:]])

    def _hidden(self, secret: str) -> str:
        head, tail = self.keep
        if len(secret) < head + tail + 3:
            head, tail = min(head, len(secret) // 2), 0
        return secret[:head] + STARS + secret[len(secret) - tail :]


def _first_group(found: Any) -> tuple[int, int]:
    spans: list[tuple[int, int]] = [found.span(group) for group in (*range(1, found.re.groups + 1), 0)]
    return next(span for span in spans if span[0] >= 0)


def _has_check_digit(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdecimal()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


class Masker:
    """Applies masks to text, JSON values and steps. With no masks it changes nothing."""

    def __init__(self, masks: Sequence[Mask], salt: bytes) -> None:
        self._masks = masks
        self._salt = salt
        self._matching = any_of([*(mask.search_pattern for mask in masks), r"\\u"])
        self._only_an_escape = [len(masks)]  # which may spell a secret
        self._short_text = lru_cache(maxsize=8192)(self._text)

    def digest(self, text: str) -> str:
        """Equal for equal texts. Salted, since there are few enough phone numbers to try them all."""
        return blake2b(text.encode(errors="replace"), key=self._salt, digest_size=8).hexdigest()

    def steps(self, steps: list[Step]) -> list[Step]:
        """Mask steps in place, and return those that could not be, their meta being nested past the limit."""
        # A run repeats its values from step to step, so each distinct one is looked at once.
        text, chain_id, is_harmless = cache(self._text), cache(self.chain_id), cache(self._is_harmless)
        too_deep = []
        for step in steps:
            try:
                if step.meta and not is_harmless(encode(step.meta)):
                    refuse_deeper(step.meta, NESTING)
                    step.meta = self.meta(step.meta)
            except RecursionError:
                too_deep.append(step)
            if step.input and (masked := text(step.input)) != step.input:
                step.meta.setdefault("input_digest", self.digest(step.input))
                step.input = masked
            step.output = step.output and text(step.output)
            step.error = step.error and text(step.error)
            step.name = step.name and text(step.name)
            step.stage = step.stage and text(step.stage)
            step.trace_id = chain_id(step.trace_id)
            step.step_id = step.step_id and chain_id(step.step_id)
            step.parent_id = step.parent_id and chain_id(step.parent_id)
        return too_deep

    def _is_harmless(self, meta: bytes) -> bool:
        may_be_too_deep = len(meta) > 2 * NESTING and meta.count(b"[") + meta.count(b"{") > NESTING
        return not may_be_too_deep and not self._may_hold_secrets(meta)

    def meta(self, meta: dict[str, Any]) -> dict[str, Any]:
        if not meta or not self._may_hold_secrets(encode(meta)):
            return meta
        masked = {}
        for key, value in meta.items():
            if key in IDENTITY_META and isinstance(value, str | int):
                masked[key] = value if (hidden := self.identity(str(value))) == str(value) else hidden
            elif key == "input_digest" or (key in NUMERIC_META and type(value) is int and value < 10**10):
                masked[key] = value
            else:
                masked[self.text(key)] = self._under(key, value)
        return self._named_value(masked)

    def identity(self, text: str) -> str:
        """Mask a value that says which one. A digest keeps two of them apart."""
        masked = self.text(text)
        return text if masked == text else f"{masked}~{self.digest(text)[:8]}"

    def chain_id(self, text: str) -> str:
        """Mask a trace or step id. Digits and hex stay whole: they resemble a phone or a card only by chance."""
        return text if _RANDOM_ID.fullmatch(text) else self.identity(text)

    def text(self, text: str) -> str:
        return self._short_text(text) if len(text) < 2000 else self._text(text)

    def _text(self, text: str) -> str:
        if not (found := self._matching(raw := text.encode("utf-8", "replace"))):
            return text
        has_escapes = "\\" in text
        if has_escapes and not self._may_hold_secrets(raw):
            return text
        may_be_json = text.lstrip().startswith(("{", "[", '"'))
        if not has_escapes and (masked := self._replaced(raw, found)) and (not may_be_json or is_json(masked)):
            return masked
        if not may_be_json or not is_json(text):
            return self._replaced(raw, found)
        # Escapes or bare numbers are in the way. Mask the values one by one, so that valid JSON stays valid.
        try:
            return text if (hidden := self.value(value := parse(raw))) == value else dump(hidden)
        except RecursionError:
            return self._replaced(raw, found)

    def value(self, value: Any) -> Any:
        """Mask a JSON value."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, dict):
            return self._named_value({self.identity(key): self._under(key, item) for key, item in value.items()})
        if isinstance(value, list):
            return self._labelled_members([self.value(item) for item in value])
        if type(value) in (int, float) and abs(value) >= 10**6 and value == int(value):
            masked = self.text(str(int(value)))
            return f"#{masked}" if STARS in masked else value
        return value

    def _named_value(self, entry: dict[str, Any]) -> dict[str, Any]:
        """Mask the value of `{"name": "DB_PASSWORD", "value": ...}` as if the name were its key."""
        for key in _VALUE_KEYS:
            if key in entry:
                for name in filter(_is_a_label, map(entry.get, _NAME_KEYS)):
                    if isinstance(typed := entry[key], dict) and "stringValue" in typed:  # as OTLP wraps it
                        entry[key] = typed | {"stringValue": self._under(str(name), typed["stringValue"])}
                    elif not isinstance(typed, dict):
                        entry[key] = self._under(str(name), typed)
        return entry

    def _labelled_members(self, members: list[Any]) -> list[Any]:
        """Mask what the member before it gives away: the value of a header pair, or of a command's option."""
        for at, (label, member) in enumerate(pairwise(members), 1):
            if type(member) is str and _is_a_label(label) and (len(members) == 2 or label.startswith("-")):
                # The masks know such lists as text. Which option is a secret may depend on the command.
                command = [word for word in members[: min(at - 1, 2)] if _is_a_label(word)]
                opening = dump([*command, label])[:-1] + ',"'
                plain = member.replace('"', "_").replace("'", "_").replace("\\", "_").replace(" ", "_")
                raw = f'{opening}{plain}"]'.encode(errors="replace")
                hidden = self._replaced(raw, self._matching(raw))
                user = member[: member.find(":") + 1]
                for kept in ("", user):
                    if STARS not in member and hidden == f'{opening}{plain[: len(kept)]}{STARS}"]':
                        members[at] = kept + STARS
        return members

    def _under(self, key: str, value: Any) -> Any:
        """Mask a value that only its key may give away, such as a password."""
        if isinstance(value, list) and len(value) == 1:
            return [self._under(key, value[0])]  # how HTTP libraries list a header
        masked = self.value(value)
        if masked and type(masked) in (str, int) and len(text := as_text(masked) or "") < 2000:
            label = f'"{key}": "'
            plain = text.replace('"', "'").replace("\\", "/")
            raw = f'{label}{plain}"'.encode(errors="replace")
            hidden = self._replaced(raw, self._matching(raw))
            if hidden.startswith(label + STARS) and STARS not in text:
                return STARS if type(masked) is str else f"#{STARS}"
        return masked

    def _may_hold_secrets(self, raw: bytes) -> bool:
        found = self._matching(raw)
        if found == self._only_an_escape:
            found = self._matching(_UNICODE_ESCAPE.sub(_unescaped, raw))
        return bool(found) and found != self._only_an_escape

    def _replaced(self, raw: bytes, found: list[int] | None) -> str:
        for index in sorted(found or ()):
            if index < len(self._masks):
                raw = self._masks[index].apply(raw)
        return raw.decode("utf-8", "replace")


def _is_a_label(value: Any) -> bool:
    return type(value) is str and len(value) <= _LONGEST_LABEL


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return chr(int(escape[1], 16)).encode()


def unmasked_types(value: Any) -> Any:
    """A masked JSON value with its masked numbers turned back into numbers, for a check of its types."""
    if isinstance(value, dict):
        return {key: unmasked_types(item) for key, item in value.items()}
    if isinstance(value, list):
        return [unmasked_types(item) for item in value]
    if isinstance(value, str) and _MASKED_NUMBER.fullmatch(value):
        return int(value[1:].replace("*", "0"))
    return value
