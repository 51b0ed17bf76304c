from tests.reports.runs import CRASH, NO_CREDIT, OVERLOADED, THROTTLED, UNTIL, ending, flowed, model, tool


def codes(failchain, log):
    return {code["code"]: code for code in failchain.json("audit", "codes", failchain.log(log.records))["codes"]}


def test_a_message_that_hides_three_causes_is_unfit(failchain, log):
    for times, error in enumerate([THROTTLED, NO_CREDIT, OVERLOADED], 1):
        log.add(model(error), ending(f"request {times}00001 failed"), times=times)
    for step in (model(THROTTLED), tool(CRASH), tool("it broke")):
        log.add(step, ending("请稍后再试"), times=3)
    log.add(model(THROTTLED), model(), ending())

    found = codes(failchain, log)
    assert [(name, code["chains"], code["known_causes"], code["unfit"]) for name, code in found.items()] == [
        ("request <n> failed", 6, 3, True),
        ("请稍后再试", 9, 2, False),
    ]
    assert [(cause["chains"], cause["suggested_code"]) for cause in found["request <n> failed"]["causes"]] == [
        (3, "DEPENDENCY_OVERLOADED"),
        (2, "RATE_LIMIT_QUOTA"),
        (1, "RATE_LIMIT_THROTTLED"),
    ]
    assert "2 rate_limit.quota config RATE_LIMIT_QUOTA" in flowed(failchain("audit", "codes").stdout)
    assert "vague error “request <n> failed” hid 3 causes in 6 runs" in flowed(failchain("weekly", *UNTIL).stdout)


def test_numbered_codes_are_not_merged_and_then_accused(failchain, log):
    for number, error in enumerate([THROTTLED, NO_CREDIT, OVERLOADED]):
        log.add(model(error), ending(f"E100{number}"))
    assert {name: code["unfit"] for name, code in codes(failchain, log).items()} == dict.fromkeys(
        ["E1000", "E1001", "E1002"], False
    )


def test_a_logged_code_or_category_is_audited_too(failchain, log):
    for error in (THROTTLED, NO_CREDIT, OVERLOADED):
        log.add(model(error, error_code="LLM_ERROR", error_category="network"))
    unfit = {(code["field"], name) for name, code in codes(failchain, log).items() if code["unfit"]}
    assert unfit == {("error_code", "LLM_ERROR"), ("error_category", "network")}
