"""The screens of `show`: a chain with its verdict, and one step whole."""

import json
from collections.abc import Iterator
from typing import Any

from failchain_cli.core.jsontext import as_text, is_json, parse
from failchain_cli.render import words
from failchain_cli.render.screen import Heading, Labelled, Line, Next, Screen, Styled, Verbatim
from failchain_cli.render.timeline import FAILED_MARK, ROOT_MARK, step_labels, timeline_table
from failchain_cli.reports.timeline import Snapshot, Timeline

LabelledRow = tuple[Line, Line] | tuple[Line, Line, str]

_RECOVERIES = {
    "retry": "the same call will probably work later",
    "fix": "change something before trying again",
    "stop": "nothing works until a person acts",
}
_SERVICE_DETAILS = (
    *("http_status", "error_code", "response_body", "headers"),
    *("timeout_ms", "connect_ms", "first_byte_ms", "queue_ms", "retry_after_ms"),
)


def show_screen(report: Timeline, *, fold: bool = True) -> Screen:
    chain, labels = report.chain, step_labels(report.steps)
    root = chain["root"] and chain["root"]["position"]
    cited = {root} | {shown["position"] for finding in chain["findings"] for shown in finding["evidence"]}
    trace_id = chain["trace_id"]
    commands = [words.command("show", trace_id, "--step", labels[root or report.steps[-1].position])]
    commands += [words.command("repro", trace_id)] * (chain["outcome"] in ("failed", "suspect"))
    return [
        _heading(chain),
        Labelled(list(_verdict(chain))),
        timeline_table(report.steps, root, cited, fold=fold),
        Labelled([*_evidence(report, labels, root), *_notes(report, labels)]),
        Next(commands),
    ]


def _heading(chain: dict[str, Any]) -> Heading:
    began = f"{'about ' * chain['approximate']}{chain['began'][:19].replace('T', ' ')} UTC"
    aside = " · ".join(
        filter(None, [began, words.duration(chain["duration_ms"] or None), words.plural(chain["steps"], "step")])
    )
    who = chain["agent"] or chain["task_type"] or ""
    return Heading([f"{chain['trace_id']}  ", words.outcome(chain["outcome"], loud=True), f"  {who}"], aside)


def _verdict(chain: dict[str, Any]) -> Iterator[LabelledRow]:
    if chain["reported"]:
        yield "reported", chain["reported"]
    if not chain["rule"]:
        unfinished = "nothing failed, but the run was cancelled, paused, or has a step that never ended"
        yield "verdict", unfinished if chain["outcome"] == "incomplete" else "no fault found"
        return
    yield "cause", [Styled(chain["title"], "bold"), f" ({chain['category']}, {chain['confidence']})"]
    recovery = f" · {chain['recovery']}: {_RECOVERIES[chain['recovery']]}" if chain["recovery"] else ""
    yield "owner", [Styled(chain["owner"], "bold"), recovery * (chain["outcome"] != "recovered")]


def _evidence(report: Timeline, labels: dict[int, str], root: int | None) -> Iterator[LabelledRow]:
    for finding in report.chain["findings"]:
        if finding["role"] == "root":
            for shown in finding["evidence"]:
                step = report.steps[shown["position"] - 1]
                mark = ROOT_MARK if step.position == root else FAILED_MARK if step.failed else " "
                yield [mark, f" step {labels[step.position]}"], _said(shown), words.place(shown["file"], shown["line"])
                if step.position == root and report.chain["category"] == "unclassified" and (raw := _service(step)):
                    yield "raw", raw
        else:
            shown = finding["evidence"][-1]
            text: Line = [Styled(finding["title"], "bold"), f": step {labels[shown['position']]} ", *_said(shown)]
            label = "also" if finding["role"] == "aggravator" else "got past"
            yield label, text, words.place(shown["file"], shown["line"])


def _said(shown: dict[str, Any]) -> list[str | Styled]:
    return [shown["says"], *([": ", Styled(shown["quote"], "italic")] if shown["quote"] else [])]


def _service(step: Snapshot) -> str:
    return " · ".join(f"{key} {(as_text(step.meta[key]) or '')[:300]}" for key in _SERVICE_DETAILS if key in step.meta)


def _notes(report: Timeline, labels: dict[int, str]) -> Iterator[LabelledRow]:
    chain = report.chain
    for step in [step for step in report.steps if "candidates" in step.meta or "reason" in step.meta][:10]:
        yield "decision", f"step {labels[step.position]} {_decision(step.meta)}"
    if report.cleared and chain["rule"]:
        layers = [f"the {layer} ({_steps(found, labels)})" for layer, found in report.cleared.items()]
        yield "note", "no fault found in " + " or ".join(filter(None, [", ".join(layers[:-1]), layers[-1]]))
    if chain["inferred"]:
        yield (
            "note",
            "these records have no trace id and were grouped by user and time, so concurrent requests may be mixed",
        )
    for gap in chain["gaps"]:
        yield "log gap", f"{gap['title']}. {gap['advice']}"
    advice = [finding["advice"] for finding in chain["findings"] if finding["role"] != "overcome" and finding["advice"]]
    yield from (("help" if number == 0 else "", text) for number, text in enumerate(advice))


def _decision(meta: dict[str, Any]) -> str:
    candidates = meta.get("candidates")
    if isinstance(candidates, dict):
        candidates = ", ".join(f"{name} {score}" for name, score in list(candidates.items())[:10])
    parts = [candidates and f"weighed {as_text(candidates)}", meta.get("reason") and f"reason: {meta['reason']}"]
    return "; ".join(part[:400] for part in parts if part)


def _steps(positions: list[int], labels: dict[int, str]) -> str:
    if len(positions) > 3:
        return f"{len(positions):,} steps"
    return f"step{'s' * (len(positions) > 1)} {', '.join(labels[position] for position in positions)}"


def step_screen(report: Timeline, step: Snapshot) -> Screen:
    label = step_labels(report.steps)[step.position]
    facts = {
        "id": step.step_id + " (taken from a result that this span quotes)" * step.derived,
        "inside": step.parent_id,
        "began": step.ts and f"{step.ts.isoformat(' ', 'milliseconds')} UTC",
        "took": words.duration(step.duration_ms),
        "status": "error" if step.failed else step.status,
        "source": f"{step.file}:{step.line}",
    }
    meta = {key: as_text(value) or "" for key, value in step.meta.items()}
    long = {key: text for key, text in meta.items() if len(text) > 200 or "\n" in text or key == "response_body"}
    values = {"input": step.input, "output": step.output, "error": step.error, **long}
    return [
        Heading(f"{report.chain['trace_id']}  step {label}  {step.stage or ''}  {step.name or ''}"),
        Labelled([(key, text) for key, text in (*facts.items(), *meta.items()) if text and key not in long]),
        *(Verbatim(_readable(text), title) for title, text in values.items() if text is not None),
        Next([words.command("show", report.chain["trace_id"])]),
    ]


def _readable(text: str) -> str:
    """Long JSON is indented. Anything else stays exactly as it was logged, since its syntax may be the fault."""
    if 200 < len(text) < 1_000_000 and is_json(text):
        try:
            return json.dumps(parse(text), indent=2, ensure_ascii=False)
        except RecursionError:
            return text
    return text or "(empty)"
