import json

import pytest

from tests.reports.runs import CRASH, LAST_WEEK, LONG_AGO, THROTTLED, UNTIL, model, tool


@pytest.fixture
def a_quarter_fails(failchain, log):
    for week in ({}, {"at": LAST_WEEK}):
        log.add(tool(CRASH), times=2, **week)
        log.healthy(6, **week)
    failchain("ingest", failchain.log(log.records))


@pytest.mark.usefixtures("a_quarter_fails")
@pytest.mark.parametrize("command", ["blame", "weekly"])
def test_fail_above_prints_the_report_and_says_why(failchain, command):
    assert failchain(command, *UNTIL, "--fail-above", 0.25).stderr == ""
    tripped = failchain(command, *UNTIL, "--fail-above", 0.24, "--format", "json", status=1)
    assert json.loads(tripped.stdout)["failure_rate"] == 0.25
    assert "the failure rate is 0.25" in tripped.stderr


@pytest.mark.parametrize("rate", ["5", "-0.1", "nan", "5%"])
def test_a_rate_is_a_fraction(failchain, rate):
    assert "--fail-above" in failchain("weekly", "--fail-above", rate, status=2).stderr


def test_a_gate_with_no_runs_passes_with_a_warning(failchain):
    warned = failchain("weekly", "--fail-above", 0, "--fail-on-new").stderr
    assert warned.count("had no runs to judge") == 2


@pytest.mark.usefixtures("a_quarter_fails")
def test_fail_on_new_sees_new_and_regressed_clusters_below_the_top(failchain, log):
    gated = (*UNTIL, "--fail-on-new", "--top", 1)
    failchain("weekly", *gated)
    log.add(model(THROTTLED))
    assert " is new: " in failchain("weekly", failchain.log(log.records), *gated, status=1).stderr
    log.add(model(THROTTLED), at=LONG_AGO)
    assert " is regressed: " in failchain("weekly", failchain.log(log.records), *gated, status=1).stderr


@pytest.mark.usefixtures("a_quarter_fails")
def test_output_replaces_the_file_whole_even_when_a_gate_trips(failchain):
    path = failchain.folder / "reports" / "week.md"
    path.parent.mkdir()
    path.write_text("last week")
    with path.open() as already_reading:
        done = failchain("weekly", *UNTIL, "--format", "markdown", "--output", path, "--fail-above", 0, status=1)
        assert already_reading.read() == "last week"
    assert done.stdout == ""
    assert path.read_text().startswith("# Mon 10 Mar to Sun 16 Mar 2025")
    assert list(path.parent.iterdir()) == [path]


def test_output_to_a_missing_folder_is_a_wrong_call(failchain):
    assert "nowhere" in failchain("weekly", "--output", "nowhere/week.txt", status=2).stderr
