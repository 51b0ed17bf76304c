import random
from datetime import timedelta

import pytest

from tests.reports.runs import CRASH, FILTERED, THIS_WEEK, THROTTLED, UNTIL, ending, flowed, model, tool

HOUR = timedelta(hours=1)


def standing_out(failchain, log):
    [cluster] = failchain.json("weekly", failchain.log(log.records), *UNTIL)["clusters"]
    return {entry["field"]: (entry["value"], entry["share"], entry["baseline"]) for entry in cluster["stands_out"]}


def test_one_template_trips_moderation_on_long_contexts(failchain, log):
    for template in ("a", "b", "c"):
        log.healthy(15, prompt_template=template, tokens_in=3000)
    log.add(model(FILTERED), times=15, prompt_template="c", tokens_in=40_000)

    assert standing_out(failchain, log) == {
        "context_tokens": ("32k or more", 1, 0.25),
        "prompt_template": ("c", 1, 0.5),
    }
    assert "all with prompt c (50% of all runs)" in flowed(failchain("weekly", *UNTIL).stdout)


@pytest.mark.parametrize("field", ["release", "task_type", "agent"])
def test_a_label_of_the_run(failchain, log, field):
    log.healthy(30, **{field: "old"})
    log.add(model(THROTTLED), times=1, **{field: "old"})
    log.add(model(THROTTLED), times=9, **{field: "new"})
    assert standing_out(failchain, log) == {field: ("new", 0.9, 9 / 40)}


def test_a_tool(failchain, log):
    log.add(tool(), ending(), times=30)
    log.add(tool(CRASH, "refund"), times=10)
    assert standing_out(failchain, log) == {"tool": ("refund", 1, 0.25)}


def test_an_hour_of_the_day(failchain, log):
    log.healthy(72, every=HOUR)
    log.add(model(THROTTLED), at=THIS_WEEK + 3 * HOUR, times=7, every=24 * HOUR)
    assert standing_out(failchain, log) == {"hour": ("03:00", 1, 10 / 79)}


def test_what_every_run_has_or_a_few_share_by_luck_is_not_reported(failchain, log):
    log.healthy(20, release="1", prompt_template="a")
    log.healthy(20, release="1", prompt_template="b")
    log.add(model(THROTTLED), times=4, release="1", prompt_template="b")
    assert standing_out(failchain, log) == {}


def test_labels_given_at_random_never_stand_out(failchain, log):
    rng = random.Random(5)
    for _ in range(1500):
        error = rng.choice([None, None, f"lane {rng.choice('ghijklmnop')} is shut"])
        labels = {field: rng.choice("wxyz") for field in ("release", "task_type", "prompt_template")}
        step = model(error, rng.choice(["big", "small"]), tokens_in=rng.randrange(500, 60_000))
        log.add(step, at=THIS_WEEK + HOUR * rng.randrange(168), **labels)
    report = failchain.json("weekly", failchain.log(log.records), *UNTIL)
    assert [cluster["stands_out"] for cluster in report["clusters"]] == [[]] * 10
    assert report["stands_out"] == []
