"""What the runs of a cluster have in common that other runs do not."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from math import ceil

from failchain_cli.reports.chance import Rate, chance_of_excess
from failchain_cli.reports.window import Window
from failchain_cli.store.database import Store

ALL_FAILURES = "*"  # stands where a cluster's id does

_LEVEL = 0.01  # the odds that chance puts anything at all in one report
_FEWEST_RUNS = 3
_LEAST_EXCESS = 0.15  # of the cluster's share over that of the other runs
_LEAST_ODDS_RATIO = 3
# A run's largest context grows with its length, so a cluster of long runs has some excess whatever its cause.
_LEAST_RATIO_OF_CONTEXTS = 3
_SHORTEST_WINDOW_FOR_HOURS = timedelta(hours=6)

_CONTEXT = "context_tokens"
_VALUE_OF = {
    "model": "models",
    "tool": "tools",
    **{label: label for label in ("prompt_template", "release", "task_type", "agent")},
    "hour": "CASE WHEN NOT approximate THEN hour(began) END",
    _CONTEXT: "floor(log2(CASE WHEN context_tokens > 0 THEN greatest(context_tokens / 1000, 1) END))::INTEGER",
}


@dataclass(frozen=True)
class StandsOut:
    field: str
    value: str
    share: float  # in the cluster
    baseline: float  # in all chains of the window


@dataclass
class _Tally:
    """One field in one set of runs."""

    runs: int = 0
    logged: int = 0  # runs that have a value
    values: Counter[str] = field(default_factory=Counter)

    def add(self, values: list[str], runs: int) -> None:
        self.runs += runs
        self.logged += runs if values else 0
        for value in values:
            self.values[value] += runs


def what_stands_out(store: Store, window: Window) -> dict[str, list[StandsOut]]:
    """From `runs`: by cluster, and for all failures together. The most striking comes first."""
    names = [name for name in _VALUE_OF if name != "hour" or window.length >= _SHORTEST_WINDOW_FOR_HOURS]
    everyone = {name: _Tally() for name in names}
    groups: dict[tuple[str, str], _Tally] = defaultdict(_Tally)
    for name in names:
        query = f"SELECT cluster, {_VALUE_OF[name]}, count(*) FROM runs WHERE period = 0 GROUP BY ALL"
        for cluster, logged, runs in store.rows(query):
            values = _values(name, logged)
            everyone[name].add(values, runs)
            for group in (cluster, ALL_FAILURES) if cluster else ():
                groups[group, name].add(values, runs)

    testable = {name: sum(runs >= _FEWEST_RUNS for runs in everyone[name].values.values()) for name in names}
    comparisons = sum(testable[name] for (_, name), tally in groups.items() if tally.logged >= _FEWEST_RUNS)
    found: dict[str, list[StandsOut]] = defaultdict(list)
    for (group, name), tally in groups.items():
        excesses = list(_excesses(name, tally, everyone[name], _LEVEL / max(comparisons, 1)))
        if name == _CONTEXT and excesses:  # its sizes hold one another, so keep the largest of those that tell most
            excesses = [max(reversed(excesses), key=lambda entry: entry.share - entry.baseline)]
        found[group] += excesses
    return {group: sorted(entries, key=_most_striking) for group, entries in found.items()}


def _values(name: str, logged: list[str] | str | int | None) -> list[str]:
    if isinstance(logged, int) and name == _CONTEXT:
        # Only "at least": a run that fails early has a small context because it failed.
        return ["any", *(f"{2**power}k or more" for power in range(1, logged + 1))]
    if isinstance(logged, int):
        return [f"{logged:02d}:00"]
    return logged if isinstance(logged, list) else [logged] if logged else []


def _excesses(name: str, group: _Tally, everyone: _Tally, level: float) -> Iterator[StandsOut]:
    """Runs without the field are left out: that a tool's failures called some tool is no discovery."""
    others = everyone.logged - group.logged
    if group.logged < _FEWEST_RUNS or not others:
        return
    # Runs that call twice as many tools as the rest are expected to call each of them twice as often.
    breadth, usual_breadth = group.values.total() / group.logged, (everyone.values - group.values).total() / others
    allowance = max(breadth / usual_breadth, 1) if name != _CONTEXT else 1
    for value, runs in group.values.items():
        inside = Rate(runs, group.logged)
        outside = Rate(min(ceil((everyone.values[value] - runs) * allowance), others), others)
        entry = StandsOut(name, value, runs / group.runs, everyone.values[value] / everyone.runs)
        if (
            runs >= _FEWEST_RUNS
            and entry.share > max(entry.baseline, _LEAST_EXCESS)
            and inside.share - outside.share >= _LEAST_EXCESS
            and inside.share * (1 - outside.share) >= _LEAST_ODDS_RATIO * outside.share * (1 - inside.share)
            and (name != _CONTEXT or inside.share >= _LEAST_RATIO_OF_CONTEXTS * outside.share)
            and chance_of_excess(inside, outside) <= level
        ):
            yield entry


def _most_striking(entry: StandsOut) -> tuple[float, str, str]:
    return entry.baseline - entry.share, entry.field, entry.value
