"""A run's steps as rows of the page, cut down so that the page stays small enough to mail."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from failchain_cli.core.jsontext import as_text, is_json, parse
from failchain_cli.render.timeline import step_labels, summary
from failchain_cli.reports.console_runs import Run
from failchain_cli.reports.timeline import Snapshot, Timeline

MOST_STEPS = 200

_LIMITS = (8000, 4000, 2000, 1000, 500, 250)  # characters of one value
_CHARACTERS_ON_A_PAGE = 6_000_000
_LONGEST_FACT = 120
_MOST_META_KEYS = 60
_DEEPEST_INDENT = 6


@dataclass(frozen=True)
class StepRow:
    step: Snapshot
    label: str
    summary: str
    left_out_before: int
    indent: int
    start: float  # this and the width are percentages of the run
    width: float
    facts: dict[str, str]
    values: dict[str, str]


def snapshot_limit(runs: list[Run]) -> int:
    """The most characters of one value that the page can afford."""
    sizes = [len(text) for run in runs for step in _shown(run.timeline) for text in _texts(step)[1].values()]
    affordable = (limit for limit in _LIMITS if sum(min(size, limit) for size in sizes) <= _CHARACTERS_ON_A_PAGE)
    return next(affordable, _LIMITS[-1])


def rows_of(timeline: Timeline, limit: int) -> Iterator[StepRow]:
    if not timeline.steps:
        return
    labels, starts, end = step_labels(timeline.steps), [], 0.0
    for step in timeline.steps:
        starts.append(end if step.offset_ms is None else step.offset_ms)  # without times, steps lie end to end
        end = max(end, starts[-1] + (step.duration_ms or 0))
    scale, previous = 100 / end if end else 0, 0
    for step in _shown(timeline):
        facts, values = _texts(step)
        yield StepRow(
            step,
            labels[step.position],
            summary(step)[:200],
            step.position - previous - 1,
            min(step.depth, _DEEPEST_INDENT),
            round(min(starts[step.position - 1] * scale, 99), 1),
            round(max((step.duration_ms or 0) * scale, 1), 1),
            facts,
            {name: _cut(_indented(text, limit), limit) for name, text in values.items()},
        )
        previous = step.position


def _shown(timeline: Timeline) -> list[Snapshot]:
    """Of a long run: its start, its end, and whatever the verdict cites."""
    chain, half = timeline.chain, MOST_STEPS // 2
    cited = {shown["position"] for finding in chain["findings"] for shown in finding["evidence"]}
    cited |= {chain["root"]["position"]} if chain["root"] else set()
    return [step for step in timeline.steps if step.position in cited or not half < step.position <= len(timeline.steps) - half]


def _texts(step: Snapshot) -> tuple[dict[str, str], dict[str, str]]:
    """The short facts, and the values that need a block of their own."""
    entries = [(key[:_LONGEST_FACT], as_text(value) or "") for key, value in step.meta.items()]
    meta = {key: text for key, text in entries[:_MOST_META_KEYS] if not key.endswith("_digest")}
    facts = {key: text for key, text in meta.items() if len(text) <= _LONGEST_FACT and "\n" not in text}
    logged = {"error": step.error, "input": step.input, "output": step.output}
    values = {name: text for name, text in logged.items() if text is not None}
    values |= {f"meta.{key}": text for key, text in meta.items() if key not in facts}
    if rest := entries[_MOST_META_KEYS:]:
        values["more meta"] = "\n".join(f"{key}: {text}" for key, text in rest)
    return facts, values


def _indented(text: str, limit: int) -> str:
    """Long JSON, if it fits that way. All else stays as logged."""
    if not (_LONGEST_FACT < len(text) <= limit and is_json(text)):
        return text
    try:
        indented = json.dumps(parse(text), indent=2, ensure_ascii=False)
    except RecursionError:
        return text
    return indented if len(indented) <= min(limit, 2 * len(text)) else text


def _cut(text: str, limit: int) -> str:
    """The middle goes, since a traceback or a conversation says most at its end."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n[… {len(text) - limit:,} characters left out …]\n{text[-limit // 2 :]}"
