from datetime import timedelta

from tests.reports.runs import CRASH, NO_CREDIT, THIS_WEEK, THROTTLED, UNTIL, ending, flowed, model, tool

HOUR = timedelta(hours=1)


def streaks(report):
    return [(s["task_type"], s["in_a_row"], s["ongoing"]) for s in report["stop_loss"]["streaks"]]


def test_more_than_twelve_hopeless_failures_in_a_row(failchain, log):
    log.add(model(NO_CREDIT), times=13, task_type="摘要")
    log.add(model(NO_CREDIT), times=12, task_type="twelve")
    log.add(model(THROTTLED), times=20, task_type="may pass")
    log.add(model(NO_CREDIT), times=20, task_type="broken up", every=2 * HOUR)
    log.healthy(1, task_type="broken up", at=THIS_WEEK + 15 * HOUR)
    log.add(model(NO_CREDIT), times=14, task_type="mended")
    log.healthy(1, task_type="mended", at=THIS_WEEK + HOUR)

    report = failchain.json("weekly", failchain.log(log.records), *UNTIL)
    assert streaks(report) == [("摘要", 13, True), ("mended", 14, False)]
    assert streaks(failchain.json("weekly", *UNTIL, "--streak-above", 11)) == [
        ("摘要", 13, True),
        ("broken up", 12, True),
        ("twelve", 12, True),
        ("mended", 14, False),
    ]
    screen = flowed(failchain("weekly", *UNTIL).stdout)
    assert "stop retrying 摘要 has failed 13 times in a row, and needs a person" in screen
    assert "mended failed 14 times in a row until 10 Mar 00:00" in screen


def test_a_streak_counts_whole_if_it_reaches_into_the_window(failchain, log):
    log.add(model(NO_CREDIT), at=THIS_WEEK - 14 * HOUR, every=HOUR, times=15, task_type="reaches")
    log.add(model(NO_CREDIT), at=THIS_WEEK - 15 * HOUR, every=HOUR, times=15, task_type="ends before")
    assert streaks(failchain.json("weekly", failchain.log(log.records), *UNTIL)) == [("reaches", 15, True)]


def test_a_batch_over_the_threshold(failchain, log):
    for batch, failures in (("monday", 3), ("tuesday", 4)):
        log.add(tool(CRASH), times=failures, batch_id=batch)
        log.healthy(10 - failures, batch_id=batch)

    def batches(*more):
        found = failchain.json("weekly", failchain.log(log.records), *UNTIL, *more)["stop_loss"]["batches"]
        return [(batch["batch_id"], batch["failures"], batch["chains"]) for batch in found]

    assert batches() == [("tuesday", 4, 10)]
    assert batches("--batch-above", 0.25) == [("tuesday", 4, 10), ("monday", 3, 10)]
    assert "stop the batch tuesday failed in 4 of 10 runs (40%)" in flowed(failchain("weekly", *UNTIL).stdout)


def test_needs_human_lists_dead_ends_and_hand_overs(failchain, log):
    person = {"stage": "human_review", "input": "please look"}
    log.add(model(NO_CREDIT), trace_id="no-credit")
    log.add(model(THROTTLED), person, trace_id="handed-over")
    log.add(model(THROTTLED), trace_id="worth-a-retry")
    log.add(model(NO_CREDIT), model(name="spare"), ending(), trace_id="fell-back")
    log.add(model(), person, ending(), trace_id="routine-approval")
    listed = failchain.json("list", failchain.log(log.records), "--needs-human")["chains"]
    assert {chain["trace_id"] for chain in listed} == {"no-credit", "handed-over"}
