"""Checks one rule's YAML and compiles it. A mistake is refused with its file, line and the nearest valid word."""

import re
from collections.abc import Collection
from typing import Any, get_args

from failchain_cli.chains.calls import CALL_FAULTS
from failchain_cli.chains.facts import FIELDS, PLACES
from failchain_cli.core import vocabulary
from failchain_cli.core.errors import did_you_mean
from failchain_cli.core.patterns import compiled
from failchain_cli.core.step import Status
from failchain_cli.core.yaml_file import YamlMap
from failchain_cli.rulebook.conditions import (
    COMPARISONS,
    OPERATORS,
    Compiler,
    Condition,
    Group,
    Reference,
    Test,
    needs_failure,
    tests_in,
)
from failchain_cli.rulebook.rule import Example, Link, Role, Rule

REFERENCE = re.compile(r"\$([a-z_]\w*)\.((?:meta\.)?[a-z_]\w*)", re.ASCII)
DEFAULT_PRIORITY = 50
USER_PRIORITY = 100

_RULE_KEYS = (
    *("id", "title", "role", "category", "owner", "recovery", "outcome", "confidence", "priority", "symptom"),
    *("when", "says", "quote", "chain", "blame", "advice", "examples"),
)
_LINK_KEYS = ("as", "when", "says", "quote", "times", "same", "unless", "never")
_FIELDS = frozenset(FIELDS) | vocabulary.KNOWN_META
_JUDGED_FIELDS = ("category", "recovery", "repaired", "unresolved")
_CLOSED_FIELDS: dict[str, Collection[Any]] = {
    "category": (*vocabulary.CATEGORIES, *(f"{name}.*" for name in vocabulary.CATEGORY_CLASSES)),
    "recovery": vocabulary.RECOVERIES,
    "status": get_args(Status),
    "place": PLACES,
    "call_fault": CALL_FAULTS,
    "json_state": ("valid", "wrapped", "cut", "broken"),
}


def parse_rule(entry: YamlMap, compiler: Compiler, symptoms: Collection[str], *, built_in: bool) -> Rule:
    entry.allow_only(_RULE_KEYS)
    role = entry.word("role", get_args(Role), "root")
    if (entry.get("when") is None) == (entry.get("chain") is None):
        entry.refuse("chain", "a rule has either 'when' (one step) or 'chain' (several)")
    links = _links(entry, compiler)
    names = [link.name for link in links]
    one_step = entry.get("chain") is None
    if not one_step and role in ("sign", "benign", "gap"):
        entry.refuse("chain", f"a {role} rule is about one step: use 'when'")
    names_a_cause = role in ("root", "ending")
    if one_step and (names_a_cause or role in ("sign", "benign")):
        for test in tests_in(links[0].when):
            if test.field in _JUDGED_FIELDS:
                entry.refuse("when", f"'{test.field}' is known only after one-step rules have run: use 'chain'")
    return Rule(
        id=entry.take("id", str),
        title=entry.take("title", str),
        role=role,
        links=links,
        one_step=one_step,
        blame=entry.word("blame", names, names[0]),
        category=entry.word("category", vocabulary.CATEGORIES, ... if names_a_cause else None),
        owner=entry.word("owner", vocabulary.OWNERS, None),
        recovery=entry.word("recovery", vocabulary.RECOVERIES, None),
        outcome=entry.word("outcome", vocabulary.OUTCOMES[1:], None),
        confidence=entry.word("confidence", vocabulary.CONFIDENCES, "likely"),
        priority=entry.take("priority", int, DEFAULT_PRIORITY if built_in else USER_PRIORITY),
        advice=_text(entry, "advice", names) or "",
        symptom=entry.word("symptom", symptoms, None),
        examples=_examples(entry),
        source=entry.start,
        definition=entry,
    )


def _links(entry: YamlMap, compiler: Compiler) -> tuple[Link, ...]:
    if entry.get("when") is not None:
        return (_link(entry, "this", [], compiler),)
    links: list[Link] = []
    for link in entry.maps("chain") or entry.refuse("chain", "'chain' needs at least one link"):
        link.allow_only(_LINK_KEYS)
        name, earlier = link.take("as", str), [link.name for link in links]
        if name in earlier:
            link.refuse("as", f"the link name '{name}' is repeated")
        links.append(_link(link, name, earlier, compiler))
    return tuple(links)


