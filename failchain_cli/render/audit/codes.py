"""The screen of `audit codes`."""

from failchain_cli.render import words
from failchain_cli.render.screen import Column, Heading, Next, Paragraph, Row, Screen, Styled, Table
from failchain_cli.reports.audit.codes import UNFIT_FROM, Code, CodeAudit

_CAUSE_COLUMNS = (
    Column("runs", right=True),
    Column("root cause"),
    Column("owner"),
    Column("report it as", shrinks_to=16, wraps=True),
    Column("example", needs_width=100),
)
_FIT_COLUMNS = (
    Column("runs", right=True),
    Column("reported", shrinks_to=30, wraps=True),
    Column("root causes", shrinks_to=28, wraps=True),
)


def codes_screen(report: CodeAudit, top: int) -> Screen:
    if not report.codes:
        return [Paragraph("No failed run reported an error."), Next(["failchain blame"])]
    unfit = [code for code in report.codes if code.unfit]
    fit = report.codes[len(unfit) :]
    verb = "hides" if len(unfit) == 1 else "hide"
    verdict = f"{len(unfit):,} of {words.plural(len(report.codes), 'reported error')} {verb}"
    screen: Screen = [Heading(f"{verdict} {UNFIT_FROM} or more causes", words.plural(report.failures, "failure"))]
    if unfit:
        screen.append(Paragraph("Split each: set a code where the error is caught, and pass it up unchanged."))
    for code in unfit[:top]:
        hides = f"hides {code.known_causes} causes in {words.plural(code.chains, 'run')}"
        screen += [Heading([Styled("unfit ", "bold red"), f"{_name(code)} {hides}"]), _causes(code, top)]
    if fit:
        rows = [Row([f"{code.chains:,}", _name(code), _briefly(code)]) for code in fit[:top]]
        screen += [Heading(f"Fewer than {UNFIT_FROM} known causes"), Table(_FIT_COLUMNS, rows)]
    if hidden := len(unfit[top:]) + len(fit[top:]):
        screen.append(Paragraph(Styled(f"{hidden:,} rarer errors are not shown; --top shows more.", "dim")))
    return [*screen, Next([words.command("show", report.codes[0].causes[0].example), "failchain audit unknown"])]


def _name(code: Code) -> str:
    return f"“{code.code}”" if code.field == "message" else f"{code.field} {code.code}"


def _causes(code: Code, top: int) -> Table:
    rows = [
        Row([f"{c.chains:,}", c.category, c.owner, c.suggested_code or "(log the cause)", words.short_id(c.example)])
        for c in code.causes[:top]
    ]
    if rest := code.causes[top:]:
        rows.append(
            Row([f"{sum(c.chains for c in rest):,}", Styled(f"{len(rest)} more; see --top", "dim"), "", "", ""])
        )
    return Table(_CAUSE_COLUMNS, rows)


def _briefly(code: Code) -> str:
    return ", ".join(f"{cause.category} ({cause.owner})" for cause in code.causes)
