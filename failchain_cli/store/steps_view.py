"""Records as steps, in SQL. This follows chains/assemble.py, and a test holds the two to the same answers."""

_FILE_ORDER = "file, source, line, part"
_FILLED_IN = ("parent_id", "duration_ms", "stage", "name", "input", "output", "error")
_IS_OWN_TOOL_STEP = "form <> 'echo' AND stage IN ('tool_execute', 'retrieval', 'final_output', 'handoff')"

# In most chains each record is a step already. Only the others pay for the sorting below.
_IS_PLAIN = """
    bool_and(form = 'step' AND status IS DISTINCT FROM 'started')
    AND count(DISTINCT step_id) = count(*) AND count(ts) IN (0, count(*))
"""


def _records_of_chains(having: str) -> str:
    return f"""
        SELECT records.*, path AS file FROM records JOIN sources ON source = id
        SEMI JOIN (SELECT trace_id FROM records GROUP BY trace_id HAVING {having}) USING (trace_id)
    """


# Ids such as s1, s2, s3 settle equal times better than file order, which may be shuffled.
_PLAIN = rf"""
    SELECT *, row_number() OVER (
        PARTITION BY trace_id
        ORDER BY ts, if(ts IS NULL, 0, try_cast(regexp_extract(step_id, '^\D{{0,8}}(\d{{1,9}})$', 1) AS INTEGER)),
                 {_FILE_ORDER}
    ) AS position
    FROM ({_records_of_chains(_IS_PLAIN)})
"""

_ASSEMBLED = f"""
    WITH placed AS (
        -- A record without a time stays behind the one before it in the file.
        SELECT *, coalesce(last_value(ts IGNORE NULLS) OVER in_file, '-infinity') AS placed_at,
               row_number() OVER in_file AS in_file, if(form = 'echo', NULL, step_id) AS joins_on
        FROM ({_records_of_chains(f"NOT ({_IS_PLAIN})")})
        WINDOW in_file AS (PARTITION BY trace_id ORDER BY {_FILE_ORDER})
    ), compared AS (
        SELECT *, row_number() OVER one_id AS turn,
               lag(CASE WHEN form <> 'amendment' THEN if(status = 'started', status, form) END IGNORE NULLS)
                   OVER one_id AS follows
        FROM placed
        WINDOW one_id AS (
            PARTITION BY trace_id, joins_on ORDER BY placed_at, status IS DISTINCT FROM 'started', in_file
        )
    ), numbered AS (
        -- Records that share an id and this number are one step.
        SELECT *, greatest(1, count_if(joins_on IS NULL OR NOT coalesce(
                   form = 'amendment' OR follows = 'started' OR (form = 'span' AND follows = 'span'), false
               )) OVER (PARTITION BY trace_id, joins_on ORDER BY turn)) AS nth
        FROM compared
    ), joined AS (
        SELECT * REPLACE (
            {", ".join(f"last_value({name} IGNORE NULLS) OVER one_step AS {name}" for name in _FILLED_IN)},
            first_value(ts IGNORE NULLS) OVER one_step AS ts,
            coalesce(first_value(ts IGNORE NULLS) OVER one_step, placed_at) AS placed_at,
            min(in_file) OVER one_step AS in_file,
            coalesce(last_value(if(form = 'amendment', status, NULL) IGNORE NULLS) OVER one_step,
                     first_value(if(status = 'error', status, NULL) IGNORE NULLS) OVER one_step, status) AS status,
            list_reduce(list(coalesce(meta, '{{}}')) OVER one_step, lambda old, new: json_merge_patch(old, new)) AS meta
        )
        FROM numbered
        WINDOW one_step AS (
            PARTITION BY trace_id, joins_on, nth ORDER BY form = 'amendment', turn
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
        )
        QUALIFY row_number() OVER (
            PARTITION BY trace_id, joins_on, nth
            ORDER BY numbered.form = 'amendment', numbered.status IS NOT DISTINCT FROM 'started', turn
        ) = 1
    ), in_rounds AS (
        SELECT *, meta->>'call_id' AS call_id,
               count_if(stage = 'model_output' AND status IS DISTINCT FROM 'error')
                   OVER (PARTITION BY trace_id ORDER BY placed_at, in_file) AS round,
               list(DISTINCT name) FILTER ({_IS_OWN_TOOL_STEP}) OVER one_chain AS own_names,
               list(DISTINCT meta->>'call_id') FILTER ({_IS_OWN_TOOL_STEP}) OVER one_chain AS own_calls
        FROM joined WINDOW one_chain AS (PARTITION BY trace_id)
    ), without_echoes AS (
        -- A quoted result counts once, and only if its tool has no step of its own.
        FROM in_rounds
        WHERE form <> 'echo' OR own_names IS NULL
              OR NOT coalesce(list_contains(own_names, name) OR list_contains(own_calls, call_id) IS TRUE, true)
        QUALIFY form <> 'echo' OR row_number() OVER (
            PARTITION BY trace_id, form, round, call_id, name, if(form = 'echo', hash(output, error), 0)
            ORDER BY placed_at, in_file
        ) = 1
    ), positioned AS (
        SELECT *, row_number() OVER (PARTITION BY trace_id ORDER BY placed_at, in_file) AS position FROM without_echoes
    ), identified AS (
        SELECT *, coalesce(step_id, position::VARCHAR) AS id,
               row_number() OVER (PARTITION BY trace_id, id, form = 'echo' ORDER BY position) AS uses
        FROM positioned
    )
    SELECT * REPLACE (if(uses = 1 OR form = 'echo', id, id || '#' || uses) AS step_id) FROM identified
"""

_COLUMNS = """
    trace_id, position, step_id, parent_id, stage, name, ts, duration_ms, status,
    input AS input_value, output AS output_value, error, coalesce(meta, '{}') AS meta, form = 'echo' AS derived,
    file, line
"""

STEPS = f"SELECT {_COLUMNS} FROM ({_PLAIN}) UNION ALL SELECT {_COLUMNS} FROM ({_ASSEMBLED})"
