"""Checks for a result that arrived without an error and may still be useless."""

from collections.abc import Callable, Sized
from typing import Any

from failchain_cli.chains.payloads import is_empty

Validator = Callable[[Any], object]


def not_empty(payload: Any) -> bool:
    """Refuses None, blank text, an empty list or map, and an envelope around one, such as {"results": []}."""
    return not is_empty(payload.decode(errors="replace") if isinstance(payload, bytes) else payload)


def at_least(length: int) -> Validator:
    """Refuses what is empty, and what has fewer characters or items than this."""

    def is_long_enough(payload: Any) -> bool:
        content = payload.strip() if isinstance(payload, str | bytes) else payload
        return not_empty(payload) and (not isinstance(content, Sized) or len(content) >= length)

    return is_long_enough
