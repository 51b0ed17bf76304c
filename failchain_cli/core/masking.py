"""Hides personal data and secrets, leaving enough to recognise a value and to reach the same verdict."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from failchain_cli.core.jsontext import as_text, dump, encode, is_json, parse, refuse_deeper
from failchain_cli.core.limits import NESTING
from failchain_cli.core.patterns import PatternSet, compiled
from failchain_cli.core.step import Step
from failchain_cli.core.vocabulary import IDENTITY_META, NUMERIC_META

STARS = "****"

# A masked JSON number has to become text. The # tells it from a number that the model wrongly wrote as text.
_MASKED_NUMBER = re.compile(r"#-?\d*\*{4}\d*")
_RANDOM_ID = re.compile(r"[0-9a-fA-F-]+")
_UNICODE_ESCAPE = re.compile(rb"\\+u([0-9a-cA-CefEF][0-9a-fA-F]{3})")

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

    @property
    def search_pattern(self) -> str:
        return f"{_BEFORE_NUMBER}({self.pattern}){_AFTER_NUMBER}" if self.number else self.pattern

    def apply(self, text: bytes) -> bytes:
        search = compiled(self.search_pattern).search
        pieces, done, resume = [], 0, 0
        while resume < len(text) and (found := search(text, resume)):
            group = next((group for group in range(1, found.re.groups + 1) if found.start(group) >= 0), 0)
            start, end = found.span(group)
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


def _has_check_digit(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdecimal()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


class Masker:
    """Applies masks to text, JSON values and steps. With no masks it changes nothing."""

    def __init__(self, masks: Sequence[Mask], salt: bytes) -> None:
        self._masks = masks
        self._salt = salt
        self._patterns = PatternSet(mask.search_pattern for mask in masks)
        self._short_text = lru_cache(maxsize=8192)(self._text)  # a run repeats its values from step to step

    def digest(self, text: str) -> str:
        """Equal for equal texts. Salted, since there are few enough phone numbers to try them all."""
        return blake2b(text.encode(errors="replace"), key=self._salt, digest_size=8).hexdigest()

    def step(self, step: Step) -> None:
        """Mask a step in place. Raises RecursionError when its meta is nested past the limit."""
        everything = f"{step.input}\n{step.output}\n{step.error}\n{step.name}\n{step.stage}"
        ids = f"\n{step.trace_id}\n{step.step_id}\n{step.parent_id}\n"
        meta = encode(step.meta)
        if len(meta) > 2 * NESTING and meta.count(b"[") + meta.count(b"{") > NESTING:
            refuse_deeper(step.meta, NESTING)
        if not self._masks or not self._may_hold_secrets((everything + ids).encode() + meta):
            return
        if step.input and (masked := self.text(step.input)) != step.input:
            step.meta.setdefault("input_digest", self.digest(step.input))
            step.input = masked
        for name in ("output", "error", "name", "stage"):
            if value := getattr(step, name):
                setattr(step, name, self.text(value))
        step.meta = self.meta(step.meta)
        if self._may_hold_secrets(ids.encode()):
            step.trace_id = self.chain_id(step.trace_id)
            step.step_id, step.parent_id = (name and self.chain_id(name) for name in (step.step_id, step.parent_id))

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
        return masked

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
        raw = text.encode(errors="replace")
        if not self._may_hold_secrets(raw):
            return text
        if raw.lstrip()[:1] not in (b"{", b"[", b'"') or not is_json(text):
            return self._replaced(raw)
        if b"\\" not in raw and is_json(masked := self._replaced(raw)):
            return masked
        # Escapes or bare numbers are in the way. Mask the values one by one, so that valid JSON stays valid.
        try:
            return text if (hidden := self.value(value := parse(raw))) == value else dump(hidden)
        except RecursionError:
            return self._replaced(raw)

    def value(self, value: Any) -> Any:
        """Mask a JSON value."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, dict):
            return {self.identity(key): self._under(key, item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.value(item) for item in value]
        if type(value) in (int, float) and abs(value) >= 10**6 and value == int(value):
            masked = self.text(str(int(value)))
            return f"#{masked}" if STARS in masked else value
        return value

    def _under(self, key: str, value: Any) -> Any:
        """Mask a value that only its key may give away, such as a password."""
        if isinstance(value, list) and len(value) == 1:
            return [self._under(key, value[0])]  # how HTTP libraries list a header
        masked = self.value(value)
        if masked and type(masked) in (str, int) and len(text := as_text(masked) or "") < 2000:
            label = f'"{key}": "'
            plain = text.replace('"', "'").replace("\\", "/")
            hidden = self._replaced(f'{label}{plain}"'.encode(errors="replace"))
            if hidden.startswith(label + STARS) and STARS not in text:
                return STARS if type(masked) is str else f"#{STARS}"
        return masked

    def _may_hold_secrets(self, raw: bytes) -> bool:
        if self._patterns.matching(raw):
            return True
        return b"\\u" in raw and bool(self._patterns.matching(_UNICODE_ESCAPE.sub(_unescaped, raw)))

    def _replaced(self, raw: bytes) -> str:
        for index in sorted(self._patterns.matching(raw) or ()):
            raw = self._masks[index].apply(raw)
        return raw.decode(errors="replace")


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
