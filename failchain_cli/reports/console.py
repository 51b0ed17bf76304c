"""What the console shows: exact counts over every chain, and some of those chains in full."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from failchain_cli.core.errors import FailchainError
from failchain_cli.core.times import just_after, now
from failchain_cli.core.vocabulary import OUTCOMES
from failchain_cli.reports.blame import model_share
from failchain_cli.reports.clusters import Cluster, clusters_in
from failchain_cli.reports.console_runs import Run, runs_in_full
from failchain_cli.reports.scope import Scope
from failchain_cli.reports.stands_out import what_stands_out
from failchain_cli.reports.weekly import Weekly, weekly
from failchain_cli.reports.window import Slice, Window, counts_over_time, gather_runs, traffic, whole_days, window_of
from failchain_cli.store.database import Store

_MOST_SLICES = 48
_SLICE_MINUTES = (1, 5, 15, 60, 180, 360)


@dataclass(frozen=True)
class Console:
    first: datetime
    last: datetime
    chains: int  # as in `weekly`, filters on the verdict choose among the failures and leave this alone
    outcomes: dict[str, int]  # of the chains that pass every filter
    owners: dict[str, int]  # of the failures, the largest first
    model_share: float | None
    slice_length: timedelta
    over_time: list[Slice]
    clusters: list[Cluster]
    last_week: Weekly | None  # None without runs in both that week and the one before
    runs: list[Run]  # the newest first

    @property
    def selected(self) -> int:
        return sum(self.outcomes.values())

    @property
    def failures(self) -> int:
        return sum(self.owners.values())


def console(store: Store, scope: Scope, most_runs: int) -> Console:
    where, parameters = traffic(scope).where()
    [(chains, first, last)] = store.rows(
        f"SELECT count(*), min(began), max(began) FROM chains WHERE {where}", parameters
    )
    first, last = first or now(), last or now()
    try:
        last_week = _last_week(store, scope, last)
        window = _window_around(first, last)
        gather_runs(store, scope, window)
    except OverflowError:
        raise FailchainError(
            f"the runs span {first:%Y} to {last:%Y}, which no chart can show; narrow them with --since and --until"
        ) from None
    outcomes = dict(store.rows("SELECT outcome, count(*) FROM runs WHERE selected GROUP BY outcome"))
    owners = dict(
        store.rows("SELECT owner, count(*) FROM runs WHERE cluster IS NOT NULL GROUP BY owner ORDER BY 2 DESC, owner")
    )
    return Console(
        first=first,
        last=last,
        chains=chains,
        outcomes=dict.fromkeys(OUTCOMES, 0) | outcomes,
        owners=owners,
        model_share=model_share(owners),
        slice_length=window.length / window.slices,
        over_time=counts_over_time(store, window),
        clusters=clusters_in(store, window, what_stands_out(store, window)),
        last_week=last_week,
        runs=runs_in_full(store, _spread(store, min(most_runs, chains))),
    )


def _last_week(store: Store, scope: Scope, last: datetime) -> Weekly | None:
    review = weekly(store, scope, window_of(None, scope.until or just_after(last)))
    return review if review.chains and review.previous.chains else None


def _window_around(first: datetime, last: datetime) -> Window:
    """In the shortest slices that start at round times and are not too many."""
    for length in (timedelta(minutes=minutes) for minutes in _SLICE_MINUTES):
        since = first - (first - datetime.min) % length
        if (slices := (last - since) // length + 1) <= _MOST_SLICES:
            return Window(since, since + length * slices, slices)
    return whole_days(first, last, _MOST_SLICES)


def _spread(store: Store, most: int) -> list[str]:
    """The newest of each cluster in turn, the largest first, and then of each outcome that is no failure."""
    rows = store.rows(
        f"""SELECT trace_id FROM (
                SELECT trace_id, cluster, coalesce(cluster, outcome) AS kind, count(*) OVER (PARTITION BY kind) AS size,
                       row_number() OVER (PARTITION BY kind ORDER BY began DESC, trace_id DESC) AS turn
                FROM runs WHERE selected
            ) ORDER BY turn, cluster IS NULL, size DESC, kind LIMIT {most:d}"""
    )
    return [trace_id for (trace_id,) in rows]
