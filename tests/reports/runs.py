"""Small logs, written run by run."""

from datetime import datetime, timedelta
from itertools import count

UNTIL = ("--until", "2025-03-17")  # a Monday
THIS_WEEK, LAST_WEEK, LONG_AGO = datetime(2025, 3, 10), datetime(2025, 3, 3), datetime(2025, 2, 3)

THROTTLED = "Error code: 429 - Rate limit reached for requests"
OVERLOADED = "Error code: 529 - overloaded_error"
NO_CREDIT = "Error code: 429 - insufficient_quota"
FILTERED = "Error code: 400 - content_filter: the prompt was filtered"
TIMED_OUT = "ReadTimeout: Read timed out."
FORBIDDEN = "HTTPError: 403 Client Error: Forbidden"
CRASH = "ZeroDivisionError: division by zero"


def model(error=None, name="chat", **more):
    return {"stage": "model_output", "name": name, "error": error, "output": None if error else "an answer", **more}


def tool(error=None, name="search", **more):
    result = None if error else "a result"
    return {"stage": "tool_execute", "name": name, "input": {"q": "x"}, "error": error, "output": result, **more}


def ending(error=None):
    return {"stage": "final_output", "error": error, "output": None if error else "an answer"}


BAD_JSON = (
    model(output='```json\n{"a": 1}\n```'),
    {"stage": "parse_result", "error": "JSONDecodeError: Expecting value"},
)


class Log:
    def __init__(self):
        self.records = []
        self._numbers = count(1)

    def add(self, *steps, at=THIS_WEEK, times=1, every=timedelta(seconds=1), trace_id=None, **meta):
        """Add a run of these steps, or several. Each step begins as the one before ends. Returns the trace ids."""
        trace_ids = [trace_id or f"run-{next(self._numbers):04d}" for _ in range(times)]
        for number, run in enumerate(trace_ids):
            began = at + every * number
            for step in steps:
                self.records.append({"trace_id": run, "ts": f"{began.isoformat()}Z", **meta, **step})
                began += timedelta(milliseconds=step.get("duration_ms") or 1)
        return trace_ids

    def healthy(self, times, **more):
        return self.add(model(), ending(), times=times, **more)


def by_category(clusters):
    assert len({cluster["category"] for cluster in clusters}) == len(clusters)
    return {cluster["category"]: cluster for cluster in clusters}


def flowed(text):
    """A screen without its wrapping and alignment."""
    return " ".join(text.split())
