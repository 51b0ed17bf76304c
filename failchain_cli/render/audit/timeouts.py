"""The screen of `audit timeouts`."""

from failchain_cli.render import words
from failchain_cli.render.screen import Column, Heading, Next, Paragraph, Row, Screen, Styled, Table
from failchain_cli.reports.audit.timeouts import PERCENTILES, Latency, Target, TimeoutAudit, WhatIf

_KINDS = {"model_output": "model", "dependency_call": "service"}
_LEGEND = (
    "≥ marks a lower bound: a call that was cut off could have needed any time. "
    "A range rests on its logged queue time, plus the time that other calls took once out of the queue."
)


def timeouts_screen(report: TimeoutAudit, top: int) -> Screen:
    if not report.targets:
        return [Paragraph("No model or tool call has a logged duration."), Next(["failchain audit coverage"])]
    calls, cut_off = sum(t.calls for t in report.targets), sum(t.cut_off for t in report.targets)
    shown, hidden = report.targets[:top], len(report.targets[top:])
    columns = [
        Column(shrinks_to=14),
        *(Column(title, right=True) for title in ("calls", "cut off", "timeout")),
        *(Column(f"p{rank}", right=True, needs_width=100 if rank == 90 else 0) for rank in PERCENTILES),
    ]
    return [
        Heading(f"{cut_off:,} of {words.plural(calls, 'call')} timed out ({words.percent(cut_off / calls, 1)})"),
        Table(columns, list(map(_latencies, shown))),
        Heading("Calls that would have finished at other timeouts"),
        _what_ifs(shown),
        Paragraph(Styled(_LEGEND * bool(cut_off) + f" {hidden:,} more are not shown; see --top." * bool(hidden), "dim")),
        Next(["failchain list --category timeout" if cut_off else "failchain audit retries"]),
    ]


def _name(target: Target) -> str:
    return f"{_KINDS.get(target.stage, 'tool')} {target.name or '(no name)'}"


def _latencies(target: Target) -> Row:
    cut_off = Styled(f"{target.cut_off:,}", "red" if target.cut_off else "dim")
    timeout = _time(target.timeout_ms) if target.timeout_ms else Styled("?", "dim")
    return Row([_name(target), f"{target.calls:,}", cut_off, timeout, *map(_latency, target.latency.values())])


def _latency(latency: Latency) -> str:
    return "≥" * latency.is_lower_bound + _time(latency.ms)


def _time(ms: float) -> str:
    return f"{ms / 1000:.3g} s" if 1000 <= ms < 1_000_000 else words.duration(ms)


def _what_ifs(targets: list[Target]) -> Table:
    rows = [Row([_name(target), " · ".join(map(_what_if, target.would_finish))]) for target in targets]
    return Table((Column(shrinks_to=20), Column(shrinks_to=30, wraps=True)), rows)


def _what_if(case: WhatIf) -> str:
    least = words.percent(case.at_least)
    if case.at_most is None:
        return f"{_time(case.timeout_ms)}: ≥{least}"
    return f"{_time(case.timeout_ms)}: {' to '.join(dict.fromkeys([least, words.percent(case.at_most)]))}"
