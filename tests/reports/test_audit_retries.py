from tests.reports.runs import BAD_JSON, CRASH, FORBIDDEN, NO_CREDIT, THROTTLED, ending, flowed, model, tool


def attempts(report):
    return [(row["attempt"], row["calls"], row["succeeded"]) for row in report["by_attempt"]]


def test_what_futile_retries_cost(failchain, log):
    log.add(*[model(NO_CREDIT, duration_ms=200, tokens_in=1000)] * 4, trace_id="no-credit")
    log.add(*[tool(FORBIDDEN, duration_ms=50)] * 2, times=2)
    log.add(model(THROTTLED), model(THROTTLED), model(), ending())
    log.healthy(6)

    report = failchain.json("audit", "retries", failchain.log(log.records))
    assert [report[key] for key in ("retries", "futile_attempts", "futile_ms", "futile_tokens")] == [7, 5, 700, 3000]
    assert [(w["name"], w["category"], w["chains"], w["attempts"]) for w in report["futile"]] == [
        ("chat", "rate_limit.quota", 1, 3),
        ("search", "access.permission", 2, 2),
    ]
    assert attempts(report) == [(1, 10, 6), (2, 4, 0), (3, 2, 1), (4, 1, 0)]
    screen = flowed(failchain("audit", "retries").stdout)
    assert screen.startswith("5 of 7 retries could not work, at a cost of 700 ms and 3,000 tokens")
    assert screen.endswith("failchain show no-credit")


def test_other_arguments_and_paging_are_no_retries(failchain, log):
    log.add(tool(FORBIDDEN), tool(FORBIDDEN, input={"q": "y"}))
    log.add(tool(), tool(), ending())
    assert attempts(failchain.json("audit", "retries", failchain.log(log.records))) == [(1, 4, 2)]


def test_a_logged_attempt_number_is_believed(failchain, log):
    log.add(model(attempt=3), ending())
    assert attempts(failchain.json("audit", "retries", failchain.log(log.records))) == [(3, 1, 1)]


def test_the_ladder_gives_each_failure_to_the_cheapest_remedy(failchain, log):
    null = {"stage": "dependency_call", "name": "depot", "output": '{"city": null}'}
    log.add(model(THROTTLED), times=4)
    log.add(null, tool("'NoneType' object has no attribute 'strip'", traceback='reply["city"].strip()'), times=3)
    log.add(*BAD_JSON, times=2)
    log.add(model(NO_CREDIT))
    log.add(tool(CRASH), tool(input={"q": "y"}), ending())

    ladder = failchain.json("audit", "retries", failchain.log(log.records))["ladder"]
    assert [tuple(rung.values()) for rung in ladder] == [
        ("backoff", 4, 4),
        ("check_empty_results", 3, 7),
        ("reflection", 2, 9),
        ("person", 1, 10),
    ]


def test_the_request_inside_a_model_call_is_that_same_attempt(failchain, log):
    def call(step_id, error=None):
        inside = {"parent_id": step_id, "error": error}
        return model(error, step_id=step_id), {"stage": "dependency_call", "step_id": f"{step_id}.1", **inside}

    log.add(*call("a"), ending())
    log.add(model(step_id="a"), model(step_id="b", parent_id="a"), ending())
    log.add(*call("a", THROTTLED), *call("b"), ending())
    assert attempts(failchain.json("audit", "retries", failchain.log(log.records))) == [(1, 3, 2), (2, 1, 1)]
