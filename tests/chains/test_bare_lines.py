"""A logger's lines name no stage, so they say less about what failed and whether it was put right."""

import pytest


def verdict_on(failchain, *lines):
    log = failchain.folder / "app.log"
    log.write_text("".join(f"2025-05-31 10:00:0{n} {line}\n" for n, line in enumerate(lines)), encoding="utf-8")
    return failchain.verdicts(log)["r1"]


@pytest.mark.parametrize(
    ("next_line", "outcome"),
    [
        ("closing the session", "failed"),
        ("the call was not successful", "failed"),
        ("second attempt succeeded", "recovered"),
        ("重试成功", "recovered"),
    ],
)
def test_only_a_line_that_says_so_repairs_an_error(failchain, next_line, outcome):
    lines = ("ERROR request_id=r1 ReadTimeout: timed out", f"INFO request_id=r1 {next_line}")
    assert verdict_on(failchain, *lines)["outcome"] == outcome


@pytest.mark.parametrize(
    ("message", "owner"),
    [
        ("KeyError: 'city'", "unknown"),
        ("tool=weather KeyError: 'city'", "tool"),
        ("AuthenticationError: invalid api key", "config"),
    ],
)
def test_an_owner_that_depends_on_the_place_needs_one(failchain, message, owner):
    assert verdict_on(failchain, f"ERROR request_id=r1 {message}")["owner"] == owner


def test_an_error_that_was_only_warned_of_is_one_that_the_run_got_past(failchain):
    assert verdict_on(failchain, 'WARNING request_id=r1 cache miss err="connection refused"')["outcome"] == "recovered"
