"""The screen of `audit timeouts`."""

from failchain_cli.render import words
from failchain_cli.render.screen import Column, Heading, Next, Paragraph, Row, Screen, Styled, Table
from failchain_cli.reports.audit.timeouts import PERCENTILES, Latency, Target, TimeoutAudit, WhatIf

_KINDS = {"model_output": "model", "dependency_call": "service"}
_LEGEND = (
    "A call that was cut off could have needed any time, hence ≥ and the ranges. Where its queue time was logged, "
    "it is taken to need that, plus what other calls took once out of the queue."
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
        Paragraph(Styled(_LEGEND if cut_off else "", "dim")),
        Paragraph(Styled(f"{hidden:,} more are not shown; --top shows more." if hidden else "", "dim")),
        Next(["failchain list --category timeout" if cut_off else "failchain audit retries"]),
    ]


def _name(target: Target) -> str:
    return f"{_KINDS.get(target.stage, 'tool')} {target.name or '(no name)'}"


def _latencies(target: Target) -> Row:
    cut_off = Styled(f"{target.cut_off:,}", "red" if target.cut_off else "dim")
    timeout = _limit(target.timeout_ms) if target.timeout_ms else Styled("?", "dim")
    return Row([_name(target), f"{target.calls:,}", cut_off, timeout, *map(_latency, target.latency.values())])


def _latency(latency: Latency) -> str:
    least = _time(latency.at_least_ms)
    return f"≥{least}" if latency.at_most_ms is None else _range(least, _time(latency.at_most_ms))


def _range(least: str, most: str) -> str:
    """With the unit once, where the two share it."""
    if least == most:
        return least
    unit = most.lstrip("<>0123456789.")
    return f"{least.removesuffix(unit)}-{most}"


def _time(ms: float) -> str:
    return f"{round(ms / 1000, 1):g} s" if 1000 <= ms < 1_000_000 else words.duration(ms)


def _what_ifs(targets: list[Target]) -> Table:
    rows = []
    for target in targets:
        limits = (Styled(_limit(case.timeout_ms), "dim") for case in target.would_finish)
        rows.append(Row([_name(target), Styled("within", "dim"), *limits]))
        rows.append(Row(["", "finish", *map(_what_if, target.would_finish)]))
    return Table((Column(shrinks_to=14), Column(), *(Column(right=True) for _ in targets[0].would_finish)), rows)


def _limit(ms: float) -> str:
    """Not rounded, since it is a setting."""
    return f"{ms / 1000:g} s" if ms >= 1000 else f"{ms:g} ms"


def _what_if(case: WhatIf) -> str:
    least = words.percent(case.at_least)
    if case.at_most is None:
        return f"≥{least}" if case.at_least else "?"
    return _range(least, words.percent(case.at_most))
