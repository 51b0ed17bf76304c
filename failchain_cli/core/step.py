"""The step: what every reader produces, and all that rules ever see of a log."""

from typing import Any, Literal

import msgspec

Status = Literal["ok", "error", "skipped", "started", "cancelled"]

# How a record relates to the other records of its chain:
#   step       stands alone, even beside another with its id
#   amendment  fills in the earlier step with its id
#   span       is one with every span that has its id: halves, and copies from a retried export
#   echo       is a tool result quoted in a later request; it counts only if the tool left no step of its own
Form = Literal["step", "amendment", "span", "echo"]


class Step(msgspec.Struct, omit_defaults=True, gc=False):
    """One thing that happened in a run. None means not logged, which is never the same as empty."""

    trace_id: str
    step_id: str | None = None
    parent_id: str | None = None
    ts: int | None = None  # when it began, in microseconds since 1970 UTC
    duration_ms: float | None = None
    stage: str | None = None
    name: str | None = None
    status: Status | None = None
    input: str | None = None  # a JSON value is held as JSON text
    output: str | None = None
    error: str | None = None  # the message, inside its traceback where there is one
    meta: dict[str, Any] = {}
    form: Form = "step"

    # Where it came from. Readers leave these alone.
    source: int = 0
    line: int = 0
    part: int = 0  # its position among the steps of one record
    digest: int = 0  # of the record, to know it again in a copy of the file
    file: str = ""
