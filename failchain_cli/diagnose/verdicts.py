"""The verdict on one chain."""

from failchain_cli.chains.chain import Chain
from failchain_cli.chains.facts import Facts
from failchain_cli.core.verdict import Finding, Gap, Root, Verdict
from failchain_cli.core.vocabulary import FAILURES, PHASE_OF_STAGE
from failchain_cli.diagnose.classify import Cause
from failchain_cli.diagnose.decide import Decision, decide
from failchain_cli.diagnose.findings import evidence, filled_in, finding_for, finding_from
from failchain_cli.diagnose.matching import match_on
from failchain_cli.diagnose.template import cluster_id, template_of
from failchain_cli.rulebook.rule import Rulebook


def diagnose(chain: Chain, rulebook: Rulebook) -> Verdict:
    return verdict_of(decide(chain, rulebook), rulebook)


def verdict_of(decision: Decision, rulebook: Rulebook) -> Verdict:
    chain, claim = decision.chain, decision.final
    verdict = Verdict(chain.trace_id, claim.outcome)
    if claim.outcome == "ok":
        return verdict
    verdict.failed_positions = sorted(step.position for step in chain.steps if step.failed)
    if (cause := claim.cause) is None:
        verdict.root = _root(next(step for step in chain.steps if step.status in ("started", "cancelled")))
        verdict.findings = _other_findings(decision, None)
        return verdict

    finding, root = finding_for(cause, "root"), _where_it_entered(cause)
    if all(shown.position != root.position for shown in finding.evidence):
        is_decision = root is not cause.step
        says, quote = ("wrote this", root.written) if is_decision else ("failed first", root.message)
        finding.evidence.insert(0, evidence(root, says, quote))
    verdict.findings = [finding, *_other_findings(decision, finding.rule)]
    verdict.category, verdict.owner, verdict.recovery = cause.category, cause.owner, cause.recovery
    verdict.rule, verdict.title = finding.rule, finding.title
    verdict.confidence, verdict.advice = finding.confidence, finding.advice
    verdict.root, verdict.phase = _root(root), PHASE_OF_STAGE.get(root.stage or "")

    told_by = cause.match.blamed if cause.match and cause.match.rule.one_step else claim.fault and claim.fault.origin
    if told_by and (message := told_by.message):
        verdict.message = message
        verdict.template = template_of(message, told_by.name, str(told_by.meta.get("model", "")))
    if claim.outcome in FAILURES:
        by_message = cause.match is None or cause.match.rule.one_step
        verdict.cluster = cluster_id(
            finding.rule, cause.category, cause.owner, verdict.template if by_message else None
        )
        verdict.reported = _reported(chain)
        verdict.needs_human = cause.recovery == "stop" or bool(chain.by_stage["human_review"])
    verdict.gaps = _gaps(claim.fault.call if claim.fault else cause.step, cause, rulebook)
    return verdict


def _where_it_entered(cause: Cause) -> Facts:
    """The model's mistake enters the run when the model writes it, whichever step then trips over it."""
    decision = cause.step.decision
    return decision if cause.owner == "model" and decision and not decision.failed else cause.step


def _root(step: Facts) -> Root:
    return Root(step.step_id, step.position, step.stage, step.name, step.step.file, step.step.line)


def _other_findings(decision: Decision, root_rule: str | None) -> list[Finding]:
    """What the agent made of the fault, then the faults that it got past. Each rule speaks once."""
    final = decision.final
    findings: dict[str | None, Finding | None] = {root_rule: None}
    for match in decision.settled:
        if match.rule.role == "sign" and final.fault and match.blamed in final.fault.steps:
            findings[match.rule.id] = finding_from(match, "aggravator")
    for match in decision.matches:
        if match.rule.role == "aggravator" and match.rule.id not in findings:
            findings[match.rule.id] = finding_from(match, "aggravator")
    others = [(claim.cause, claim.outcome == "recovered") for claim in decision.claims if not claim.fault]
    others += [
        (fault.cause, not fault.unresolved or not _is_after(fault.cause, final.cause)) for fault in decision.faults
    ]
    for cause, overcome in others:
        if cause is None or cause is final.cause or (cause.match is None and not overcome):
            continue
        if cause.match is None or cause.match.rule.id not in findings:
            finding = finding_for(cause, "overcome" if overcome or final.outcome == "recovered" else "aggravator")
            findings.setdefault(finding.rule, finding)
    return sorted(filter(None, findings.values()), key=lambda finding: finding.role == "overcome")


def _is_after(cause: Cause, root: Cause | None) -> bool:
    return root is not None and cause.step.order > root.step.order


def _reported(chain: Chain) -> str | None:
    """The last error in the run, which is the one that its team saw."""
    messages = (step.message for step in reversed(chain.steps) if step.failed and step.step.error)
    return next(filter(None, messages), None)


def _gaps(step: Facts, cause: Cause, rulebook: Rulebook) -> list[Gap]:
    step.category = cause.category
    return [
        Gap(rule.id, rule.title, filled_in(rule.advice, match_on(rule, step)))
        for rule in rulebook.by_role["gap"]
        if rule.links[0].fits(step, {})
    ]
