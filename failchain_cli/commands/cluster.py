from typing import Annotated

import typer

from failchain_cli.commands.options import Filters, Format, FormatOption, InputOptions, Logs, OutputOption, StoreOptions
from failchain_cli.commands.output import print_report


def cluster(
    cluster_id: Annotated[str, typer.Argument(metavar="ID", help="An id from `weekly`, or any unique start of one.")],
    logs: Logs = None,
    format: FormatOption = Format.text,
    output: OutputOption = None,
    *,
    filters: Filters,
    reading: InputOptions,
    options: StoreOptions,
) -> None:
    """One cluster: its history, what stands out, its messages, and why its runs are together.

    Example: failchain cluster 6fdb sample_logs
    """
    from failchain_cli.commands.workspace import open_workspace
    from failchain_cli.render.cluster import cluster_screen
    from failchain_cli.reports.cluster import cluster_detail

    with open_workspace(options, logs, reading, output) as workspace:
        report = cluster_detail(workspace.store, workspace.scope(filters, whole_store=True), cluster_id)
    print_report(format, report, lambda: cluster_screen(report), output)
