"""Groups failed steps into faults, and works out which faults the run got past."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass

from failchain_cli.chains.chain import Chain
from failchain_cli.chains.facts import Facts
from failchain_cli.core.vocabulary import PHASE_OF_STAGE
from failchain_cli.diagnose.classify import Cause, cause_of, classify
from failchain_cli.diagnose.matching import REACH
from failchain_cli.rulebook.conditions import quotes
from failchain_cli.rulebook.rule import Rulebook

_TOOL_STAGES = ("tool_execute", "retrieval")
_WORK_STAGES = frozenset({*_TOOL_STAGES, "model_output", "dependency_call"})


@dataclass(eq=False)
class Fault:
    """One thing that went wrong: the step where it arose, then the steps that only passed it on."""

    steps: list[Facts]
    cause: Cause
    repaired: bool = False
    unresolved: bool = True

    @property
    def origin(self) -> Facts:
        return self.steps[0]

    @property
    def call(self) -> Facts:
        """The step that the agent would have to repeat: the tool or model call, not the request inside it."""
        calls = (step for step in self.steps if step.stage != "dependency_call" and step.stage in _WORK_STAGES)
        return next(calls, self.origin)

    @property
    def ended_the_run(self) -> bool:
        last = self.steps[-1]
        is_outermost = last.parent is None and bool(last.children) and last is last.chain.steps[-1]
        return is_outermost or (last.stage == "final_output" and not _answered_after(last))


def _answered_after(step: Facts) -> bool:
    return step.chain.answer is not None and step.chain.answer.order > step.order


def find_faults(chain: Chain, rulebook: Rulebook) -> list[Fault]:
    faults: list[Fault] = []
    last_work: Facts | None = None
    for step in chain.steps:
        if step.failed:
            cause = classify(step, rulebook)
            if wrapped := _wrapped_by(step, cause, faults[-REACH:], last_work):
                wrapped.steps.append(step)
                if _says_more(cause, wrapped.cause):
                    wrapped.cause = _moved_to(cause, wrapped.origin, rulebook)
            else:
                faults.append(Fault([step], cause))
        elif step.stage in _WORK_STAGES and _succeeded(step):
            last_work = step
    if faults:
        _follow_up(chain, faults)
    return faults


def _succeeded(step: Facts) -> bool:
    return not step.failed and step.status in (None, "ok")


def _wrapped_by(step: Facts, cause: Cause, faults: list[Fault], last_work: Facts | None) -> Fault | None:
    """The earlier fault that this failed step only passes on."""
    if step.children:
        faults = [fault for fault in faults if step.encloses(fault.steps[-1])]
    elif step.stage not in ("final_output", "agent") and step.stage in PHASE_OF_STAGE:
        return None
    for fault in reversed(faults):
        if step.error and fault.origin.error and quotes(step.error, fault.origin.error):
            return fault
    if not faults or (last_work and last_work.order > faults[-1].steps[-1].order):
        return None
    latest = faults[-1].cause
    is_a_second_report = step.stage is None and latest.match is None  # a logger's line about the same failure
    if step.children or is_a_second_report or cause.tells_little or cause.category == latest.category:
        return faults[-1]
    return None


def _says_more(outer: Cause, inner: Cause) -> bool:
    """Whether a wrapper knows the same error better, as an SDK that read the body of a bare 429 does."""
    if outer.match is None:
        return False
    if inner.tells_little:
        return (inner.match is None and outer.match.rule.role != "ending") or not outer.tells_little
    same_status = not set(outer.step.http_status or ()).isdisjoint(inner.step.http_status or ())
    same_class = outer.category.partition(".")[0] == inner.category.partition(".")[0]
    return outer.priority > inner.priority and not outer.tells_little and (same_status or same_class)


def _moved_to(cause: Cause, origin: Facts, rulebook: Rulebook) -> Cause:
    moved = cause_of(cause.match, origin, rulebook)
    origin.category, origin.recovery = moved.category, moved.recovery
    return moved


def _follow_up(chain: Chain, faults: list[Fault]) -> None:
    """Mark each fault that a later success repaired or worked around."""
    successes: dict[object, list[Facts]] = defaultdict(list)
    for step in chain.steps:
        if _succeeded(step):
            stage = "tool" if step.stage in _TOOL_STAGES else step.stage
            successes[stage].append(step)
            successes[stage, step.name].append(step)

    def later(kind: object, call: Facts) -> list[Facts]:
        start = bisect_right(successes[kind], call.order, key=lambda step: step.order)
        return successes[kind][start : start + REACH]

    for fault in faults:
        call = fault.call
        # Another call of the same round is no answer to this one: the model had not yet seen it fail.
        moved_on = any(step.round > call.round or not call.round for step in later("tool", call))
        if call.stage in _TOOL_STAGES or call.stage == "tool_dispatch":
            fault.repaired = any(_redoes(step, call) for step in later(("tool", call.name), call))
        elif call.stage == "model_output":
            fault.repaired = bool(later(call.stage, call))
        elif call.stage == "dependency_call" and call.parent and call.parent.stage in _WORK_STAGES:
            fault.repaired = _succeeded(call.parent)
        elif call.stage is None and call.name is None:
            # Of a logger's bare lines, "request finished" follows a failure as readily as a success.
            fault.repaired = call.meta.get("handled") is True or any(step.says_success for step in later(None, call))
        else:
            fault.repaired = call.stage != "agent" and bool(later((call.stage, call.name), call))
        fault.repaired |= moved_on and (fault.cause.owner == "model" or call.place in ("parser", "agent"))
        fault.unresolved = not fault.repaired and not moved_on
        for step in fault.steps:
            step.repaired, step.unresolved = fault.repaired, fault.unresolved


def _redoes(step: Facts, call: Facts) -> bool:
    is_another_call = step.round == call.round > 0 and step.same_input != call.same_input
    return not is_another_call or "attempt" in step.meta