def _link(entry: YamlMap, name: str, earlier: list[str], compiler: Compiler) -> Link:
    when = _condition(entry.take("when", YamlMap), [*earlier, name])
    unless, never = (
        _condition(entry.take(key, YamlMap), names) if key in entry else None
        for key, names in (("unless", earlier), ("never", [*earlier, name]))
    )
    relative = [part for part in when.parts if any(ref.link in earlier for t in tests_in(part) for ref in t.references)]
    own = Group("all", tuple(part for part in when.parts if part not in relative))
    tests = [part for part in own.parts if isinstance(part, Test)]
    stages = next((test.values for test in tests if (test.field, test.operator) == ("stage", "is")), None)
    if stages and not all(stage in vocabulary.STAGES for stage in stages):
        stages = None
    same = entry.get("same", [])
    return Link(
        name=name,
        when=when,
        own=own,
        says=_text(entry, "says", [*earlier, name]),
        quote=_field(entry, "quote", entry.take("quote", str)) if "quote" in entry else None,
        times=entry.take("times", int, 1),
        same=tuple(_field(entry, "same", field) for field in (same if isinstance(same, list) else [same])),
        unless=unless,
        never=never,
        fits=compiler.compile(own),
        follows=compiler.compile(Group("all", tuple(relative))) if relative else None,
        is_cancelled_by=compiler.compile(unless) if unless else None,
        is_undone_by=compiler.compile(never) if never else None,
        stages=stages,
        needs_failure=needs_failure(when),
    )


def _condition(entry: YamlMap, links: list[str]) -> Group:
    if not entry:
        entry.refuse(None, "an empty condition would match every step")
    parts: list[Condition] = []
    for key, value in entry.items():
        if key in ("any", "all"):
            inner = entry.maps(key) or entry.refuse(key, f"'{key}' needs a list of conditions")
            parts.append(Group(key, tuple(_condition(part, links) for part in inner)))
        elif key == "not":
            parts.append(Group("not", (_condition(entry.take(key, YamlMap), links),)))
        elif isinstance(value, YamlMap):
            value.allow_only(OPERATORS)
            operators = value or entry.refuse(key, f"'{key}' needs a value")
            parts += [_test(value, how, _field(entry, key, key), how, links) for how in operators]
        else:
            parts.append(_test(entry, key, _field(entry, key, key), "is", links))
    return Group("all", tuple(parts))


def _test(entry: YamlMap, key: str, field: str, how: str, links: list[str]) -> Test:
    given = entry[key] if isinstance(entry[key], list) else [entry[key]]
    if not given or not all(isinstance(value, str | int | float) and value != "" for value in given):
        entry.refuse(key, f"'{key}' needs a value or a list of values; quote text that holds ': ' or '#'")
    values = tuple(
        _reference(entry, key, found, links)
        if how != "matches" and (found := REFERENCE.fullmatch(str(value)))
        else value
        for value in given
    )
    for value in values:
        if problem := _problem_with(field, how, value):
            entry.refuse(key, problem)
    return Test(field, how, values)


def _problem_with(field: str, how: str, value: Any) -> str | None:
    if how in ("empty", "logged"):
        return None if isinstance(value, bool) else f"'{how}' takes true or false"
    if isinstance(value, Reference):
        return None
    if how in COMPARISONS and isinstance(value, str):
        return f"'{how}' takes a number or a $link.field"
    if how == "matches":
        try:
            compiled(str(value))
        except ValueError as error:
            return f"not a valid pattern: {error} (patterns are RE2, which has no look-arounds or back-references)"
    if how in ("is", "not"):
        if field in _CLOSED_FIELDS and value not in _CLOSED_FIELDS[field]:
            return f"unknown {field} '{value}'; {did_you_mean(value, _CLOSED_FIELDS[field])}"
        if field == "stage" and value not in vocabulary.STAGES:
            own = f"for a stage of your own, write stage: {{matches: ^{value}$}}"
            return f"unknown stage '{value}'; {did_you_mean(value, vocabulary.STAGES)} ({own})"
    return None


def _field(entry: YamlMap, key: str, field: Any) -> str:
    if not isinstance(field, str) or (field not in _FIELDS and not field.startswith("meta.")):
        entry.refuse(key, f"unknown field '{field}'; {did_you_mean(field, _FIELDS)} (your own keys are meta.NAME)")
    return field


def _reference(entry: YamlMap, key: str, found: re.Match[str], links: list[str]) -> Reference:
    if found[1] != "this" and found[1] not in links:
        entry.refuse(key, f"'${found[1]}' is not a link known here; {did_you_mean(found[1], {'this', *links})}")
    return Reference(found[1], _field(entry, key, found[2]))


def _text(entry: YamlMap, key: str, links: list[str]) -> str | None:
    text: str | None = entry.take(key, str, None)
    for found in REFERENCE.finditer(text or ""):
        _reference(entry, key, found, links)
    return text and " ".join(text.split())


def _examples(entry: YamlMap) -> tuple[Example, ...]:
    if (examples := entry.take("examples", YamlMap, None)) is None:
        return ()
    examples.allow_only(("fires", "quiet"))
    return tuple(
        Example(name, kind == "fires", list(named.maps(name) or named.refuse(name, "an example lists its steps")))
        for kind in examples
        for named in [examples.take(kind, YamlMap)]
        for name in named
    )
