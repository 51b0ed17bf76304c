"""Stores the logs that a command was given, and says what could not be read."""

from collections.abc import Sequence

from failchain_cli.commands.inputs import read_options, report_refusals
from failchain_cli.commands.options import InputOptions
from failchain_cli.pipeline.ingest import Ingested, ingest
from failchain_cli.pipeline.jobs import HowToRead
from failchain_cli.pipeline.progress import Progress
from failchain_cli.pipeline.workers import Workers
from failchain_cli.read.files.find import find_logs
from failchain_cli.rulebook.files import RuleFiles
from failchain_cli.rulebook.load import load_reading_rules, masking_is_off
from failchain_cli.store.database import Store
from failchain_cli.store.sources import count_skipped, first_skipped, load_sources

_SKIPPED_SHOWN = 10


def store_logs(
    store: Store,
    logs: Sequence[str],
    reading: InputOptions,
    rule_files: RuleFiles,
    workers: Workers,
    progress: Progress,
) -> Ingested:
    rules = load_reading_rules(rule_files)
    if masking_is_off():
        progress.warn("FAILCHAIN_NO_MASK is set: personal data and secrets are stored unmasked")
    files = [log for log in find_logs(logs) if log.named or log.path != store.path]
    return ingest(store, files, HowToRead(read_options(reading, rules), rules.masks, store.salt), workers, progress)


def report_losses(store: Store, ingested: Ingested, progress: Progress) -> None:
    total, listed = count_skipped(store, ingested.sources), first_skipped(store, ingested.sources, _SKIPPED_SHOWN)
    for skipped in listed:
        progress.warn(f"{skipped.file}:{skipped.line}: skipped: {skipped.reason}")
    if total > len(listed):
        progress.warn(f"{total:,} lines were skipped in all; `failchain formats FILE` counts them by reason")
    read = set(ingested.sources)
    if read and not any(source.mark.length for source in load_sources(store) if source.id in read):
        progress.warn("the log is empty" if len(read) == 1 else f"all {len(read):,} logs are empty")
    report_refusals(ingested.refused, progress.warn, others_were_read=bool(ingested.sources))
