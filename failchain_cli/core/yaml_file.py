"""YAML that remembers its lines, so that a mistake in it can be pointed at."""

from collections.abc import Collection
from typing import Any, NoReturn

import yaml

from failchain_cli.core.errors import FailchainError, did_you_mean


class YamlMap(dict[str, Any]):
    """A map from a YAML file, which can refuse one of its keys by file and line."""

    def __init__(self, file: str, line: int) -> None:
        super().__init__()
        self.start = f"{file}:{line}"
        self.places: dict[str, str] = {}

    def refuse(self, key: str | None, problem: str) -> NoReturn:
        raise FailchainError(f"{self.places.get(key or '', self.start)}: {problem}")

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self:
            if key not in keys:
                self.refuse(key, f"unknown key '{key}'; {did_you_mean(key, keys)}")

    def take(self, key: str, kind: type, default: Any = ...) -> Any:
        """The value at a key, which must be of this kind. Without a default it must be there."""
        if self.get(key) is None:
            return self.refuse(key, f"'{key}' is missing") if default is ... else default
        if not isinstance(self[key], kind):
            self.refuse(key, f"'{key}' must be {_KIND_NAMES[kind]}")
        return self[key]

    def word(self, key: str, valid: Collection[str], default: Any = ...) -> Any:
        """The value at a key, which must be one of these words."""
        word = self.take(key, str, default)
        if self.get(key) is not None and word not in valid:
            self.refuse(key, f"unknown {key} '{word}'; {did_you_mean(word, valid)}")
        return word

    def maps(self, key: str) -> list["YamlMap"]:
        """The maps listed at a key; none when it is absent."""
        entries: list[YamlMap] = self.take(key, list, [])
        if not all(isinstance(entry, YamlMap) for entry in entries):
            self.refuse(key, f"each entry of '{key}' must be a map of keys and values")
        return entries

    def overridden_by(self, other: "YamlMap") -> "YamlMap":
        merged = YamlMap("", 0)
        merged.update(self | other)
        merged.start, merged.places = other.start, self.places | other.places
        return merged


_KIND_NAMES = {str: "text", int: "a whole number", bool: "true or false", list: "a list", YamlMap: "a map"}


class _Loader(yaml.CSafeLoader):
    file = ""

    def construct_located_map(self, node: yaml.MappingNode) -> YamlMap:
        located = YamlMap(self.file, node.start_mark.line + 1)
        for key_node, value_node in node.value:
            key = str(key_node.value)  # as written: YAML would read the key `no` as false
            repeated = key in located
            located.places[key] = f"{self.file}:{key_node.start_mark.line + 1}"
            if repeated:
                located.refuse(key, f"the key '{key}' is repeated")
            located[key] = self.construct_object(value_node, deep=True)
        return located

    def construct_as_written(self, node: yaml.ScalarNode) -> str:
        return str(node.value)


_Loader.add_constructor("tag:yaml.org,2002:map", _Loader.construct_located_map)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", _Loader.construct_as_written)


def parse_yaml(text: str, file: str) -> Any:
    loader = _Loader(text)
    loader.file = file
    try:
        return loader.get_single_data()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise FailchainError(f"{file}:{line}: not valid YAML: {error.problem}") from None
    except yaml.YAMLError as error:
        raise FailchainError(f"{file}: not valid YAML: {error}") from None
