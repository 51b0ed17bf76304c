import os
import pty
from contextlib import suppress

import pytest

QUOTA = "Error code: 429 - insufficient_quota: You exceeded your current quota"

# The second run begins in May and ends in June.
THREE_RUNS = [
    {"trace_id": "old", "ts": "2025-05-01T10:00:00Z", "stage": "user_input", "input_value": "帮我查一下物流"},
    {"trace_id": "old", "ts": "2025-05-01T10:00:01Z", "stage": "model_output", "name": "chat", "error": QUOTA},
    {"trace_id": "midnight", "ts": "2025-05-31T23:59:59Z", "stage": "user_input", "input_value": ""},
    {"trace_id": "midnight", "ts": "2025-06-01T00:00:01Z", "stage": "final_output", "output_value": 'a, "b"\nc'},
    {"trace_id": "new", "ts": "2025-06-01T00:00:00Z", "stage": "model_output", "error": QUOTA, "meta": {"attempt": 2}},
]


@pytest.fixture
def log(failchain):
    return failchain.log(THREE_RUNS)


@pytest.fixture
def on_a_terminal(failchain):
    """Runs a command whose standard output is a terminal, and returns its exit status and what it printed."""

    def run(*arguments):
        screen, device = pty.openpty()
        process = failchain.start(*arguments, stdout=device)
        os.close(device)
        printed = b""
        with suppress(OSError):  # how Linux ends a terminal
            while more := os.read(screen, 65536):
                printed += more
        os.close(screen)
        process.communicate()
        return process.returncode, printed.decode()

    return run
