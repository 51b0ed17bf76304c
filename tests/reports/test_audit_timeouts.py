from tests.reports.runs import THROTTLED, TIMED_OUT, flowed, model, tool


def only_target(failchain, log, *limits):
    at = [word for limit in limits for word in ("--at", limit)]
    [target] = failchain.json("audit", "timeouts", failchain.log(log.records), *at)["targets"]
    target["latency"] = {name: tuple(bounds.values()) for name, bounds in target["latency"].items()}
    target["would_finish"] = [tuple(case.values()) for case in target["would_finish"]]
    return target


def test_percentiles_of_calls_that_all_finished(failchain, log):
    for tenths in range(1, 21):
        log.add(tool(duration_ms=100 * tenths, timeout_ms=3000))
    log.add(tool(THROTTLED, duration_ms=5))

    target = only_target(failchain, log, "1500ms", "2s")
    assert (target["name"], target["calls"], target["cut_off"], target["timeout_ms"]) == ("search", 20, 0, 3000)
    assert target["latency"] == {"p50": (1000, 1000), "p90": (1800, 1800), "p95": (1900, 1900), "p99": (2000, 2000)}
    assert target["would_finish"] == [(1500, 0.75, 0.75), (2000, 1, 1)]


def test_a_call_that_was_cut_off_gives_only_a_lower_bound(failchain, log):
    log.add(model(duration_ms=400, timeout_ms=1000), times=8)
    log.add(model(TIMED_OUT, duration_ms=1000, timeout_ms=1000))
    log.add(model("model request failed", duration_ms=998, timeout_ms=1000))

    target = only_target(failchain, log, "1s", "60s")
    assert (target["cut_off"], target["latency"]["p50"], target["latency"]["p95"]) == (2, (400, 400), (1000, None))
    assert target["would_finish"] == [(1000, 0.8, 0.8), (60_000, 0.8, None)]
    screen = flowed(failchain("audit", "timeouts").stdout)
    assert "model chat 10 2 1 s 400 ms ≥1 s" in screen
    assert "within 500 ms 1 s 2 s 3 s 5 s finish 80% 80% ≥80% ≥80% ≥80%" in screen


def test_a_logged_queue_time_gives_a_range(failchain, log):
    for serving in (300, 700):
        log.add(model(duration_ms=100 + serving, queue_ms=100, timeout_ms=1000), times=4)
    log.add(model(TIMED_OUT, duration_ms=1000, queue_ms=2500, timeout_ms=1000), times=2)

    target = only_target(failchain, log, "2s", "3s", "5s")
    assert target["latency"]["p95"] == (2800, 3200)
    assert target["would_finish"] == [(2000, 0.8, 0.8), (3000, 0.8, 1), (5000, 1, 1)]
    screen = flowed(failchain("audit", "timeouts").stdout)
    assert "2.8-3.2 s" in screen
    assert "finish 40% 80% 80% 80-100% 100%" in screen


def test_no_limit_and_nonsense_are_no_timeout(failchain, log):
    for value in (-1, 0, "inf", "NaN", "soon", [1]):
        log.add(tool(duration_ms=50, timeout_ms=value, queue_ms=value))
    log.add(tool(TIMED_OUT, duration_ms=70, timeout_ms=-1, queue_ms="inf"))
    target = only_target(failchain, log)
    assert (target["calls"], target["timeout_ms"], target["latency"]["p99"]) == (7, None, (70, None))
