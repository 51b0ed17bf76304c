def explained(command, *arguments):
    [explanation] = command.json("rules", "explain", *arguments)["rules"]
    return explanation


def test_the_rules_that_fired_are_listed_with_the_root_first(samples):
    rules = samples.json("rules", "explain", "e77c")["rules"]
    assert [(rule["rule"], rule["positions"]) for rule in rules] == [
        ("server-error", [2]),
        ("error-returned-as-text", [2]),
        ("error-leaked-into-answer", [2, 4]),
    ]
    assert "names the root cause (step 2)" in samples("rules", "explain", "e77c").stdout


def test_no_rule_fires_on_a_healthy_run(quick):
    quick("ingest", quick.log([{"trace_id": "run", "tool": "search", "output": "found"}]))
    assert "No rule fired." in quick("rules", "explain", "run").stdout


def test_a_miss_names_the_condition_and_the_values_that_it_saw(quick):
    step = {"trace_id": "run", "stage": "model_output", "error": "timed out", "timeout_ms": 900, "queue_ms": 40}
    quick("ingest", quick.log([step]))
    miss = explained(quick, "run", "timeout-below-queue-time")
    assert (miss["fired"], miss["positions"]) == (False, [1])
    assert miss["wants"] == ["queue_ms is at least its timeout_ms"]
    assert miss["found"] == {"queue_ms": "40", "timeout_ms": "900"}
    screen = quick("rules", "explain", "run", "quota-exhausted").stdout
    assert all(text in screen for text in ("did not fire", "http_status is 402", "http_status is not logged"))


def test_a_miss_names_the_link_that_stopped_a_chain(quick):
    reply = {"trace_id": "run", "stage": "dependency_call", "output": {"cursor": None}}
    crash = {"trace_id": "run", "tool": "t", "error": "'NoneType' has no attribute 'x'", "traceback": "depot.x"}
    quick("ingest", quick.log([reply, crash]))
    miss = explained(quick, "run", "crash-on-downstream-null")
    assert "link 'crash' (2 of 2)" in miss["because"]
    assert (miss["found"]["traceback"], miss["found"]["$reply.null_keys"]) == ("depot.x", "cursor")


def test_a_miss_tells_too_few_steps_from_a_step_that_cancels(quick):
    quick("ingest", quick.log([{"trace_id": "run", "tool": "poll"}] * 2 + [{"trace_id": "run", "stage": "answer"}]))
    for times, because in {
        3: "fewer than 3 steps fit",
        2: "a later step cancels it, in which stage is final_output",
    }.items():
        link = f"{{as: poll, when: {{name: poll}}, times: {times}, never: {{stage: final_output}}}}"
        (quick.folder / "own.yaml").write_text(
            f"{{id: polls, title: polls, category: orchestration.loop, chain: [{link}]}}"
        )
        assert explained(quick, "run", "polls", "--rules", "own.yaml")["because"] == because


def test_a_rule_that_lost_names_the_winner(samples):
    miss = explained(samples, "a1b2", "null-dereference")
    assert miss["because"] == "its conditions hold, but crash-on-downstream-null explains the run instead"


def test_every_rule_can_be_asked_about(samples):
    rules = samples.json("rules", "list")["rules"]
    one_of_each_kind = {(rule["role"], rule["source"].split(":")[0]): rule["id"] for rule in rules}
    for rule in one_of_each_kind.values():
        assert explained(samples, "e77c", rule)["because"]
