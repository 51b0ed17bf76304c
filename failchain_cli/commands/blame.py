from typing import Annotated

import typer

from failchain_cli.commands import gates
from failchain_cli.commands.options import (
    Filters,
    FormatOrLines,
    FormatOrLinesOption,
    InputOptions,
    Logs,
    OutputOption,
    StoreOptions,
)
from failchain_cli.commands.output import print_lines, print_report


def blame(
    logs: Logs = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many causes to show as text.")] = 10,
    fail_above: gates.FailAbove = None,
    format: FormatOrLinesOption = FormatOrLines.text,
    output: OutputOption = None,
    *,
    filters: Filters,
    reading: InputOptions,
    options: StoreOptions,
) -> None:
    """Who is to blame, over the runs in these logs, or over the whole store.

    Example: failchain blame sample_logs --category timeout
    """
    from failchain_cli.commands.workspace import open_workspace
    from failchain_cli.render.blame import blame_screen
    from failchain_cli.reports.blame import blame as blame_report
    from failchain_cli.reports.chains import verdict_lines

    with open_workspace(options, logs, reading, output) as workspace:
        scope = workspace.scope(filters)
        report = blame_report(workspace.store, scope)
        lines = verdict_lines(workspace.store, scope) if format == "jsonl" else None
    if lines is None:
        print_report(format, report, lambda: blame_screen(report, top), output)
    else:
        print_lines(lines, output)
    gates.trip(gates.rate_above(fail_above, report.failures, report.chains))
