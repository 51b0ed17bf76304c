"""Why a rule fired on a chain, or which condition stopped it."""

from collections.abc import Iterator
from dataclasses import dataclass

from failchain_cli.chains.chain import Chain
from failchain_cli.chains.facts import Facts
from failchain_cli.core.jsontext import as_text
from failchain_cli.core.verdict import Verdict
from failchain_cli.diagnose.decide import decide
from failchain_cli.diagnose.matching import candidates, extend
from failchain_cli.diagnose.verdicts import verdict_of
from failchain_cli.rulebook.conditions import Bound, Compiler, Condition, Group, getter, tests_in
from failchain_cli.rulebook.rule import Link, Rule, Rulebook

_LONGEST_CONDITION = 300
_ROLES = {"root": "explains the root", "aggravator": "made it worse", "overcome": "explains a fault that was overcome"}


@dataclass(frozen=True)
class Explanation:
    rule: str
    title: str
    fired: bool
    because: str
    positions: list[int]  # of the steps that it matched, or of the nearest miss


def explain(chain: Chain, rulebook: Rulebook, asked: Rule | None) -> tuple[Verdict, list[Explanation]]:
    """Every rule that fired, or else just the one that was asked about."""
    decision = decide(chain, rulebook)
    verdict = verdict_of(decision, rulebook)
    fired: dict[str, tuple[str, list[int]]] = {}
    for match in decision.settled:
        what = "marked it as failed" if match.rule.role == "sign" else "cleared its error"
        fired.setdefault(match.rule.id, (what, []))[1].append(match.blamed.position)
    for finding in verdict.findings:
        fired.setdefault(finding.rule, (_ROLES[finding.role], [shown.position for shown in finding.evidence]))
    fired |= {gap.rule: ("names a gap in the log", []) for gap in verdict.gaps}
    if asked and asked.id not in fired:
        return verdict, [_miss(asked, chain, verdict)]
    rules = [asked] if asked else [rulebook.rules[name] for name in fired if name in rulebook.rules]
    return verdict, [Explanation(rule.id, rule.title, True, *fired[rule.id]) for rule in rules]


def _miss(rule: Rule, chain: Chain, verdict: Verdict) -> Explanation:
    failed = [step for step in chain.steps if step.failed]
    pools = [candidates(link, chain, failed) for link in rule.links]
    matched: dict[str, list[Facts]] = {}
    for count, link in enumerate(rule.links, 1):
        if (further := next(extend(rule.links[:count], pools, chain, {}, -1), None)) is None:
            because, nearest = _stopped(link, matched, chain)
            prefix = "" if rule.one_step else f"link '{link.name}': "
            return Explanation(rule.id, rule.title, False, prefix + because, [step.position for step in nearest])
        matched = further
    other = f"{verdict.rule} explains the run instead" if verdict.rule else "it has no bearing on this run's outcome"
    positions = [steps[0].position for steps in matched.values()]
    return Explanation(rule.id, rule.title, False, f"its conditions hold, but {other}", positions)


def _stopped(link: Link, matched: dict[str, list[Facts]], chain: Chain) -> tuple[str, list[Facts]]:
    bound = {name: steps[0] for name, steps in matched.items()}
    later = chain.steps[max((step.order + 1 for step in bound.values()), default=0) :]
    if not later:
        return "no step finished after the link before it", []
    compiler = Compiler()
    parts = [(part, compiler.compile(part)) for part in _parts(link.when)]

    def unmet(step: Facts) -> list[Condition]:
        return [part for part, holds in parts if not holds(step, bound)]

    def distance(step: Facts) -> tuple[bool, bool, int]:
        return link.needs_failure and not step.failed, bool(link.stages and step.stage not in link.stages), len(unmet(step))

    nearest = min(later, key=distance)
    if missing := unmet(nearest):
        wanted = str(missing[0])
        wanted = wanted if len(wanted) <= _LONGEST_CONDITION else wanted[:_LONGEST_CONDITION] + "…"
        return f"wants {wanted}; but {'; '.join(_values(missing[0], nearest, bound))}", [nearest]
    if link.times > 1:
        same = f" with the same {', '.join(link.same)}" if link.same else ""
        fitting = [step for step in later if not unmet(step)]
        return f"wants {link.times} such steps{same}, and there are fewer", fitting[:10]
    cancels = [f"{key} {condition}" for key, condition in (("unless", link.unless), ("never", link.never)) if condition]
    return f"another step cancels it: {' or '.join(cancels)}"[:_LONGEST_CONDITION], [nearest]


def _parts(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if isinstance(condition, Group) and condition.kind == "all" else (condition,)


def _values(condition: Condition, step: Facts, bound: Bound) -> Iterator[str]:
    """The values that the condition looked at."""
    looked_at = {}
    for test in tests_in(condition):
        looked_at[test.field] = getter(test.field)(step)
        looked_at |= {str(ref): getter(ref.field)(bound.get(ref.link, step)) for ref in test.references}
    for name, value in looked_at.items():
        yield f"{name} is {'not logged' if value is None else ' '.join((as_text(value) or 'empty')[:160].split())}"
