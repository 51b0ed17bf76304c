"""A small support agent, recorded and guarded. It needs no key and no network: `python agent.py`."""

import json

import carrier
from tools import track_parcel

from failchain_cli.guard import Guard, extract_json, not_empty
from failchain_cli.record import Recorder, Trace, step

TOOLS = {"track_parcel": track_parcel}


@step("model_output", name="chat")
def ask_model(question: str) -> str:
    """Stands in for a model that wraps its tool call in a fence."""
    call = {"tool": "track_parcel", "args": {"parcel_id": question.rstrip("?").split()[-1]}}
    return f"```json\n{json.dumps(call)}\n```"


def answer(trace: Trace, question: str) -> str:
    trace.record("user_input", question)
    reply = ask_model(question)
    with trace.step("parse_result", input_value=reply) as parsed:
        call = parsed.output = extract_json(reply)

    guard = Guard(trace, timeout=10, validate=not_empty)
    result = guard.call(TOOLS[call["tool"]], call["args"], side_effects=False)
    text = f"It has {result.payload}." if result.success else "Sorry, I could not look that up. A colleague will help."
    trace.record("final_output", output_value=text)
    return text


if __name__ == "__main__":
    with carrier.running(), Recorder("logs/agent.jsonl") as recorder:
        for parcel in ("A100", "B200"):
            with recorder.trace(f"parcel-{parcel}", task_type="tracking") as trace:
                print(f"{trace.trace_id}: {answer(trace, f'Where is parcel {parcel}?')}")
