from failchain_cli.guard import Breaker, Guard


def works():
    return "fine"


def denied():
    raise PermissionError("permission denied")


def task(run, breaker, task_type, *tools):
    guard = Guard(run.recorder.trace(task_type=task_type), breaker=breaker, timeout=None)
    return [guard.call(tool) for tool in tools][-1]


def test_the_thirteenth_failure_in_a_row_stops_that_task_type_alone(run):
    breaker = Breaker(failure_rate=1)
    codes = [task(run, breaker, "summarise", works, denied).code for _ in range(14)]
    assert codes == ["access.permission"] * 13 + ["breaker_open"]
    assert task(run, breaker, "translate", works).success
    breaker.reset("summarise")
    assert task(run, breaker, "summarise", works).success


def test_a_run_that_succeeds_ends_the_streak(run):
    breaker = Breaker(failure_rate=1)
    for tool in [denied] * 12 + [works] + [denied] * 12:
        task(run, breaker, "summarise", works, tool)
    assert breaker.why_open("summarise") is None


def test_the_failure_rate_stops_the_whole_batch(run):
    breaker = Breaker(failure_rate=0.25, min_calls=8)
    for number, tool in enumerate([denied] * 3 + [works] * 5):
        assert task(run, breaker, f"type {number}", tool).attempts == 1
    refused = task(run, breaker, "another", works)
    assert (refused.attempts, refused.needs_human) == (0, True)
    assert "3 of the batch's last 8 calls failed" in refused.message
    breaker.reset()
    assert task(run, breaker, "another", works).success
