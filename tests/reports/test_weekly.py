import json
import random
import subprocess
import sys
from collections import Counter
from datetime import timedelta

import pytest
from rich.cells import cell_len

from tests.conftest import ROOT
from tests.reports.runs import (
    BAD_JSON,
    CRASH,
    FILTERED,
    FORBIDDEN,
    LAST_WEEK,
    LONG_AGO,
    NO_CREDIT,
    OVERLOADED,
    THIS_WEEK,
    THROTTLED,
    TIMED_OUT,
    UNTIL,
    ending,
    flowed,
    model,
    tool,
)

DAY = timedelta(days=1)


@pytest.fixture
def two_weeks(log):
    """100 runs in each week, and a cluster in each state."""
    for step, long_ago, last_week, this_week in [
        (model(THROTTLED), 0, 5, 30),
        (tool(CRASH), 0, 10, 12),
        (model(FILTERED), 0, 0, 6),
        (model(OVERLOADED), 0, 30, 4),
        (model(NO_CREDIT), 2, 0, 3),
        (tool(FORBIDDEN), 0, 7, 0),
        (tool(TIMED_OUT), 9, 0, 0),
    ]:
        for start, times in ((LONG_AGO, long_ago), (LAST_WEEK, last_week), (THIS_WEEK, this_week)):
            log.add(step, ending("failed"), at=start, times=times)
    log.healthy(48, at=LAST_WEEK)
    log.healthy(44)
    log.add(model(THROTTLED), model(), ending())
    return log.records


def test_the_figures_of_a_week(failchain, two_weeks):
    report = failchain.json("weekly", failchain.log(two_weeks), *UNTIL)

    assert (report["from"], report["until"]) == ("2025-03-10T00:00:00Z", "2025-03-17T00:00:00Z")
    assert (report["chains"], report["failure_rate"], report["trend"]) == (100, 0.55, "steady")
    assert report["previous"] == {"chains": 100, "failures": 52, "failure_rate": 0.52}
    assert report["outcomes"] == {"ok": 44, "recovered": 1, "suspect": 0, "failed": 55, "incomplete": 0}
    assert report["owners"] == {"provider": 40, "tool": 12, "config": 3}
    assert report["phases"] == {"planning": 43, "execution": 12, "output": 0}
    assert [(c["category"], c["previous"], c["chains"], c["state"]) for c in report["clusters"]] == [
        ("rate_limit.throttled", 5, 30, "rising"),
        ("code.exception", 10, 12, "steady"),
        ("content.moderation", 0, 6, "new"),
        ("dependency.overloaded", 30, 4, "falling"),
        ("rate_limit.quota", 0, 3, "regressed"),
    ]
    assert [(c["category"], c["previous"], c["chains"]) for c in report["gone"]] == [("access.permission", 7, 0)]


def test_the_screen_tells_the_same_without_colour(failchain, two_weeks):
    screen = flowed(failchain("weekly", failchain.log(two_weeks), *UNTIL, "--top", 3).stdout)

    assert screen.startswith("Mon 10 Mar to Sun 16 Mar 2025 (UTC) 100 runs 55.0% went wrong, against 52.0%")
    assert "The top two clusters hold 76% of all failures." in screen
    for row in ("30 ↑ +25 █······ provider", "12 +2 █······ tool", "6 new █······ provider", "7 in 2 smaller clusters"):
        assert row in screen
    assert "regressed" in screen.partition("among them:")[2]
    assert "7 config" in screen.partition("Gone since the week before")[2]


def test_top_limits_the_clusters_and_no_total(failchain, two_weeks):
    report = failchain.json("weekly", failchain.log(two_weeks), *UNTIL, "--top", 2)
    assert ([c["chains"] for c in report["clusters"]], report["cluster_count"], report["failures"]) == ([30, 12], 5, 55)


def test_the_models_share_leaves_out_unknown_owners(failchain, log):
    log.add(*BAD_JSON)
    log.add(tool(CRASH), times=3)
    log.add(ending("it went wrong"), times=5)
    report = failchain.json("weekly", failchain.log(log.records), *UNTIL)
    assert (report["owners"], report["model_share"]) == ({"unknown": 5, "tool": 3, "model": 1}, 0.25)


