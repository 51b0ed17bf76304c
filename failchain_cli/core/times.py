"""Times and lengths of time as people type them. All times here are in UTC, without a zone."""

import re
from datetime import UTC, datetime, timedelta

from failchain_cli.core.errors import FailchainError

_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_LENGTH = re.compile(r"(\d{1,5}(?:\.\d+)?) ?(ms|[smhdw])(?:ec|in|our|r|ay|eek)?s?")


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def just_after(moment: datetime) -> datetime:
    """The next whole second: an end for a period that is to include this moment."""
    return moment.replace(microsecond=0) + timedelta(seconds=1)


def parse_length(text: str, option: str) -> timedelta:
    found = _LENGTH.fullmatch(text.strip().lower())
    length = found and timedelta(seconds=float(found[1]) * _SECONDS_IN[found[2]])
    if not length:
        raise FailchainError(f"{option}: '{text}' is not a length of time, such as 90s, 30m, 12h, 7d or 2w")
    return length


def parse_moment(text: str, option: str) -> datetime:
    """A date (its 00:00 UTC), an ISO time (UTC unless it has an offset), `now`, or a length of time ago."""
    text = text.strip()
    try:
        if text.lower() == "now":
            return now()
        if _LENGTH.fullmatch(text.lower()):
            return now() - parse_length(text, option)
        moment = datetime.fromisoformat(text.replace("/", "-"))
        if moment.year < 1970:
            raise ValueError
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        examples = "2025-05-31, 2025-05-31T14:00, 2025-05-31T22:00+08:00, or 2h for two hours ago"
        raise FailchainError(f"{option}: cannot read the time '{text}'; write {examples}") from None


def from_micros(micros: int) -> datetime:
    return datetime(1970, 1, 1) + timedelta(microseconds=micros)
