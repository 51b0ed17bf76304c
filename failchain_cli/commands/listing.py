from typing import Annotated

import typer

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

_ON_A_SCREEN = 30


def list_chains(
    logs: Logs = None,
    limit: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help=f"How many; 0 for all. By default {_ON_A_SCREEN}, and all as JSON."),
    ] = None,
    format: FormatOrLinesOption = FormatOrLines.text,
    output: OutputOption = None,
    *,
    filters: Filters,
    reading: InputOptions,
    options: StoreOptions,
) -> None:
    """Recent runs, the newest first. This is how to find a trace id from a user and a time.

    Example: failchain list sample_logs --outcome failed --tool QueryLogistics
    """
    from failchain_cli.commands.workspace import open_workspace
    from failchain_cli.core.jsontext import parse
    from failchain_cli.render.listing import list_screen
    from failchain_cli.reports.chains import count_chains, verdict_lines

    if limit is None and format in ("text", "markdown"):
        limit = _ON_A_SCREEN
    with open_workspace(options, logs, reading, output) as workspace:
        scope = workspace.scope(filters)
        total = count_chains(workspace.store, scope)
        lines = verdict_lines(workspace.store, scope, newest_first=True, limit=limit and min(limit, total))
    if format == "jsonl":
        print_lines(lines, output)
    else:
        chains = list(map(parse, lines))
        print_report(format, {"total": total, "chains": chains}, lambda: list_screen(chains, total), output)
