from typing import Annotated

import typer

from failchain_cli.commands.options import Format, FormatOption, InputOptions, StoreOptions
from failchain_cli.commands.output import print_report


def ingest(
    logs: Annotated[
        list[str], typer.Argument(metavar="LOGS...", help="Files, folders, globs, or - for standard input.")
    ],
    format: FormatOption = Format.text,
    *,
    reading: InputOptions,
    options: StoreOptions,
) -> None:
    """Mask and store logs, without a report. What is already stored is not stored again.

    Example: failchain ingest sample_logs
    """
    from failchain_cli.commands.workspace import open_workspace
    from failchain_cli.render.ingest import ingest_screen
    from failchain_cli.reports.stored import stored

    with open_workspace(options, logs, reading) as workspace:
        assert workspace.ingested
        report = stored(workspace.store, workspace.ingested.sources, workspace.ingested.files_read)
    print_report(format, report, lambda: ingest_screen(report))
