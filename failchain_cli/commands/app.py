"""The list of commands, and how the program ends."""

import sys
from collections.abc import Callable
from typing import Annotated

import typer

from failchain_cli import __version__
from failchain_cli.commands import (
    audit,
    blame,
    cluster,
    export,
    ingest,
    listing,
    prune,
    report,
    repro,
    rules,
    show,
    sql,
    weekly,
)
from failchain_cli.commands.options import with_option_groups
from failchain_cli.commands.output import tell
from failchain_cli.core.errors import FailchainError

app = typer.Typer(
    name="failchain",
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # it would print local variables, and with them log text
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _add(name: str, command: Callable[..., None], to: typer.Typer = app) -> None:
    to.command(name)(with_option_groups(command))


_add("show", show.show)
_add("blame", blame.blame)
_add("weekly", weekly.weekly)
_add("cluster", cluster.cluster)
_add("list", listing.list_chains)
_add("ingest", ingest.ingest)
_add("repro", repro.repro)
_add("report", report.report)
_add("sql", sql.sql)
_add("export", export.export)
_add("prune", prune.prune)

app.add_typer(audit.app, name="audit")
for _audit in (audit.codes, audit.unknown, audit.timeouts, audit.retries, audit.coverage):
    _add(_audit.__name__, _audit, audit.app)

_rules = typer.Typer(no_args_is_help=True, help="The rulebook.\n\nExample: failchain rules list")
app.add_typer(_rules, name="rules")
_add("list", rules.list_rules, _rules)
_add("show", rules.show_rule, _rules)
_add("test", rules.test_rules, _rules)
_add("explain", rules.explain_rules, _rules)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"failchain {__version__}")
        raise typer.Exit


@app.callback()
def failchain(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Forensics for LLM-agent logs: what broke first, who must fix it, and on what evidence.

    Example: failchain blame sample_logs
    """


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]  # cron has no locale
    try:
        app(prog_name="failchain")
    except FailchainError as error:
        tell(str(error))
        sys.exit(2)
    except RuntimeError as error:
        if not isinstance(error.__cause__, KeyboardInterrupt):  # how DuckDB passes on Ctrl-C
            raise
        sys.exit(130)
