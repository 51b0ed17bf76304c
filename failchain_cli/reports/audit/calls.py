"""The calls to models, tools and services, one row each."""

from failchain_cli.reports.scope import Scope
from failchain_cli.store.database import Store
from failchain_cli.store.steps_view import STEPS

CALL_STAGES = ("model_output", "tool_execute", "retrieval", "dependency_call")


def gather_calls(store: Store, scope: Scope) -> None:
    """Fill the temporary table `calls` with those that ended, well or badly."""
    where, parameters = scope.where()
    store.execute(
        f"""CREATE OR REPLACE TEMP TABLE calls AS
            WITH logged AS MATERIALIZED (
                SELECT trace_id, step_id, parent_id, stage, name, status, duration_ms, error, meta FROM ({STEPS})
                WHERE stage IN {CALL_STAGES} AND trace_id IN (SELECT trace_id FROM chains WHERE {where})
            )
            SELECT call.trace_id, stage, duration_ms, error, meta,
                   nullif({_time("timeout_ms")}, 0) AS timeout_ms, {_time("queue_ms")} AS queue_ms,
                   if(stage = 'model_output', coalesce(meta->>'model', name), name) AS name,
                   coalesce(status = 'error' OR try_cast(meta->>'http_status' AS DOUBLE) >= 400, false) AS failed,
                   around.step_id IS NOT NULL AS in_model_call
            FROM logged call
            LEFT JOIN (SELECT trace_id, step_id FROM logged WHERE stage = 'model_output') around
                ON call.trace_id = around.trace_id AND parent_id = around.step_id
            -- A framework and the SDK under it may each log one model call.
            WHERE coalesce(status, 'ok') IN ('ok', 'error') AND NOT (stage = 'model_output' AND in_model_call)""",
        parameters,
    )


def _time(key: str) -> str:
    """Loggers write -1 or infinity for "no limit"."""
    value = f"try_cast(meta->>'{key}' AS DOUBLE)"
    return f"CASE WHEN {value} >= 0 AND isfinite({value}) THEN {value} END"
