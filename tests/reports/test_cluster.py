import re
from datetime import timedelta

import pytest

from tests.conftest import ROOT
from tests.reports.runs import CRASH, THIS_WEEK, UNTIL, by_category, flowed, model, tool

DAY = timedelta(days=1)


@pytest.fixture
def cluster_id(failchain, log):
    log.healthy(30, release="1")
    log.healthy(2, release="1", at=THIS_WEEK + 3 * DAY)
    log.add(model("lane 7 is shut"), times=4, release="2", at=THIS_WEEK + DAY)
    log.add(model("lane 9 is shut"), times=6, release="2", at=THIS_WEEK + 2 * DAY)
    log.add(tool(CRASH), release="1")
    return by_category(failchain.json("weekly", failchain.log(log.records), *UNTIL)["clusters"])["unclassified"]["id"]


def test_history_variants_and_what_stands_out(failchain, cluster_id):
    report = failchain.json("cluster", cluster_id[:5].upper())

    assert (report["id"], report["chains"], report["template"]) == (cluster_id, 10, "lane <n> is shut")
    assert [(day["failures"], day["chains"]) for day in report["history"]] == [(0, 31), (4, 4), (6, 6), (0, 2)]
    assert report["variants"] == [
        {"message": "lane 9 is shut", "chains": 6},
        {"message": "lane 7 is shut", "chains": 4},
    ]
    assert report["stands_out"] == [{"field": "release", "value": "2", "share": 1, "baseline": 10 / 43}]
    screen = flowed(failchain("cluster", cluster_id).stdout)
    assert "without ids and numbers each message reads “lane <n> is shut”" in screen
    assert f"failchain show {report['examples'][0]}" in screen


def test_filters_narrow_it(failchain, cluster_id):
    assert failchain.json("cluster", cluster_id, "--since", "2025-03-12")["chains"] == 6
    assert "passes these filters" in failchain("cluster", cluster_id, "--tool", "search", status=2).stderr


def test_one_stray_date_does_not_coarsen_the_history(failchain, cluster_id, log):
    log.healthy(1, at=THIS_WEEK - 4000 * DAY)
    history = failchain.json("cluster", cluster_id, failchain.log(log.records))["history"]
    assert [day["failures"] for day in history] == [0] * 7 + [4, 6, 0]


def test_an_unknown_or_ambiguous_id(failchain, cluster_id):
    assert "no cluster has an id that starts with 'zz'" in failchain("cluster", "zz", status=2).stderr
    assert cluster_id in failchain("cluster", "", status=2).stderr


def test_the_example_in_the_help_works(failchain):
    [prefix] = re.findall(r"Example: failchain cluster (\w+) sample_logs", failchain("cluster", "--help").stdout)
    assert "whatever the wording of the errors" in flowed(failchain("cluster", prefix, ROOT / "sample_logs").stdout)
