"""The question that the guard puts to a model after a failure, and the answers that it will follow."""

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from failchain_cli.core.errors import did_you_mean
from failchain_cli.guard.prompts import REFLECTION_PROMPT
from failchain_cli.guard.replies import extract_json
from failchain_cli.record.snapshot import snapshot

Tool = Callable[..., Any]

_ACTIONS = ("retry", "switch_tool", "precondition", "stop")


@dataclass(frozen=True)
class ReflectionRequest:
    """What a `reflect` function is given. `str()` of it is the English prompt."""

    tool: str
    args: dict[str, Any]
    code: str
    error: str
    hint: str
    attempts: int
    tools: dict[str, str]  # each tool that an answer may name, with its signature and the first line of its docstring
    earlier: tuple[str, ...] = ()  # what came of the rounds before this one

    def prompt(self, language: str = "en") -> str:
        if language not in REFLECTION_PROMPT:
            raise ValueError(f"there is no prompt in '{language}'; {did_you_mean(language, REFLECTION_PROMPT)}")
        failure = {field.name: _plain(getattr(self, field.name)) for field in fields(self)}
        return REFLECTION_PROMPT[language].substitute(failure=json.dumps(failure, ensure_ascii=False, indent=1))

    def __str__(self) -> str:
        return self.prompt()


def _plain(value: Any) -> Any:
    return json.loads(taken) if isinstance(taken := snapshot(value), bytes) else taken


def described(tool: Tool) -> str:
    try:
        signature = str(inspect.signature(tool))
    except (TypeError, ValueError):
        signature = "(...)"
    summary = (inspect.getdoc(tool) or "").partition("\n")[0] if inspect.isroutine(tool) else ""
    return f"{signature} {summary}".strip()


@dataclass(frozen=True)
class Plan:
    action: str
    tool: str
    args: dict[str, Any]
    reason: str


def plan_from(answer: Any, request: ReflectionRequest) -> Plan:
    """Read an answer, given as a map or as a model's text. Raises ValueError with what is wrong, for the next round."""
    if hasattr(answer, "model_dump"):
        answer = answer.model_dump()
    if isinstance(answer, str):
        answer = {"action": "stop"} if answer.strip() == "stop" else extract_json(answer)
    if not isinstance(answer, Mapping):
        raise ValueError("the answer must be a JSON object with an action")
    action, reason = str(answer.get("action")).strip().lower(), str(answer.get("reason") or "")
    if action not in _ACTIONS:
        raise ValueError(f"unknown action '{action}'; {did_you_mean(action, _ACTIONS)}")
    if action == "stop":
        return Plan(action, request.tool, {}, reason)

    tool = request.tool if action == "retry" else str(answer.get("tool"))
    if tool not in request.tools:
        raise ValueError(f"unknown tool '{tool}'; {did_you_mean(tool, request.tools)}")
    args = next((answer[key] for key in ("args", "arguments") if answer.get(key) is not None), None)
    if args is None:
        args = {} if action == "precondition" else request.args
    if not isinstance(args, Mapping) or not all(isinstance(name, str) for name in args):
        raise ValueError("args must be an object of parameter names and values")
    if tool == request.tool and _is_same(args, request.args):
        raise ValueError("that is the call that failed, unchanged")
    return Plan(action, tool, dict(args), reason)


def _is_same(args: Mapping[str, Any], others: Mapping[str, Any]) -> bool:
    """By their JSON, in which 2.0 for 2 is a change, and an array needs no truth value."""
    return args.keys() == others.keys() and all(snapshot(args[name]) == snapshot(others[name]) for name in args)
