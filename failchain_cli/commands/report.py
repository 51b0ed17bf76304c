from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from failchain_cli.commands.options import Filters, Format, FormatOption, InputOptions, Logs, StoreOptions
from failchain_cli.commands.output import print_report


def report(
    logs: Logs = None,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="The page to write, atomically; - for standard output."),
    ] = Path("failchain-report.html"),
    max_chains: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many runs the page holds in full. It counts all of them.")
    ] = 500,
    format: FormatOption = Format.text,
    *,
    filters: Filters,
    reading: InputOptions,
    options: StoreOptions,
) -> None:
    """Write the console: one HTML page with charts, clusters and timelines, which works offline.

    Example: failchain report sample_logs --output report.html
    """
    from failchain_cli.commands.private_files import print_data
    from failchain_cli.commands.workspace import open_workspace
    from failchain_cli.render.console.page import page_of
    from failchain_cli.render.console.receipt import Receipt, receipt_screen
    from failchain_cli.reports.console import console

    with open_workspace(options, logs, reading, output) as workspace:
        data = console(workspace.store, workspace.scope(filters), max_chains)
    # Names only: the value of --user or --text may be just what the masks hide.
    used = [f"--{name.replace('_', '-')}" for name, value in asdict(filters).items() if value]
    page = page_of(data, used)
    file = None if str(output) == "-" else output
    print_data([page], file)
    if file and file.is_file():  # and not a pipe, where this would end up inside the page
        receipt = Receipt(str(file), file.stat().st_size, data.selected, len(data.runs), len(data.clusters))
        print_report(format, receipt, lambda: receipt_screen(receipt))
