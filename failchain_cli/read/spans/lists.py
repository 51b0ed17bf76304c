"""Lists that span attributes cannot hold, and that conventions therefore flatten into numbered keys."""

import re
from functools import lru_cache
from typing import Any

from failchain_cli.read.reader import Record
from failchain_cli.read.spans import conventions

_NAMES = (
    *conventions.LISTED_REQUEST,
    *conventions.LISTED_REPLY,
    *conventions.LISTED_TOOLS,
    *conventions.LISTED_DOCUMENTS,
)
_LISTED_KEY = re.compile(rf"({'|'.join(map(re.escape, _NAMES))})\.(\d+\..+)")
# OpenInference names the type of each member after its index. Without that, its messages read like OpenAI's.
_MEMBER_TYPE = re.compile(r"(?<=\d\.)(?:message|message_content|tool_call|tool|document)\.")


def listed_attributes(attributes: Record) -> dict[str, list[Any]]:
    """Each flattened list under its name, put together again."""
    trees: dict[str, Any] = {}
    for key, value in attributes.items():
        if path := _path(key):
            branch = trees
            for segment in path[:-1]:
                if type(inner := branch.get(segment)) is not _Branch:
                    inner = branch[segment] = _Branch()
                branch = inner
            branch[path[-1]] = value
    return {name: tree.assembled() for name, tree in trees.items()}


class _Branch(dict[Any, Any]):
    """A map or list in the making, as opposed to an attribute whose value is a map."""

    def assembled(self) -> Any:
        values = {key: value.assembled() if type(value) is _Branch else value for key, value in self.items()}
        if all(type(key) is int for key in values):
            return [values[index] for index in sorted(values)]
        return {str(key): value for key, value in values.items()}


@lru_cache(maxsize=8192)
def _path(key: str) -> tuple[Any, ...]:
    listed = _LISTED_KEY.fullmatch(key)
    if listed is None:
        return ()
    segments = _MEMBER_TYPE.sub("", listed[2]).split(".")
    return (listed[1], *(int(segment) if segment.isdecimal() else segment for segment in segments))
