"""The scale and the labels of the trend chart."""

from dataclasses import dataclass
from datetime import timedelta
from math import ceil

from failchain_cli.render.words import plural
from failchain_cli.reports.console import Console

_ROUND_RATES = (0.002, 0.01, 0.02, 0.04, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0)  # their halves are round too
_MOST_TICKS = 5
_DAY = timedelta(days=1)
_UNITS = {"day": _DAY, "hour": timedelta(hours=1), "minute": timedelta(minutes=1)}


@dataclass(frozen=True)
class Bar:
    label: str
    tick: str  # under the axis, for a few of the bars
    chains: int
    failures: int
    rate: float


@dataclass(frozen=True)
class Chart:
    each: str  # the time that one bar covers
    top_rate: float
    most_chains: int
    bars: list[Bar]


def chart_of(report: Console) -> Chart:
    slices, length = report.over_time, report.slice_length
    label = "%Y-%m-%d" if length >= _DAY else "%Y-%m-%d %H:%M"
    tick = _tick_format(length * len(slices))
    # A label is wider than a narrow bar, so the last few bars get none: it would be cut off.
    ticked = range(0, len(slices) - len(slices) // 7, ceil(len(slices) / _MOST_TICKS))
    bars = [
        Bar(
            f"{part.start:{label}}",
            f"{part.start:{tick}}" if number in ticked else "",
            part.chains,
            part.failures,
            part.failures / part.chains if part.chains else 0.0,
        )
        for number, part in enumerate(slices)
    ]
    top_rate = next(rate for rate in _ROUND_RATES if rate >= max(bar.rate for bar in bars))
    return Chart(_spelled(length), top_rate, max(1, *(bar.chains for bar in bars)), bars)


def _tick_format(span: timedelta) -> str:
    if span > 300 * _DAY:
        return "%b %Y"
    if span > _MOST_TICKS * _DAY:
        return "%d %b"
    return "%a %H:%M" if span > _DAY else "%H:%M"


def _spelled(length: timedelta) -> str:
    unit = next(unit for unit, size in _UNITS.items() if length >= size)
    return plural(length // _UNITS[unit], unit).removeprefix("1 ")
