"""The HTTP reply behind an exception or a response, whichever client library made it."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.error import HTTPError

_LONGEST_BODY = 2000
_DEEPEST_CAUSE = 10


def http_facts(source: Any, now: float) -> dict[str, Any]:
    """`http_status`, `retry_after_ms` and `response_body` of an error reply, as far as they are there."""
    facts: dict[str, Any] = {}
    with suppress(Exception):  # these attributes are somebody else's properties
        for cause in with_causes(source):
            for holder in (getattr(cause, "response", None), cause):
                for key, value in _facts_on(holder, now).items():
                    facts.setdefault(key, value)
            if "http_status" in facts:
                break
    return facts


def with_causes(source: Any) -> Iterator[Any]:
    """Anything itself and, for an exception, those that led to it."""
    for _ in range(_DEEPEST_CAUSE):
        yield source
        if not isinstance(source, BaseException):
            return
        wrapped = next((each for each in source.args if isinstance(each, BaseException)), None)
        source = source.__cause__ or wrapped or (None if source.__suppress_context__ else source.__context__)


def _facts_on(holder: Any, now: float) -> dict[str, Any]:
    is_error = isinstance(holder, BaseException)
    if not is_error and not hasattr(holder, "headers"):
        return {}  # a tool's own data may have a `status` too
    statuses = (getattr(holder, name, None) for name in ("status_code", "status", "http_status", "code"))
    status = next((int(status) for status in statuses if isinstance(status, int) and 400 <= status < 600), None)
    if not is_error and status is None:
        return {}
    facts = {
        "http_status": status,
        "retry_after_ms": _retry_after_ms(holder, now),
        "response_body": _body(holder) if status else None,
    }
    return {key: value for key, value in facts.items() if value is not None}


def _retry_after_ms(holder: Any, now: float) -> int | None:
    listed: Any = getattr(holder, "headers", None)
    headers = {str(name).lower(): str(value) for name, value in listed.items()} if hasattr(listed, "items") else {}
    asked: tuple[tuple[Any, int], ...] = (
        (headers.get("retry-after-ms"), 1),
        (headers.get("retry-after"), 1000),
        (getattr(holder, "retry_after", None), 1000),
    )
    for value, ms_per_unit in asked:
        with suppress(TypeError, ValueError, OverflowError):
            return max(round(float(value) * ms_per_unit), 0)
    with suppress(KeyError, ValueError):
        moment = parsedate_to_datetime(headers["retry-after"])
        return max(round((moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - now) * 1000), 0)
    return None


def _body(holder: Any) -> str | None:
    """The body tells a 429 that will pass from one that means the credit is gone."""
    with suppress(Exception):
        if isinstance(holder, HTTPError):
            with holder:
                return holder.read(_LONGEST_BODY).decode(errors="replace") or None
        if isinstance(text := getattr(holder, "text", None), str):
            return text[:_LONGEST_BODY] or None
    return None
