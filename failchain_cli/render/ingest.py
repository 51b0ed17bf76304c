"""The screen of `ingest`."""

from failchain_cli.render.screen import Labelled, Next, Screen
from failchain_cli.render.words import plural
from failchain_cli.reports.stored import Stored


def ingest_screen(report: Stored) -> Screen:
    unchanged = report.files - report.files_read
    files = plural(report.files, "file") + (f", {unchanged:,} unchanged since last read" if unchanged else "")
    rows = [("read", files), ("holding", f"{plural(report.chains, 'run')}, {plural(report.steps, 'step')}")]
    if report.skipped_lines:
        rows.append(("skipped", plural(report.skipped_lines, "line")))
    return [Labelled([*rows, ("store", report.store)]), Next(["failchain blame", "failchain weekly --until latest"])]
