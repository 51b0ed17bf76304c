"""What `report` puts on the page. These need no browser."""

import re
from collections import Counter

from tests.console.runs import DNS, OVERLOADED, QUOTA, run, runs


def held(file):
    return re.findall(r'<li data-run="([^"]*)"', file.read_text())


def words(file):
    return " ".join(re.sub(r"<[^>]*>", "", file.read_text()).split())


def test_with_many_runs_it_holds_some_of_each_cluster_and_counts_all(console):
    records = [*runs("quota", 30, error=QUOTA), *runs("dns", 2, error=DNS), *runs("fine", 18)]
    file = console(records, "--max-chains", "10")
    assert Counter(name.partition("-")[0] for name in held(file)) == {"quota": 4, "dns": 2, "fine": 4}
    assert "32 of 50 runs went wrong" in words(file)
    assert "The counts cover all 50 runs. This page holds 10 of them" in words(file)


def test_no_runs_in_full_leaves_the_overview(console):
    file = console(run("one", error=QUOTA, asked="a private question"), "--max-chains", "0")
    assert held(file) == []
    assert "1 of 1 run went wrong" in words(file)
    assert "a private question" not in file.read_text()


def test_clusters_are_marked_as_in_the_weekly_review(console):
    before = [*runs("a", 2, 3, error=QUOTA), *runs("b", 3, 3, error=OVERLOADED), *runs("c", 95, 3)]
    after = [*runs("d", 40, 12, error=QUOTA), *runs("e", 5, 12, error=DNS), *runs("f", 55, 12)]
    file = console(before + after, "--max-chains", "0")
    assert re.findall(r'class="state (\w+)"', file.read_text()) == ["rising", "new", "gone"]
    assert "In the last 7 days 45.0% went wrong, up from 5.0% the week before." in words(file)

    file = console(before + after, "--max-chains", "0", "--since", "2025-06-10")
    assert re.findall(r'class="state (\w+)"', file.read_text()) == ["rising", "new"]
    assert "45 of 100 runs went wrong" in words(file)


def test_nothing_is_called_new_without_a_week_before(console):
    assert 'class="state' not in console(runs("a", 3, error=QUOTA)).read_text()


def test_a_step_is_slow_against_its_kind(console):
    file = console([*runs("usual", 20, model_ms=2000), *run("slow", model_ms=7000)])
    assert words(file).count("◔ slow") == 1
    assert "usually takes2000 ms" in words(file)


def test_a_long_run_keeps_its_ends_and_its_root(console):
    steps = [{"trace_id": "long", "stage": "memory", "name": f"note-{number}."} for number in range(1, 501)]
    steps[249] |= {"stage": "model_output", "error": QUOTA}
    shown = words(console(steps))
    assert [number for number in (1, 150, 249, 250, 350, 500) if f"note-{number}." in shown] == [1, 249, 250, 500]
    assert "147 steps left out" in shown
    assert "a long run is cut to 200 steps" in shown


def test_a_long_value_keeps_its_ends(console):
    shown = words(console(run("one", asked="START" + "ab " * 30_000 + "FINISH")))
    assert re.search(r"START[ab ]+\[… 82,011 characters left out …\][ab ]+FINISH", shown)


def test_many_long_runs_still_make_a_page_that_can_be_mailed(console):
    step = {"stage": "memory", "output_value": "word " * 200}
    file = console([{"trace_id": f"run-{number % 120}", **step} for number in range(120 * 200)])
    assert len(held(file)) == 120
    assert file.stat().st_size < 20_000_000


def test_the_page_keeps_private_what_the_store_does(console, failchain):
    file = console(run("one", error=QUOTA, asked="mail jane.doe@example.com"), "--text", "jane.doe@example.com")
    assert held(file) == ["one"]
    assert "narrowed by --text" in words(file)
    assert "jane.doe" not in file.read_text()
    assert str(failchain.folder) not in file.read_text()
    assert file.stat().st_mode & 0o077 == 0


def test_an_empty_store_gives_a_page_that_says_so(failchain):
    assert failchain.json("report")["chains"] == 0
    assert "No runs match." in words(failchain.folder / "failchain-report.html")


def test_a_dash_sends_the_page_alone_to_standard_output(failchain):
    page = failchain("report", "--output", "-").stdout
    assert page.startswith("<!doctype html>")
    assert page.endswith("</html>\n")


def test_times_far_apart_and_missing_times_still_give_a_page(console):
    times = {"old": "1971-01-01T00:00:00Z", "far": "2200-01-01T00:00:00Z", "timeless": None}
    file = console([{"trace_id": name, "ts": ts, "error": QUOTA} for name, ts in times.items()])
    assert held(file) == ["far", "timeless", "old"]


def test_it_overwrites_neither_a_log_nor_the_store(failchain):
    log = failchain.log(run("one"))
    assert "one of the logs" in failchain("report", log, "--output", log, status=2).stderr
    assert "the store itself" in failchain("report", "--output", failchain.db, status=2).stderr
    assert "cannot write" in failchain("report", "--output", "missing/page.html", status=2).stderr
    assert "cannot write" in failchain("report", "--output", ".", status=2).stderr
    assert list(failchain.verdicts(log)) == ["one"]
