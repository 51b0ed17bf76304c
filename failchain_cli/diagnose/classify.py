"""Which steps failed, and what kind of error each one has."""

from copy import copy
from dataclasses import dataclass
from functools import cache

from failchain_cli.chains.chain import Chain
from failchain_cli.chains.facts import Facts
from failchain_cli.core.vocabulary import UNCLASSIFIED, Owner, Recovery
from failchain_cli.diagnose.matching import Match, candidates, match_on
from failchain_cli.rulebook.conditions import tests_in
from failchain_cli.rulebook.rule import Rule, Rulebook

# A rule that reads only these gives the same answer for the same error, so the answer is remembered.
_ERROR_FIELDS = frozenset({"stage", "place", "failed", "error", "error_code", "http_status"})
_REMEMBERED = 20_000


@dataclass(frozen=True)
class Cause:
    """An explanation, with the step that it blames. `match` is None when no rule knows the error."""

    step: Facts
    match: Match | None
    category: str
    owner: Owner
    recovery: Recovery | None

    @property
    def tells_little(self) -> bool:
        """Whether it only says that the run ended badly, so that an earlier fault would explain it better."""
        return self.match is None or self.match.rule.role == "ending" or self.category == UNCLASSIFIED

    @property
    def priority(self) -> int:
        return self.match.rule.priority if self.match else 0


def cause_of(match: Match | None, step: Facts, rulebook: Rulebook) -> Cause:
    """Fill in what a rule leaves to its category, and to the place where the blamed step ran."""
    rule = match.rule if match else None
    category = (rule and rule.category) or UNCLASSIFIED
    defaults = rulebook.categories[category]
    recovery = (rule and rule.recovery) or defaults.recovery
    if (retryable := step.meta.get("retryable")) is not None:
        recovery = "retry" if retryable else "fix" if recovery == "retry" else recovery
    return Cause(step, match, category, (rule and rule.owner) or defaults.owners[step.place], recovery)


def settle_failures(chain: Chain, rulebook: Rulebook) -> list[Match]:
    """Let `sign` rules find errors that were returned as results, and `benign` rules clear errors that are no fault."""
    settled = []
    for rule in rulebook.by_role["sign"]:
        for step in candidates(rule.links[0], chain, []):
            if not step.failed:
                step.mark_failed(step.output or "")
                settled.append(match_on(rule, step))
    failed = [step for step in chain.steps if step.failed]
    for rule in rulebook.by_role["benign"]:
        for step in candidates(rule.links[0], chain, failed):
            if step.failed:
                step.mark_failed(None)
                step.status = "cancelled" if rule.outcome == "incomplete" else step.status
                settled.append(match_on(rule, step))
    return settled


def classify(step: Facts, rulebook: Rulebook) -> Cause:
    """Give a failed step its category: by the rule of highest priority, and between equals by the innermost error."""
    by_error, by_more = _split(rulebook)
    key = (step.stage, step.place, step.error, step.http_status, step.error_code)
    if key not in rulebook.classified:
        if len(rulebook.classified) > _REMEMBERED:
            rulebook.classified.clear()
        rulebook.classified[key] = _best(by_error, step)
    rule: Rule | None = rulebook.classified[key]
    if (other := _best(by_more, step)) and (rule is None or other.priority >= rule.priority):
        rule = other
    cause = cause_of(match_on(rule, step) if rule else None, step, rulebook)
    step.category, step.recovery = cause.category, cause.recovery
    return cause


@cache
def _split(rulebook: Rulebook) -> tuple[list[Rule], list[Rule]]:
    def reads_only_the_error(rule: Rule) -> bool:
        return all(test.field in _ERROR_FIELDS and not test.references for test in tests_in(rule.links[0].when))

    by_error = list(filter(reads_only_the_error, rulebook.classifiers))
    return by_error, [rule for rule in rulebook.classifiers if rule not in by_error]


def _best(rules: list[Rule], step: Facts) -> Rule | None:
    best: list[Rule] = []
    for rule in rules:
        if best and rule.priority < best[0].priority:
            break
        if rule.links[0].fits(step, {}):
            best.append(rule)
    if len(best) > 1:
        for layer in step.error_text.layers[:-1]:
            inner = copy(step)
            inner.mark_failed(layer)
            if rule_for_layer := next((rule for rule in best if rule.links[0].fits(inner, {})), None):
                return rule_for_layer
    return best[0] if best else None
