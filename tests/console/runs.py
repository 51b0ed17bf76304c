"""Small runs for the console's tests."""

QUOTA = "Error code: 429 - insufficient_quota: You exceeded your current quota"
DNS = "socket.gaierror: [Errno -2] Name or service not known"
OVERLOADED = "Error code: 529 - overloaded_error: Overloaded"


def run(trace_id, day=1, *, error=None, asked="Where is my parcel?", model_ms=300):
    """A question, a model call and, unless that failed, an answer."""
    began = f"2025-06-{day:02d}T10:00"
    call = {"error": error} if error else {"output_value": "It is on its way."}
    steps = [
        {"ts": f"{began}:00Z", "stage": "user_input", "input_value": asked},
        {"ts": f"{began}:01Z", "stage": "model_output", "name": "chat", "duration_ms": model_ms, **call},
        *([] if error else [{"ts": f"{began}:30Z", "stage": "final_output", **call}]),
    ]
    return [{"trace_id": trace_id, **step} for step in steps]


def runs(name, count, day=1, **options):
    return [step for number in range(count) for step in run(f"{name}-{number:03d}", day, **options)]
