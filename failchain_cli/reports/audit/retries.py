"""What retries cost, what they won, and what each remedy could win at most."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby
from operator import attrgetter

from failchain_cli.chains.chain import Chain
from failchain_cli.chains.facts import Facts
from failchain_cli.diagnose.decide import decide
from failchain_cli.reports.audit.calls import CALL_STAGES, gather_calls
from failchain_cli.reports.scope import IS_FAILURE, Scope
from failchain_cli.rulebook.rule import Rulebook
from failchain_cli.store.database import Store
from failchain_cli.store.records import steps_in

# A failure goes to the first remedy that fits. No change of plan mends a setting or the agent's own code.
_REMEDIES = {
    "backoff": "recovery = 'retry'",
    "check_empty_results": "category = 'dependency.bad_data'",
    "reflection": "recovery = 'fix' AND owner NOT IN ('config', 'orchestrator')",
    "person": "true",
}


@dataclass
class Waste:
    """Retries of one call, unchanged, after an error that waiting does not cure."""

    name: str | None
    category: str
    example: str
    chains: int = 0
    attempts: int = 0
    duration_ms: float = 0  # with the pauses before them
    tokens: int = 0


@dataclass(frozen=True)
class Attempt:
    attempt: int
    calls: int
    succeeded: int


@dataclass(frozen=True)
class Rung:
    remedy: str
    chains: int
    cumulative: int


@dataclass(frozen=True)
class RetryAudit:
    retries: int
    futile_attempts: int
    futile_ms: float
    futile_tokens: int
    futile: list[Waste]
    by_attempt: list[Attempt]
    failures: int
    ladder: list[Rung]


def audit_retries(store: Store, scope: Scope, rulebook: Rulebook) -> RetryAudit:
    gather_calls(store, scope)
    store.execute(
        """CREATE OR REPLACE TEMP TABLE repeating AS
           SELECT DISTINCT trace_id FROM calls LEFT JOIN verdicts USING (trace_id) GROUP BY trace_id, stage, name
           HAVING (count(*) > 1 AND bool_or(len(failed_positions) > 0))
                  OR max(try_cast(meta->>'attempt' AS DOUBLE)) > 1"""
    )
    [(plain, succeeded)] = store.rows(
        """SELECT count(*), count(*) FILTER (NOT failed) FROM calls ANTI JOIN repeating USING (trace_id)
           WHERE NOT (stage = 'dependency_call' AND in_model_call)"""
    )
    calls, successes = Counter({1: plain}), Counter({1: succeeded})
    wastes: dict[tuple[str | None, str], Waste] = {}
    for trace_id, records in groupby(steps_in(store, "repeating"), attrgetter("trace_id")):
        futile: dict[tuple[str | None, str], list[Facts]] = defaultdict(list)
        for step, attempt in _attempts(decide(Chain(records), rulebook).chain):
            calls[attempt] += 1
            successes[attempt] += not step.failed
            if _is_futile(step):
                futile[step.name, step.category or ""].append(step)
        for key, steps in futile.items():
            _add(wastes.setdefault(key, Waste(*key, trace_id)), steps)
    ladder = _ladder(store, scope)
    return RetryAudit(
        retries=calls.total() - calls[1],
        futile_attempts=sum(waste.attempts for waste in wastes.values()),
        futile_ms=sum(waste.duration_ms for waste in wastes.values()),
        futile_tokens=sum(waste.tokens for waste in wastes.values()),
        futile=sorted(wastes.values(), key=lambda waste: -waste.attempts),
        by_attempt=[Attempt(number, count, successes[number]) for number, count in sorted(calls.items()) if count],
        failures=ladder[-1].cumulative,
        ladder=ladder,
    )


def _attempts(chain: Chain) -> Iterator[tuple[Facts, int]]:
    """Each call with its number: as logged, or else one more than the failed call that it repeats."""
    numbers: dict[Facts, int] = {}
    for step in chain.timeline:
        if step.stage not in CALL_STAGES or step.status not in (None, "ok", "error"):
            continue
        logged = step.meta.get("attempt")
        counted = numbers.get(step.previous_try, 1) + 1 if step.previous_try else 1
        numbers[step] = max(logged, 1) if type(logged) is int else counted
        # The request inside a model call, or inside a retried tool, is that same attempt.
        is_inner = step.parent and (step.parent.stage == "model_output" or numbers.get(step.parent, 1) > 1)
        if not (step.stage == "dependency_call" and is_inner):
            yield step, numbers[step]


def _is_futile(step: Facts) -> bool:
    before = step.previous_try
    return bool(before and step.failed and before.recovery in ("stop", "fix") and before.category == step.category)


def _add(waste: Waste, steps: list[Facts]) -> None:
    used = [step.meta.get(key) for step in steps for key in ("tokens_in", "tokens_out")]
    waste.chains += 1
    waste.attempts += len(steps)
    waste.duration_ms += sum((step.duration_ms or 0) + (step.waited_ms or 0) for step in steps)
    waste.tokens += sum(tokens for tokens in used if type(tokens) is int)


def _ladder(store: Store, scope: Scope) -> list[Rung]:
    where, parameters = scope.where()
    cases = " ".join(f"WHEN {fits} THEN '{remedy}'" for remedy, fits in _REMEDIES.items())
    query = f"SELECT CASE {cases} END, count(*) FROM chains WHERE {IS_FAILURE} AND {where} GROUP BY 1"
    counts = dict.fromkeys(_REMEDIES, 0) | dict(store.rows(query, parameters))
    return list(map(Rung, counts, counts.values(), accumulate(counts.values())))
