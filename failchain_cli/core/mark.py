"""The place in a log that readers reach and the store remembers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mark:
    """How much of a log has been read. What lies past `resume_at` may still change, so it is read again."""

    length: int = 0
    digest: int = 0  # of those bytes
    resume_at: int = 0
    resume_line: int = 1
