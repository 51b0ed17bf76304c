"""The part of a generated test that is always the same. It is pasted there, and so imports nothing of failchain."""

import asyncio
import inspect
import io
import json
import pkgutil
import socket
import urllib.request
import urllib.response
from collections.abc import Callable
from email.message import Message
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import pytest

Reply = dict[str, Any]


def replay(monkeypatch: pytest.MonkeyPatch, replies: list[Reply], stub: str | None) -> None:
    """Answer the code's requests with the logged replies, the last one repeating. Nothing reaches the network."""
    waiting = list(replies)

    def unanswered(*_: Any, **__: Any) -> None:
        pytest.fail("The code made a request that no pinned reply answers. Add to REPLIES, or set STUB.")

    def next_reply() -> tuple[int, bytes]:
        if not waiting:
            unanswered()
        reply = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        return reply["status"], reply["body"].encode()

    monkeypatch.setattr(socket, "getaddrinfo", unanswered)
    monkeypatch.setattr(socket.socket, "connect", unanswered)
    monkeypatch.setattr(socket.socket, "connect_ex", unanswered)
    if stub:
        replace_function(monkeypatch, stub, lambda: decoded(next_reply()[1].decode()))
    else:
        replace_http(monkeypatch, next_reply)


def replace_function(monkeypatch: pytest.MonkeyPatch, name: str, answer: Callable[[], Any]) -> None:
    async def later(*_: Any, **__: Any) -> Any:
        return answer()

    is_async = inspect.iscoroutinefunction(pkgutil.resolve_name(name))
    monkeypatch.setattr(name.replace(":", "."), later if is_async else lambda *_, **__: answer())


def replace_http(monkeypatch: pytest.MonkeyPatch, next_reply: Callable[[], tuple[int, bytes]]) -> None:
    def for_urllib(_handler: Any, _connection: Any, request: Any, **_: Any) -> Any:
        status, body = next_reply()
        response: Any = urllib.response.addinfourl(io.BytesIO(body), Message(), request.full_url, status)
        response.msg = response.reason = "replayed"
        return response

    def for_requests(_adapter: Any, request: Any, **_: Any) -> Any:
        response = import_module("requests").Response()
        response.status_code, body = next_reply()
        response.raw, response.url, response.request = io.BytesIO(body), request.url, request
        return response

    def for_httpx(*_: Any) -> Any:
        status, body = next_reply()
        return import_module("httpx").Response(status, content=body)

    async def for_async_httpx(*_: Any) -> Any:
        return for_httpx()

    monkeypatch.setattr(urllib.request.AbstractHTTPHandler, "do_open", for_urllib)
    if find_spec("requests"):
        monkeypatch.setattr("requests.adapters.HTTPAdapter.send", for_requests)
    if find_spec("httpx"):
        monkeypatch.setattr("httpx.HTTPTransport.handle_request", for_httpx)
        monkeypatch.setattr("httpx.AsyncHTTPTransport.handle_async_request", for_async_httpx)


def call_tool(target: str, arguments: Any, replies: list[Reply]) -> Any:
    """Call a tool with its arguments. A function that does not take those is taken to read the service's reply."""
    function = pkgutil.resolve_name(target)
    if not isinstance(arguments, dict):
        return finished(function(arguments))
    try:
        inspect.signature(function).bind(**arguments)
    except TypeError:
        if replies:
            return call_with(target, replies[-1]["body"], as_text=False)
    return finished(function(**arguments))


def call_with(target: str, text: str, *, as_text: bool) -> Any:
    """Call a function of one value: with text or with its JSON value, as its annotation or else `as_text` says."""
    function = pkgutil.resolve_name(target)
    first = next(iter(inspect.signature(function).parameters.values()), None)
    if first and first.annotation not in (first.empty, Any, "Any"):
        as_text = first.annotation in (str, "str", str | None, "str | None")
    return finished(function(text if as_text else decoded(text)))


def finished(result: Any) -> Any:
    if inspect.iscoroutine(result):
        return asyncio.run(result)
    return list(result) if inspect.isgenerator(result) else result


def decoded(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def repeats(result: Any, error: str | None, bad_output: str | None) -> bool:
    """Whether a call that raised nothing has still given what the log shows: that output, or that error."""
    if bad_output is not None and result in (bad_output, decoded(bad_output)):
        return True
    fields = result if isinstance(result, dict) else getattr(result, "__dict__", {"error": result})
    said = fields.get("error") or (fields.get("success") is False and fields.get("message"))
    return bool(error and isinstance(said, str) and error.split(": ", 1)[-1] in said)
