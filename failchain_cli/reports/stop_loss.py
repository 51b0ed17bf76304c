"""Work that should be paused: a task type that keeps failing for good, and a batch that fails too often."""

from dataclasses import dataclass
from datetime import datetime

from failchain_cli.reports.scope import IS_FAILURE, Scope
from failchain_cli.reports.window import Window
from failchain_cli.store.database import Store


@dataclass(frozen=True)
class Streak:
    task_type: str
    in_a_row: int
    first: datetime
    last: datetime
    ongoing: bool  # no later run of this task type has broken it
    example: str


@dataclass(frozen=True)
class Batch:
    batch_id: str
    chains: int
    failures: int
    failure_rate: float
    example: str


@dataclass(frozen=True)
class StopLoss:
    streaks: list[Streak]
    batches: list[Batch]


def stop_loss(store: Store, scope: Scope, window: Window, streak_above: int, batch_above: float) -> StopLoss:
    """A streak or a batch that reaches into the window counts whole, however early it began."""
    where, parameters = scope.during(None, window.until).where()
    parameters["start"] = window.since
    streaks = store.rows(
        f"""WITH typed AS (
                SELECT task_type, began, trace_id, coalesce({IS_FAILURE} AND recovery = 'stop', false) AS stuck
                FROM chains WHERE {where} AND task_type IS NOT NULL
            ), numbered AS (
                SELECT *, row_number() OVER (PARTITION BY task_type ORDER BY began DESC, trace_id DESC) AS from_the_end
                FROM typed
            ), broken_up AS (
                -- The runs of one streak have the same number of other runs after them.
                SELECT *, from_the_end - row_number() OVER (PARTITION BY task_type ORDER BY from_the_end) AS breaks
                FROM numbered WHERE stuck
            ), stretches AS (
                SELECT task_type, count(*) AS in_a_row, min(began), max(began) AS last, breaks = 0 AS ongoing,
                       arg_min(trace_id, from_the_end)
                FROM broken_up GROUP BY task_type, breaks
            )
            FROM stretches WHERE in_a_row > $most AND last >= $start
            QUALIFY row_number() OVER (PARTITION BY task_type ORDER BY ongoing DESC, in_a_row DESC, last DESC) = 1
            ORDER BY ongoing DESC, in_a_row DESC, task_type""",
        parameters | {"most": streak_above},
    )
    batches = store.rows(
        f"""SELECT batch_id, count(*), count(*) FILTER ({IS_FAILURE}) AS failures, failures / count(*) AS rate,
                   arg_max(trace_id, (began, trace_id)) FILTER ({IS_FAILURE})
            FROM chains WHERE {where} AND batch_id IS NOT NULL
            GROUP BY batch_id HAVING rate > $most AND max(began) >= $start ORDER BY failures DESC, batch_id""",
        parameters | {"most": batch_above},
    )
    return StopLoss([Streak(*row) for row in streaks], [Batch(*row) for row in batches])
