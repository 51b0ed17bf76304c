"""Brings summaries and verdicts up to date. They are a cache, keyed by the chain and the rulebook."""

import shutil

from failchain_cli.core import limits
from failchain_cli.pipeline.jobs import diagnose_bucket, refusal_of, write_results
from failchain_cli.pipeline.progress import Progress
from failchain_cli.pipeline.workers import Workers
from failchain_cli.rulebook.files import RuleFiles, fingerprint
from failchain_cli.rulebook.load import load_rulebook
from failchain_cli.store import records, summaries
from failchain_cli.store.database import Store
from failchain_cli.store.triage import Triage

CHAINS_IN_A_TRANSACTION = 150_000
STEPS_IN_A_BUCKET = 8_000
PARALLEL_STEPS = 20_000


def settle(
    store: Store, rule_files: RuleFiles, workers: Workers, progress: Progress, *, diagnose_all: bool = False
) -> None:
    """`diagnose_all` is the plain path, which the tests hold the fast one to."""
    triage = Triage(load_rulebook(rule_files))
    if store.setting("rulebook") != (current := fingerprint(rule_files)):
        with store.transaction():
            summaries.mark_all_pending(store)
            store.set("rulebook", current)
    folder = store.work_folder / "chains"
    while store.value("SELECT count(*) FROM pending"):
        folder.mkdir()
        with store.transaction():
            summaries.take_pending(store, CHAINS_IN_A_TRANSACTION)
            total = summaries.summarise(store, triage, STEPS_IN_A_BUCKET, diagnose_all=diagnose_all)
            if total >= PARALLEL_STEPS:
                workers.start()
            buckets = records.export_chains(store, "troubled", folder / "steps") if total else []
            spools = [folder / f"verdicts-{number}.jsonl" for number in range(len(buckets))]
            jobs = ((None, (files, rule_files, spool)) for files, spool in zip(buckets, spools, strict=True))
            done = 0
            for _, steps in workers.run(diagnose_bucket, jobs):
                done += steps
                progress.advance("diagnosing", done, total)
            if oversized := summaries.oversized_chains(store):
                names = ", ".join(oversized[:5])
                progress.warn(f"not diagnosed, being over the limit of {limits.STEPS_IN_A_CHAIN:,} steps: {names}")
                spools.append(folder / "refusals.jsonl")
                write_results(list(map(refusal_of, oversized)), spools[-1])
            summaries.save_results(store, spools)
        shutil.rmtree(folder)