def test_a_run_belongs_to_the_moment_at_which_it_began(failchain, log):
    second, end = timedelta(seconds=1), THIS_WEEK + 7 * DAY
    steps = model(duration_ms=5000), tool(CRASH)
    log.add(*steps, at=THIS_WEEK - second)
    log.add(*steps, at=THIS_WEEK)
    middle = log.add(*steps, at=THIS_WEEK + 2 * DAY, times=2)
    [last] = log.add(*steps, at=end - second)
    log.add(*steps, at=end)

    [cluster] = failchain.json("weekly", failchain.log(log.records), *UNTIL)["clusters"]
    assert (cluster["chains"], cluster["previous"], cluster["over_time"]) == (4, 1, [1, 0, 2, 0, 0, 0, 1])
    assert (cluster["first_seen"], cluster["last_seen"]) == ("2025-03-09T23:59:59Z", "2025-03-16T23:59:59Z")
    assert cluster["examples"] == [last, *reversed(middle)]


def test_ids_numbers_and_tools_do_not_split_a_cluster(failchain, log):
    for number, name in enumerate(["search", "search", "lookup"]):
        log.add(tool(f"{name} gave up on job {number}f3a9c1 after {number + 7} tries at 10:0{number}:00", name))
    [cluster] = failchain.json("weekly", failchain.log(log.records), *UNTIL)["clusters"]
    assert (cluster["chains"], cluster["entered_at"]) == (3, {"search": 2, "lookup": 1})


def test_the_report_does_not_depend_on_the_order_of_files_or_lines(failchain, two_weeks):
    expected = failchain.json("weekly", failchain.log(two_weeks), *UNTIL, "--sample", 9)
    random.Random(1).shuffle(two_weeks)
    other = ("--db", failchain.folder / "other.duckdb")
    for part in (2, 0, 1):
        failchain("ingest", failchain.log(two_weeks[part::3], f"{part}.jsonl"), *other)
    assert failchain.json("weekly", *UNTIL, "--sample", 9, *other) == expected


def test_a_sample_is_spread_over_the_clusters(failchain, two_weeks):
    report = failchain.json("weekly", failchain.log(two_weeks), *UNTIL, "--sample", 21)
    picked = Counter(run["cluster"] for run in report["sample"])
    assert [picked[cluster["id"]] for cluster in report["clusters"]] == [5, 5, 4, 4, 3]
    assert len({run["trace_id"] for run in failchain.json("weekly", *UNTIL, "--sample", 999)["sample"]}) == 55
    listed = failchain("weekly", *UNTIL, "--sample", 21).stdout.partition("21 runs to review")[2]
    assert all(run["trace_id"] in listed for run in report["sample"])


def test_an_hours_timeouts_show_which_model_they_hit(failchain, log):
    hour = THIS_WEEK + timedelta(hours=9)
    log.healthy(20, at=hour - timedelta(minutes=30))
    log.healthy(25, at=hour)
    log.add(model(TIMED_OUT, "chat-eu"), at=hour + timedelta(minutes=50), times=10)
    log.add(tool(CRASH), at=hour, times=5)
    incident = ("--window", "1h", "--until", "2025-03-10T10:00", "--category", "timeout")

    report = failchain.json("weekly", failchain.log(log.records), *incident)
    assert (report["chains"], report["failure_rate"], report["previous"]["chains"]) == (40, 0.25, 20)
    [cluster] = report["clusters"]
    assert cluster["over_time"] == [0] * 10 + [10, 0]
    assert cluster["stands_out"] == [{"field": "model", "value": "chat-eu", "share": 1, "baseline": 0.25}]
    screen = flowed(failchain("weekly", *incident).stdout)
    assert "25.0% went wrong in this way, up from 0.0% the hour before" in screen
    assert "where all in chat-eu" in screen


