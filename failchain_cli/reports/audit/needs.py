"""Reads from a rule's conditions what it needs to have been logged.

It errs on one side only: a rule said to lack something cannot fire, and whatever is in doubt counts as logged.
"""

from collections.abc import Collection

from failchain_cli.chains.facts import FIELDS
from failchain_cli.rulebook.conditions import Condition, Test
from failchain_cli.rulebook.rule import Rule

Logged = dict[str | None, set[str]]  # the fields that the records of each stage have

_ON_THE_STEP = ("name", "duration_ms", "input", "output")

# A derived field is known only where one of these was logged. The first is the one to ask for.
_DERIVED_FROM = {
    **dict.fromkeys(("reply_keys", "null_keys"), ("response_body", "output")),
    **dict.fromkeys(("output_bytes", "share_of_results"), ("output", "output_bytes")),
    **dict.fromkeys(("result_flags", "unsupported"), ("output",)),
    **dict.fromkeys(("call_fault", "call_problem"), ("tools", "schema", "tool_calls", "input")),
    "fits_schema": ("tools", "schema"),
    "was_offered": ("tools",),
    "dropped_call": ("tool_calls",),
    "written": ("output", "tool_calls"),
    "json_state": ("output", "input", "tool_calls"),
    "same_input": ("input", "input_digest"),
    "copies_in_flight": ("message_id", "input", "input_digest"),
    "hit_output_limit": ("finish_reason", "max_tokens"),
    "share_of_timeout": ("timeout_ms",),
    "retries_so_far": ("attempt",),
    "retry_after_ms": ("retry_after_ms", "headers"),
    "waited_ms": ("ts",),
}


def lacks_for(rule: Rule, logged: Logged) -> list[str]:
    """The stages and fields without which the rule cannot fire; none when it can."""
    lacks: set[str] = set()
    for link in rule.links:
        # An amendment, or the closing half of a step, may hold fields without saying its stage.
        stages = [stage for stage in link.stages or () if stage in logged]
        lacks |= _lacks(link.when, logged, [*stages, None] if stages else logged)
    return sorted(lacks)


def _lacks(condition: Condition, logged: Logged, stages: Collection[str | None]) -> set[str]:
    if isinstance(condition, Test):
        return _lacks_for_test(condition, logged, stages)
    parts = [_lacks(part, logged, stages) for part in condition.parts]
    if condition.kind == "any":
        return min(parts, key=len)
    return set().union(*parts) if condition.kind == "all" else set()


def _lacks_for_test(test: Test, logged: Logged, stages: Collection[str | None]) -> set[str]:
    if (test.operator, test.values) == ("logged", (False,)):
        return set()
    if (test.field, test.operator) == ("stage", "is") and not test.references:
        return set() if any(stage in logged for stage in test.values) else {f"stage {test.values[0]}"}
    lacks = _lacks_for_field(test.field, logged, stages)
    if len(test.references) == len(test.values):
        lacks |= min((_lacks_for_field(reference.field, logged, logged) for reference in test.references), key=len)
    return lacks


def _lacks_for_field(field: str, logged: Logged, stages: Collection[str | None]) -> set[str]:
    anywhere = set().union(*logged.values())
    if field == "reply":
        is_known = "response_body" in anywhere or "output" in logged.get("dependency_call", ())
        return set() if is_known else {"response_body"}
    if field in _DERIVED_FROM:
        return {_DERIVED_FROM[field][0]} if anywhere.isdisjoint(_DERIVED_FROM[field]) else set()
    if field in FIELDS and field not in _ON_THE_STEP:
        return set()
    key = field.removeprefix("meta.").partition(".")[0]
    if any(key in logged.get(stage, ()) for stage in stages):
        return set()
    return {f"{key} on {next(iter(stages))}" if key in anywhere else key}
