"""The screen of `audit retries`."""

from failchain_cli.render import words
from failchain_cli.render.screen import Column, Heading, Next, Paragraph, Row, Screen, Table
from failchain_cli.reports.audit.retries import Attempt, RetryAudit, Waste

_LAST_ATTEMPT_SHOWN = 6
_REMEDIES = {
    "backoff": "retry with backoff",
    "check_empty_results": "check for empty and null results",
    "reflection": "let the model reflect and try another way",
    "person": "a person, to fix or to investigate",
}
_WASTE_COLUMNS = (
    *(Column(title, right=True) for title in ("retries", "time", "tokens")),
    Column("call", shrinks_to=10),
    Column("after"),
    Column("example"),
)


def retries_screen(report: RetryAudit, top: int) -> Screen:
    if not report.by_attempt and not report.failures:
        return [Paragraph("No model or tool call is logged."), Next(["failchain audit coverage"])]
    screen: Screen = [Heading(_headline(report)), Table(_WASTE_COLUMNS, list(map(_waste, report.futile[:top])))]
    if report.retries:
        screen += [Heading("Success by attempt"), _attempts(report.by_attempt)]
    if report.failures:
        screen += [
            Heading(f"What could address the {words.plural(report.failures, 'failure')}, at most"),
            _ladder(report),
        ]
    follow = words.command("show", report.futile[0].example) if report.futile else "failchain list --needs-human"
    return [*screen, Next([follow])]


def _headline(report: RetryAudit) -> str:
    if not report.retries:
        return "No call was retried"
    retries = f"{report.retries:,} {'retry' if report.retries == 1 else 'retries'}"
    tokens = words.plural(report.futile_tokens, "token") if report.futile_tokens else ""
    cost = " and ".join(filter(None, [words.duration(report.futile_ms or None), tokens]))
    futile = f"{report.futile_attempts:,} of {retries} could not work"
    return f"{futile}, at a cost of {cost}" if cost else futile


def _waste(waste: Waste) -> Row:
    tokens = f"{waste.tokens:,}" if waste.tokens else ""
    spent = [f"{waste.attempts:,}", words.duration(waste.duration_ms or None), tokens]
    return Row([*spent, waste.name or "", waste.category, words.short_id(waste.example)])


def _attempts(attempts: list[Attempt]) -> Table:
    groups = {str(a.attempt): [a] for a in attempts if a.attempt <= _LAST_ATTEMPT_SHOWN}
    if later := attempts[len(groups) :]:
        groups[f"{later[0].attempt}+"] = later
    rows = []
    for label, group in groups.items():
        calls, succeeded = sum(a.calls for a in group), sum(a.succeeded for a in group)
        rows.append(Row([label, f"{calls:,}", f"{succeeded:,}", words.percent(succeeded / calls)]))
    return Table([Column(title, right=True) for title in ("attempt", "calls", "succeeded", "share")], rows)


def _ladder(report: RetryAudit) -> Table:
    rows = [
        Row([_REMEDIES[rung.remedy], f"{rung.chains:,}", words.percent(rung.cumulative / report.failures)])
        for rung in report.ladder
    ]
    return Table((Column("remedy", shrinks_to=20), Column("runs", right=True), Column("so far", right=True)), rows)
