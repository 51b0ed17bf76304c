"""What a guarded call gives back, whatever happened."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class ToolResult:
    """A tool may return one itself. The guard then fills in what it left out."""

    success: bool
    code: str = ""  # the tool's own, or else "ok" or the category
    message: str = ""
    retryable: bool | None = None  # whether the same call may safely be made again later
    payload: Any = None
    hint: str = ""  # what to do about it

    needs_human: bool = field(default=False, kw_only=True)
    category: str | None = field(default=None, kw_only=True)  # of a failure, as `failchain show` would give it
    attempts: int = field(default=0, kw_only=True)  # how many times the guard ran a tool

    def __bool__(self) -> bool:
        return bool(self.success)
