"""Many chains in full at once, each with its slow steps picked out."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import msgspec

from failchain_cli.chains.chain import Chain
from failchain_cli.core import limits
from failchain_cli.core.jsontext import dump, parse
from failchain_cli.core.step import Step
from failchain_cli.reports.chains import verdict_lines
from failchain_cli.reports.scope import Scope
from failchain_cli.reports.timeline import Snapshot, Timeline, timeline_of
from failchain_cli.store.database import Store

_SLOW_FROM_MS = 1000
_TIMES_THE_USUAL = 3
_FEWEST_TO_COMPARE = 20

_Usual = dict[tuple[str | None, str | None], float]  # the median duration, by stage and name


@dataclass(frozen=True)
class Run:
    timeline: Timeline
    slow: dict[int, float | None]  # by position: what such a step usually takes, where the store can tell


@dataclass(frozen=True)
class _Named(Scope):
    trace_ids: tuple[str, ...] = ()

    def where(self) -> tuple[str, dict[str, Any]]:
        return "trace_id IN (SELECT unnest(json_transform($ids, '[\"VARCHAR\"]')))", {"ids": dump(self.trace_ids)}


def runs_in_full(store: Store, trace_ids: list[str]) -> list[Run]:
    """The newest first. A chain that was too long to diagnose comes without steps."""
    rows = list(map(parse, verdict_lines(store, _Named(trace_ids=tuple(trace_ids)), newest_first=True)))
    records = _records(store, tuple(row["trace_id"] for row in rows if row["steps"] <= limits.STEPS_IN_A_CHAIN))
    timelines = [
        timeline_of(row, Chain(steps)) if (steps := records.get(row["trace_id"])) else Timeline(row, [], {})
        for row in rows
    ]
    usual = _usual_durations(store)
    return [Run(timeline, _slow_steps(timeline, usual)) for timeline in timelines]


def _records(store: Store, trace_ids: tuple[str, ...]) -> dict[str, list[Step]]:
    where, parameters = _Named(trace_ids=trace_ids).where()
    decode = msgspec.json.Decoder(Step).decode
    chains = defaultdict(list)
    for trace_id, text in store.rows(
        f"""SELECT trace_id, to_json(step) FROM (
                SELECT r.* REPLACE (epoch_us(ts) AS ts, coalesce(meta, '{{}}') AS meta), path AS file
                FROM records r JOIN sources ON source = id WHERE {where}) step""",
        parameters,
    ):
        chains[trace_id].append(decode(text))
    return chains


def _usual_durations(store: Store) -> _Usual:
    rows = store.rows(
        f"""SELECT stage, name, median(duration_ms) FROM records WHERE duration_ms > 0 AND status IS DISTINCT FROM 'error'
            GROUP BY stage, name HAVING count(*) >= {_FEWEST_TO_COMPARE}"""
    )
    return {(stage, name): median for stage, name, median in rows}


def _slow_steps(timeline: Timeline, usual: _Usual) -> dict[int, float | None]:
    """Slow against steps of its kind, or else against its run. A step that only holds others is never the slow one."""

    def is_slow(step: Snapshot) -> bool:
        median = usual.get((step.stage, step.name))
        threshold = median * _TIMES_THE_USUAL if median else (timeline.chain["duration_ms"] or 0) / 2
        return step.stage != "agent" and (step.duration_ms or 0) >= max(threshold, _SLOW_FROM_MS)

    return {step.position: usual.get((step.stage, step.name)) for step in timeline.steps if is_slow(step)}
