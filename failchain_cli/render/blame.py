"""The screen of `blame`."""

from failchain_cli.render import words
from failchain_cli.render.screen import Column, Heading, Line, Next, Paragraph, Row, Screen, Styled, Table
from failchain_cli.reports.blame import Blame, Cause

_COLUMNS = (
    Column("runs", right=True),
    Column("owner"),
    Column("root cause", shrinks_to=24, wraps=True),
    Column("example"),
)


def blame_screen(report: Blame, top: int) -> Screen:
    if not report.first or not report.last:
        return [Paragraph("No runs match."), Next(["failchain blame LOGS...", "failchain list"])]
    dates = dict.fromkeys(f"{moment:%Y-%m-%d}" for moment in (report.first, report.last))
    size = f"{words.plural(report.chains, 'run')} · {words.plural(report.steps, 'step')}"
    skipped = f" · {words.plural(report.skipped_lines, 'line')} skipped" if report.skipped_lines else ""
    screen: Screen = [Heading(size + skipped, f"{' to '.join(dates)} (UTC)"), Paragraph(_outcomes(report))]
    if not report.causes:
        return [*screen, Paragraph("No run failed."), Next(["failchain list"])]
    rows = list(map(_cause, report.causes[:top]))
    if rest := report.causes[top:]:
        more = f"in {words.plural(len(rest), 'smaller cause')} (--top {len(report.causes)} shows all)"
        rows.append(Row([f"{sum(cause.chains for cause in rest):,}", "", Styled(more, "dim"), ""]))
    largest = report.causes[0]
    return [
        *screen,
        Paragraph(Styled(words.model_verdict(report.owners, report.model_share), "bold")),
        words.shares(report.owners),
        Table(_COLUMNS, rows, notes_under=2),
        Next([words.command("show", largest.examples[0]), words.command("list", "--rule", largest.rule)]),
    ]


def _outcomes(report: Blame) -> Line:
    line: list[str | Styled] = [f"{words.percent(report.failure_rate, 1)} went wrong:"]
    for name in ("failed", "suspect", "recovered", "incomplete", "ok"):
        if count := report.outcomes[name]:
            line += [f"{' ·' if len(line) > 1 else ''} {count:,} ", words.outcome(name)]
    return line


def _cause(cause: Cause) -> Row:
    quote = [f"“{cause.message[:160]}”"] if cause.category == "unclassified" and cause.message else []
    example = words.short_id(cause.examples[0])
    return Row([f"{cause.chains:,}", cause.owner, Styled(cause.title, "bold"), example], [*quote, cause.advice])
