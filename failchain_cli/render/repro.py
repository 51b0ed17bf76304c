"""A fixture as a pytest file. Text from the log goes through `_literal`, and so is only ever data."""

import ast
import json
import keyword
import pprint
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from failchain_cli.core.errors import FailchainError
from failchain_cli.reports.repro import Fixture

_WIDTH = 116
_WHAT_TO_NAME = {
    "tool_execute": "the tool",
    "retrieval": "the retriever",
    "tool_dispatch": "the tool",
    "parse_result": "the parser of the model's output",
    "result_parse": "the parser of the tool's result",
    "model_output": "the function that calls the model",
}


def check_function_name(option: str, name: str | None) -> None:
    if name is None:
        return
    module, colon, function = name.partition(":")
    parts = [*module.split("."), *function.split(".")]
    if not colon or module.endswith(".py") or not all(p.isidentifier() and not keyword.iskeyword(p) for p in parts):
        raise FailchainError(f"{option} takes module:function, such as shop.tools:track_parcel; not {name!r}")


def as_pytest(fixture: Fixture, target: str | None, stub: str | None) -> str:
    harness = Path(__file__).with_name("repro_harness.py").read_text(encoding="utf-8")
    _docstring, _, code = harness.partition('"""\n\n')
    imports, _, functions = code.partition("import pytest\n")
    return "".join(
        [
            '"""A failure from an agent\'s log, pinned by `failchain repro`. Edit it freely."""\n\n',
            f"{imports}import pytest\n\n",
            *(f"{line}\n" for note in fixture.notes for line in (*_comment(note), "")),
            *(f"{line}\n" for line in _constants(fixture, target, stub)),
            f"\n\n{_test(fixture)}\n\n",
            "# What follows is the same in every generated test.\n",
            functions,
        ]
    )


def _constants(fixture: Fixture, target: str | None, stub: str | None) -> Iterator[str]:
    subject = fixture.subject
    yield _constant("TARGET", target)
    yield _constant("STUB", stub) + '  # the "module:function" that fetches the reply, if it is not an HTTP call'
    yield ""
    yield _constant("TRACE_ID", fixture.trace_id)
    yield _constant("CAUSE", fixture.title)
    yield _constant("STEP", {"id": subject.step_id, "stage": subject.stage, "name": subject.name})
    yield ""
    for name in ("user_input", "model_output", "arguments", "step_input"):
        if pinned := getattr(fixture, name):
            yield _constant(name.upper(), pinned.value)
    if subject.takes is None:
        yield "STEP_INPUT = None  # not logged"
    yield _constant("REPLIES", [{"status": reply.status, "body": reply.body.value} for reply in fixture.replies])
    yield _constant("LOGGED_ERROR", fixture.error)
    yield _constant("BAD_OUTPUT", fixture.bad_output and fixture.bad_output.value)


def _test(fixture: Fixture) -> str:
    subject = fixture.subject
    takes = (subject.takes or "step_input").upper()
    what = _WHAT_TO_NAME.get(subject.stage or "", "the function behind STEP")
    skips = {"TARGET is None": f'Set TARGET to the "module:function" of {what}, or pass --target.'}
    if subject.takes is None:
        skips["STEP_INPUT is None"] = "The log does not have this step's input. Set STEP_INPUT."
    marks = [
        f"@pytest.mark.skipif(\n    {condition},\n    reason={reason!r},\n)" for condition, reason in skips.items()
    ]
    if not fixture.replayable:
        marks = [f"@pytest.mark.skip(\n    reason={_literal(fixture.notes[0], 11)}\n)"]
    if takes == "ARGUMENTS" or (subject.takes is None and subject.stage == "tool_execute"):
        call = f"call_tool(TARGET, {takes}, REPLIES)"
    else:
        call = f"call_with(TARGET, {takes}, as_text=True)"
    name = re.sub(r"[^a-z0-9]+", "_", (fixture.rule or fixture.outcome).lower())
    return "\n".join(
        [
            *marks,
            f"def test_{name}_is_fixed(monkeypatch: pytest.MonkeyPatch) -> None:",
            "    replay(monkeypatch, REPLIES, STUB)",
            f"    result = {call}",
            "    # Raising fails the test, and so does the logged result. Add what the right one looks like.",
            "    assert not repeats(result, LOGGED_ERROR, BAD_OUTPUT)\n",
        ]
    )


def _constant(name: str, value: Any) -> str:
    return f"{name} = {_literal(value, len(name) + 3)}"


def _literal(value: Any, indent: int) -> str:
    try:
        text = pprint.pformat(value, width=_WIDTH - indent, sort_dicts=False)
        ast.literal_eval(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # nested deeper than Python's parser goes
        return f"json.loads({json.dumps(value)!r})"
    return text.replace("\n", "\n" + " " * indent)


def _comment(note: str) -> list[str]:
    """Notes hold no text from the log. Even so, nothing in one can end its comment."""
    printable = "".join(character if character.isprintable() else " " for character in note)
    return textwrap.wrap(printable, _WIDTH, initial_indent="# ", subsequent_indent="# ")
