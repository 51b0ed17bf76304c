"""The screen of `audit coverage`."""

from collections import defaultdict

from failchain_cli.render import words
from failchain_cli.render.screen import Column, Heading, Labelled, Next, Paragraph, Row, Screen, Styled, Table
from failchain_cli.reports.audit.coverage import Change, CoverageAudit

_CHANGE_COLUMNS = (
    Column("failures", right=True),
    Column("no owner", right=True),
    Column("what the log leaves out", shrinks_to=30, wraps=True),
)
_RULE_COLUMNS = (Column("without", shrinks_to=24, wraps=True), Column("these cannot fire", shrinks_to=32, wraps=True))


def coverage_screen(report: CoverageAudit, top: int) -> Screen:
    if not report.chains:
        return [Paragraph("No runs match."), Next(["failchain audit coverage LOGS..."])]
    best = report.best_change
    return [
        Heading(_headline(report), words.plural(report.chains, "run")),
        Paragraph(Styled(best.advice if best else "", "bold")),
        Table(_CHANGE_COLUMNS, list(map(_change, report.changes[:top])), notes_under=2),
        Heading("Never logged"),
        Labelled(
            [
                ("stages", ", ".join(report.missing_stages) or "none"),
                ("fields", ", ".join(report.missing_fields) or "none"),
            ]
        ),
        Heading(f"{len(report.cannot_fire):,} of {words.plural(report.rules, 'rule')} cannot fire"),
        _silent_rules(report),
        Paragraph(Styled("A stage that your agent does not have is no loss." if report.cannot_fire else "", "dim")),
        Next([words.command("show", best.example) if best else "failchain audit unknown"]),
    ]


def _headline(report: CoverageAudit) -> str:
    if not report.unknown_failures:
        return "No failure lacks an owner"
    unknown = words.plural(report.unknown_failures, "unknown failure")
    if report.best_change:
        return f"One change could explain up to {report.best_change.unknown:,} of {unknown}"
    return f"No known gap in logging explains the {unknown}"


def _change(change: Change) -> Row:
    return Row([f"{change.failures:,}", f"{change.unknown:,}", change.title], [change.advice])


def _silent_rules(report: CoverageAudit) -> Table:
    by_lack: dict[str, list[str]] = defaultdict(list)
    for silent in report.cannot_fire:
        by_lack[", ".join(silent.lacks)].append(silent.rule)
    largest_first = sorted(by_lack.items(), key=lambda item: (-len(item[1]), item[0]))
    return Table(_RULE_COLUMNS, [Row([lacks, ", ".join(rules)]) for lacks, rules in largest_first])
