"""Weighs a chain's faults and rule matches, and decides its outcome and its root."""

from dataclasses import dataclass, field, replace

from failchain_cli.chains.chain import Chain
from failchain_cli.chains.facts import Facts
from failchain_cli.core.vocabulary import Outcome
from failchain_cli.diagnose.classify import Cause, cause_of, settle_failures
from failchain_cli.diagnose.faults import Fault, find_faults
from failchain_cli.diagnose.matching import Match, chain_matches
from failchain_cli.rulebook.parse_rule import USER_PRIORITY
from failchain_cli.rulebook.rule import Rulebook

_SEVERITY: dict[Outcome, int] = {"ok": 0, "recovered": 1, "incomplete": 2, "suspect": 3, "failed": 4}


@dataclass(frozen=True)
class Claim:
    """One reason to give the chain an outcome."""

    outcome: Outcome
    cause: Cause | None
    fault: Fault | None = None


@dataclass
class Decision:
    chain: Chain
    settled: list[Match]  # of sign and benign rules
    faults: list[Fault]
    matches: list[Match] = field(default_factory=list)  # of the rules that run after classification
    claims: list[Claim] = field(default_factory=list)
    final: Claim = Claim("ok", None)


def decide(chain: Chain, rulebook: Rulebook) -> Decision:
    decision = Decision(chain, settle_failures(chain, rulebook), find_faults(chain, rulebook))
    fault_of = {step: fault for fault in decision.faults for step in fault.steps}
    decision.matches = chain_matches(chain, rulebook)

    silent = _explain(decision.matches, fault_of, rulebook)
    decision.claims = [*_claims_of_faults(decision), *silent]
    if any(step.status in ("started", "cancelled") for step in chain.steps) and not chain.answer:
        decision.claims.append(Claim("incomplete", None))
    if decision.claims:
        # The gravest outcome stands. Between equals, the claim that says more; then the first.
        final = max(decision.claims, key=lambda c: (_SEVERITY[c.outcome], bool(c.cause and not c.cause.tells_little)))
        decision.final = _traced_back(final, decision.faults)
    return decision


def _explain(found: list[Match], fault_of: dict[Facts, Fault], rulebook: Rulebook) -> list[Claim]:
    """Give each fault the first match that involves it, and return the outcomes that matches claim themselves."""
    claims = []
    explained: set[Fault] = set()
    for match in found:
        rule = match.rule
        involved = [fault_of[step] for steps in match.steps.values() for step in steps if step in fault_of]
        if rule.role == "aggravator":
            if rule.outcome and involved:
                claims.append(Claim(rule.outcome, involved[0].cause, involved[0]))
            continue
        cause = cause_of(match, match.blamed, rulebook)
        for fault in involved:
            if fault not in explained and not _outranks(fault.cause, match):
                fault.cause = cause
                explained.add(fault)
        if rule.outcome or not involved:
            claims.append(Claim(rule.outcome or "suspect", cause, involved[0] if involved else None))
    return [replace(claim, cause=claim.fault.cause) if claim.fault else claim for claim in claims]


def _outranks(cause: Cause, match: Match) -> bool:
    """A rule that sees more of the chain beats a one-step rule, unless the user put that one above all others."""
    return cause.priority >= USER_PRIORITY > match.rule.priority


def _claims_of_faults(decision: Decision) -> list[Claim]:
    answer, faults = decision.chain.answer, decision.faults

    def was_fatal(fault: Fault) -> bool:
        if not fault.unresolved:
            return False
        if answer is None:
            return not (fault.call.is_aside and fault.call.chain.finished)
        return answer.order < fault.steps[-1].order and fault.call.stage not in ("dependency_call", "memory")

    fatal = [fault for fault in faults if fault.ended_the_run] or list(filter(was_fatal, faults))
    if fatal:
        return [Claim("failed", fatal[-1].cause, fatal[-1])]
    return [Claim("recovered", fault.cause, fault) for fault in faults[:1]]


def _traced_back(claim: Claim, faults: list[Fault]) -> Claim:
    """From how the run ended to where that began: past vague endings, then to the first of a run of retries."""
    if claim.cause is None:
        return claim
    fault = claim.fault
    end = fault.origin.order if fault else claim.cause.step.order
    earlier = [other for other in faults if other.origin.order < end and other.unresolved]
    is_ending = claim.cause.match is not None and claim.cause.match.rule.role == "ending"
    if is_ending or (claim.cause.tells_little and claim.cause.step.place == "agent"):
        telling = [other for other in earlier if not other.cause.tells_little]
        fault = (telling or earlier)[-1] if earlier else fault
    if fault is None:
        return claim
    for other in reversed(earlier):
        if other.origin.order >= fault.origin.order:
            continue
        is_same_call = other.call.name == fault.call.name or other.call.stage == fault.call.stage == "agent"
        if not is_same_call or other.cause.category != fault.cause.category:
            break
        if other.cause.match is None or fault.cause.match is None or other.cause.match.rule is fault.cause.match.rule:
            fault = other
    return Claim(claim.outcome, fault.cause, fault)
