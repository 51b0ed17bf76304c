"""Tries each condition once for a kind of step, rather than once for each step.

Most of what rules ask is the same for thousands of steps: the stage, whether it failed, which error patterns occur.
The first step of a kind settles those tests for all of them. What is left of a condition is tried on each step.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from failchain_cli.chains.facts import FIELDS, NEEDS_META, Facts
from failchain_cli.rulebook.conditions import Compiler, Condition, Group, Predicate, Test, meta_path, tests_in
from failchain_cli.rulebook.rule import Link, Rule

_KINDS_REMEMBERED = 10_000


@dataclass(frozen=True, eq=False)
class Kind:
    """The links that a step of this kind may fit, each with what it must still satisfy."""

    fits: Mapping[Link, Predicate]
    rules: Sequence[Rule]  # that have such a link, in the rulebook's order


class Sieve:
    def __init__(self, rules: Sequence[Rule], fields: Sequence[str], compiler: Compiler) -> None:
        """Steps are of one kind when they agree in these fields, in their error's patterns and in their meta keys."""
        self._rules, self._fields, self._compiler = rules, fields, compiler
        self._values_of = attrgetter(*fields)
        asked = {test.field for rule in rules for link in rule.links for test in tests_in(link.own)}
        self._meta_keys = frozenset(key for field in asked for key in _meta_behind(field))
        self._kinds: dict[object, Kind] = {}

    def kind_of(self, step: Facts) -> Kind:
        patterns = self._compiler.patterns_in(step.error or "") if step.failed else None
        key = (self._values_of(step), patterns, self._meta_keys.intersection(step.meta))
        if (kind := self._kinds.get(key)) is None:
            if len(self._kinds) >= _KINDS_REMEMBERED:
                self._kinds.clear()
            kind = self._kinds[key] = self._kind_like(step)
        return kind

    def _kind_like(self, step: Facts) -> Kind:
        left = {link: self._left_of(link.own, step) for rule in self._rules for link in rule.links}
        fits = {
            link: self._compiler.compile(Group("all", ()) if rest is True else rest)
            for link, rest in left.items()
            if rest is not False
        }
        return Kind(fits, [rule for rule in self._rules if any(link in fits for link in rule.links)])

    def _left_of(self, condition: Condition, step: Facts) -> Condition | bool:
        """The condition without the tests that the step's kind settles."""
        if isinstance(condition, Test):
            return self._compiler.compile(condition)(step, {}) if self._is_settled(condition, step) else condition
        decisive, negated = condition.kind == "any", condition.kind == "not"
        parts = []
        for part in condition.parts:
            left = self._left_of(part, step)
            if left is decisive:
                return decisive is not negated
            if not isinstance(left, bool):
                parts.append(left)
        return Group(condition.kind, tuple(parts)) if parts else decisive is negated

    def _is_settled(self, test: Test, step: Facts) -> bool:
        if keys := _meta_behind(test.field):
            return step.meta.keys().isdisjoint(keys)
        if test.field == "error" and not step.failed:
            return True
        return test.searches_the_error or (test.field in self._fields and not test.references)


def _meta_behind(field: str) -> Sequence[str]:
    return NEEDS_META.get(field, ()) if field in FIELDS else meta_path(field)[:1]