def test_a_filter_on_the_traffic_narrows_the_denominator(failchain, log):
    log.healthy(5)
    log.add(model(name="other"), ending(), times=3)
    log.add(model(THROTTLED, "other"))
    report = failchain.json("weekly", failchain.log(log.records), *UNTIL, "--model", "other")
    assert (report["chains"], report["failure_rate"]) == (4, 0.25)


def test_an_empty_window_gives_the_stored_dates_and_a_command_that_works(failchain, two_weeks):
    screen = failchain("weekly", failchain.log(two_weeks), "--db", "my store.duckdb").stdout
    assert "The store holds runs from 2025-02-03 00:00 to 2025-03-10 00:00." in flowed(screen)
    assert screen.endswith("next: failchain weekly --db 'my store.duckdb' --until latest\n")
    assert failchain.json("weekly", "--db", "my store.duckdb", "--until", "latest")["chains"] > 0


def test_a_week_without_failures_still_lists_what_is_gone(failchain, log):
    log.add(tool(CRASH), at=LAST_WEEK)
    log.healthy(2)
    screen = flowed(failchain("weekly", failchain.log(log.records), *UNTIL).stdout)
    assert "0.0% went wrong" in screen
    assert "ZeroDivisionError" in screen.partition("Gone since")[2]


def test_cron_needs_only_home(failchain, two_weeks, tmp_path):
    def in_cron(*arguments):
        # The path stands in for an installation.
        program = f"import sys; sys.path.insert(0, {str(ROOT)!r}); from failchain_cli.__main__ import main; main()"
        command = [sys.executable, "-c", program, "weekly", *arguments, *UNTIL]
        return subprocess.run(command, env={"HOME": str(tmp_path)}, cwd="/", capture_output=True, check=True)

    in_cron(failchain.log(two_weeks))
    text = in_cron()
    assert "30 ↑ +25" in flowed(text.stdout.decode())
    assert b"\x1b" not in text.stdout
    assert text.stderr == b""
    assert json.loads(in_cron("--format", "json").stdout)["chains"] == 100


@pytest.mark.parametrize("width", [80, 120])
def test_chinese_text_fits_the_terminal(failchain, log, width):
    error = "上游服务返回了一个无法识别的状态，请联系管理员处理" * 4
    log.add(tool(error, "查询物流信息"), ending("工具执行失败"), times=3, task_type="物流查询")
    failchain("ingest", failchain.log(log.records))
    [cluster] = failchain.json("weekly", *UNTIL)["clusters"]
    for command in (("weekly", *UNTIL, "--sample", 2), ("cluster", cluster["id"]), ("audit", "unknown")):
        screen = failchain(*command, env={"COLUMNS": str(width)}).stdout
        assert "上游服务" in screen
        assert max(map(cell_len, screen.splitlines())) <= width


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("--window", "soon"), "not a length of time"),
        (("--window", "0h"), "not a length of time"),
        (("--window", "99999w"), "do not fit in the calendar"),
        (("--until", "yesterday-ish"), "cannot read the time"),
        (("--since", "2999-01-01"), "the window is empty"),
        (("--since", "2025-01-01", "--until", "2025-02-01", "--window", "1d"), "at most two"),
        (("--batch-above", "30"), "a fraction"),
    ],
)
def test_a_wrong_call_says_why(failchain, arguments, said):
    assert said in flowed(failchain("weekly", *arguments, status=2).stderr)


@pytest.mark.parametrize(
    ("window", "until", "heading"),
    [
        ("1d", "2025-03-11", "Mon 10 Mar 2025"),
        ("1w", "2025-01-03", "Fri 27 Dec 2024 to Thu 2 Jan 2025"),
        ("12h", "2025-03-11T06:00", "Mon 10 Mar 18:00 to Tue 11 Mar 2025 06:00"),
        ("90s", "2025-03-10T17:00+08:00", "Mon 10 Mar 2025 08:58:30 to 09:00:00"),
    ],
)
def test_the_heading_names_the_window(failchain, window, until, heading):
    assert failchain("weekly", "--window", window, "--until", until).stdout.startswith(f"{heading} (UTC)")
