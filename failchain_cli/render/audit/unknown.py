"""The screen of `audit unknown`."""

from failchain_cli.render import words
from failchain_cli.render.screen import Heading, Labelled, Line, Next, Paragraph, Screen, Styled
from failchain_cli.reports.audit.unknown import UnknownAudit, UnknownError

_SOURCES_SHOWN = 4
_LONGEST_EXAMPLE = 300


def unknown_screen(report: UnknownAudit, top: int) -> Screen:
    if not report.errors:
        said = "Every root error has a category." if report.troubled else "No run has a root error."
        return [Paragraph(said), Next(["failchain blame"])]
    share = f"{report.unclassified:,} of {words.plural(report.troubled, 'root error')}"
    screen: Screen = [Heading(f"No rule explains {share}", words.plural(report.templates, "wording"))]
    for error in report.errors[:top]:
        title = f"“{error.template}”" if error.template else "a failure without a message"
        screen += [Heading(title, words.plural(error.chains, "run")), _details(error)]
    if hidden := len(report.errors[top:]):
        screen.append(Paragraph(Styled(f"{hidden:,} rarer wordings are not shown; --top shows more.", "dim")))
    example = report.errors[0].examples[0].trace_id
    return [*screen, Next(["failchain audit unknown --draft", words.command("show", example)])]


def _details(error: UnknownError) -> Labelled:
    sources = [f"{' '.join(filter(None, (s.stage, s.name))) or 'no stage'} ({s.chains:,})" for s in error.sources]
    if hidden := len(sources[_SOURCES_SHOWN:]):
        sources[_SOURCES_SHOWN:] = [f"{hidden:,} more"]
    rows: list[tuple[Line, Line] | tuple[Line, Line, str]] = [("from", ", ".join(sources))]
    for example in error.examples:
        raw = " ".join((example.error or example.message or "").split())
        shown = raw if len(raw) <= _LONGEST_EXAMPLE else f"…{raw[-_LONGEST_EXAMPLE:]}"  # a traceback ends in its error
        rows.append((words.short_id(example.trace_id), shown, words.place(example.file, example.line)))
    return Labelled(rows)
