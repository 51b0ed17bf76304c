"""One chat message, from the shapes of OpenAI, Anthropic, Gemini, Bedrock, LangChain, the AI SDK and gen_ai.*."""

from dataclasses import dataclass, field
from typing import Any, TypedDict

from failchain_cli.core.jsontext import as_text
from failchain_cli.read.payloads.content import ToolResult, logged, message_body, result_in
from failchain_cli.read.reader import Record
from failchain_cli.read.records import as_list, as_map, as_word, decoded, first, members
from failchain_cli.read.values import as_id

_ROLES = {
    **dict.fromkeys(("assistant", "ai", "aimessagechunk", "model", "chatbot"), "assistant"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function"), "tool"),
}
_TEXT_PARTS = frozenset({"", "text", "input_text", "output_text", "refusal"})
_CALL_PARTS = frozenset({"tool_call", "tool-call", "tool_use", "function_call", "custom_tool_call"})
_RESULT_PARTS = frozenset(
    {"tool_call_response", "tool_result", "tool-result", "function_call_output", "custom_tool_call_output"}
)
_ITEMS = _CALL_PARTS | _RESULT_PARTS | {"reasoning", "web_search_call", "file_search_call", "mcp_call"}
# Gemini and Bedrock name a part by its only key.
_CALL_KEYS = ("function_call", "functionCall", "toolUse")
_RESULT_KEYS = ("function_response", "functionResponse", "toolResult")
_HISTORY_KEYS = ("messages", "contents", "input", "prompt", "update")


class ToolCall(TypedDict):
    id: str | None
    name: str | None
    arguments: str | None  # as the model wrote them, valid or not


@dataclass(slots=True)
class Message:
    role: str  # assistant, user, system or tool; anything else is kept as it is
    text: str | None = None  # "" when the content was logged and holds no text
    calls: list[ToolCall] = field(default_factory=list)
    results: list[ToolResult] = field(default_factory=list)


def is_message(raw: Any) -> bool:
    if type(raw) is list:
        return len(raw) == 2 and as_word(raw[0]) in _ROLES  # LangChain's ("user", "Hello")
    body = message_body(as_map(raw))
    kind = as_word(body.get("type"))
    return type(body.get("role")) is str or kind in _ITEMS or (kind in _ROLES and "content" in body)


def history_in(request: Any) -> list[Any]:
    """The messages of a request or of a graph's state, still raw: most callers read only the last few."""
    request = decoded(request)
    if type(request) is dict:
        for key in _HISTORY_KEYS:
            if key in request and (history := history_in(request[key])):
                return history
        return [request] if is_message(request) else []
    if type(request) is not list or not request:
        return []
    if is_message(request[0]) or is_message(request[-1]):
        return request
    return history_in(request[0]) if len(request) == 1 else []  # a batch of one


def read_message(raw: Any) -> Message:
    if type(raw) is list and len(raw) == 2:
        raw = {"role": raw[0], "content": raw[1]}
    body = message_body(as_map(raw))
    word = as_word(body.get("role") or body.get("type"))
    message = Message(_ROLES.get(word, word))
    if word in _ITEMS:
        # The Responses API lists calls and results beside the messages instead of inside them.
        message.role = "tool" if word in _RESULT_PARTS else "assistant"
        _add_part(message, body)
        return message
    content = first(body, "parts", "content", "contents")
    if message.role == "tool" or body.get("tool_call_id"):
        _add_tool_content(message, body, content)
    elif content is not None or "content" in body:
        _add_content(message, content or body.get("refusal") or "")
    if calls := _listed_calls(body):
        message.calls = calls  # LangChain repeats the content's calls here, and adds those that did not parse
    return message


def read_call(raw: Any) -> ToolCall:
    call = as_map(decoded(raw))
    function = as_map(call.get("function")) or call
    return {
        "id": as_id(first(call, "call_id", "id", "toolCallId", "toolUseId")),
        "name": as_id(first(function, "name", "toolName", "tool.name")),
        "arguments": as_text(logged(first(function, "arguments", "args", "input", "tool.args"))),
    }


def is_part(raw: Any) -> bool:
    """Whether this is a piece of a message's content, which some producers log without the message around it."""
    part = as_map(raw)
    if "role" in part:
        return False
    if first(part, "toolName", "tool.name", "reasoningContent", *_CALL_KEYS, *_RESULT_KEYS):
        return True
    return "text" in part and (len(part) == 1 or as_word(part.get("type")) in _TEXT_PARTS - {""})


def _listed_calls(body: Record) -> list[ToolCall]:
    # LangChain keeps the model's own spelling of the arguments only in additional_kwargs.
    listed = as_map(body.get("additional_kwargs")).get("tool_calls") or [
        *as_list(decoded(body.get("tool_calls"))),
        *as_list(body.get("invalid_tool_calls")),
    ]
    return [read_call(call) for call in members(listed or body.get("function_call") or None)]


def _add_tool_content(message: Message, body: Record, content: Any) -> None:
    for part in as_list(content):
        _add_part(message, part)
    message.text = None
    if not message.results:
        if "parts" in body and len(as_list(content)) == 1:
            content = as_map(content[0]).get("content", content)
        result = result_in(body, content)
        # Span events call the call's id just `id`. In LangChain's messages that is the message's own.
        message.results.append(result if result.call_id else result._replace(call_id=as_id(body.get("id"))))


def _add_content(message: Message, content: Any) -> None:
    if type(content) is not list:
        message.text = as_text(logged(content))
        return
    shown = [_add_part(message, part) for part in content]
    if message.text is None and all(shown):
        message.text = ""


def _add_part(message: Message, raw: Any) -> bool:
    """Adds a part to its message. False for text whose content was not logged."""
    part = {"text": raw} if type(raw) is str else as_map(raw)
    kind = as_word(part.get("type"))
    if kind in _RESULT_PARTS:
        _add_result(message, part)
    elif kind in _CALL_PARTS or "toolName" in part or "tool.name" in part:
        message.calls.append(read_call(part))
    elif call := first(part, *_CALL_KEYS):
        message.calls.append(read_call(call))
    elif result := first(part, *_RESULT_KEYS):
        _add_result(message, as_map(result))
    elif kind in _TEXT_PARTS and not part.get("thought"):
        text = as_text(logged(first(part, "text", "content", "refusal")))
        if text is None:
            return not kind and "text" not in part
        message.text = f"{message.text}\n{text}" if message.text else text
    return True


def _add_result(message: Message, part: Record) -> None:
    result = result_in(part, first(part, "response", "result", "output", "content"))
    message.results.append(result if result.call_id else result._replace(call_id=as_id(part.get("id"))))
