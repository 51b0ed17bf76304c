"""The screens of `rules`."""

from typing import Any

from failchain_cli.core.verdict import Verdict
from failchain_cli.diagnose.examples import ExampleResult
from failchain_cli.diagnose.explain import Explanation
from failchain_cli.render import words
from failchain_cli.render.screen import Column, Heading, Labelled, Next, Paragraph, Row, Screen, Styled, Table, Verbatim
from failchain_cli.reports.rules import RuleEntry


def list_screen(entries: list[RuleEntry], disabled: tuple[str, ...]) -> Screen:
    columns = (
        Column("rule", shrinks_to=28, wraps=True),
        Column("category or role"),
        Column("owner", shrinks_to=12, wraps=True, needs_width=110),
        Column("finds", shrinks_to=16, wraps=True),
    )
    rows = [Row([entry.id, entry.category or entry.role, ", ".join(entry.owners), entry.title]) for entry in entries]
    return [
        Heading(words.plural(len(entries), "rule")),
        Table(columns, rows),
        Paragraph(f"Disabled: {', '.join(disabled)}" if disabled else ""),
        Next([words.command("rules", "show", entry.id) for entry in entries[:1]] + ["failchain rules list --symptoms"]),
    ]


def symptoms_screen(symptoms: list[dict[str, Any]]) -> Screen:
    columns = [Column(title, shrinks_to=18, wraps=True) for title in ("Symptom", "Likely root causes", "Where to look")]
    rows = [
        Row([Styled(row["symptom"], "bold"), row["causes"], row["look"]], [f"rules: {', '.join(row['rules'])}"])
        for row in symptoms
    ]
    return [Table(columns, rows, notes_under=1), Next(["failchain rules show ID"])]


def rule_screen(entry: RuleEntry, definition: str) -> Screen:
    facts = {
        "category": entry.category,
        "owner": ", ".join(entry.owners) + ", by where it happens" * (len(entry.owners) > 1),
        "recovery": entry.recovery,
        "confidence": entry.confidence,
        "advice": entry.advice,
    }
    return [
        Heading(f"{entry.id}: {entry.title}", entry.source),
        Labelled([(label, text) for label, text in facts.items() if text]),
        Verbatim(definition),
        Next([words.command("list", "--rule", entry.id)]),
    ]


def test_screen(results: list[ExampleResult], untested: list[str]) -> Screen:
    failed = [result for result in results if result.problem]
    rules = words.plural(len({result.rule for result in results}), "rule")
    return [
        Labelled([(Styled("✗", "red"), f"{r.rule}, “{r.example}”: {r.problem}", r.source) for r in failed]),
        Paragraph(f"Without a firing example or a near miss: {', '.join(untested)}" if untested else ""),
        Paragraph(f"{len(results) - len(failed):,} of {words.plural(len(results), 'example')} passed, for {rules}."),
    ]


def explain_screen(verdict: Verdict, explanations: list[Explanation], labels: dict[int, str]) -> Screen:
    rows = []
    for entry in explanations:
        steps = ", ".join(labels[position] for position in entry.positions[:10])
        where = f" ({'step' if entry.fired else 'nearest: step'} {steps})" if steps else ""
        state = Styled("fired", "green") if entry.fired else Styled("did not fire", "yellow")
        rows.append((state, [Styled(entry.rule, "bold"), f": {entry.because}{where}"]))
    return [
        Heading([f"{verdict.trace_id}  ", words.outcome(verdict.outcome, loud=True), f"  {verdict.title or ''}"]),
        Labelled(rows) if rows else Paragraph("No rule fired."),
        Next([words.command("rules", "show", entry.rule) for entry in explanations[:1]] or ["failchain rules list"]),
    ]
