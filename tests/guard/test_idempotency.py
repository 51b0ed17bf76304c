import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

from failchain_cli.guard import Guard, Ledger
from tests.record.logs import FakeClock


class Till:
    def __init__(self):
        self.charges = 0
        self.may_answer = threading.Event()

    def charge(self):
        self.charges += 1
        receipt = f"receipt {self.charges}"
        self.may_answer.wait()
        return receipt


def test_concurrent_calls_with_one_key_charge_once(run):
    till = Till()
    threading.Timer(0.05, till.may_answer.set).start()
    with ThreadPoolExecutor(8) as pool:
        calls = [
            pool.submit(Guard(run.trace).call, till.charge, side_effects=True, idempotency_key="order-1")
            for _ in range(8)
        ]
    assert {call.result().payload for call in calls} == {"receipt 1"}
    assert sorted(step["status"] for step in run.steps()) == ["ok"] + ["skipped"] * 7
    assert run.verdict().outcome == "ok"


def test_a_waiting_task_takes_over_when_the_first_fails(run):
    answers = [PermissionError("permission denied"), "paid"]

    async def pay():
        await asyncio.sleep(0)
        if isinstance(answer := answers.pop(0), Exception):
            raise answer
        return answer

    async def main():
        return await asyncio.gather(*(Guard(run.trace).acall(pay, idempotency_key="k") for _ in range(3)))

    assert [(result.payload, result.attempts) for result in asyncio.run(main())] == [
        (None, 1),
        ("paid", 1),
        ("paid", 0),
    ]


def test_an_answer_that_comes_after_the_watchdog_is_used_instead_of_a_second_charge(run):
    till, threads = Till(), []

    def charge():
        threads.append(threading.current_thread())
        return till.charge()

    class AnswersDuringThePause(FakeClock):
        def sleep(self, seconds):
            till.may_answer.set()
            threads[0].join()

    guard = Guard(run.trace, timeout=0.1, clock=AnswersDuringThePause())
    assert guard.call(charge, side_effects=True, idempotency_key="k").payload == "receipt 1"
    assert till.charges == 1


def test_a_key_belongs_to_one_tool_and_one_trace_unless_a_ledger_is_shared(run):
    till = Till()
    till.may_answer.set()

    def charge(key, ledger=None):
        return Guard(run.recorder.trace(), ledger=ledger).call(till.charge, idempotency_key=key).payload[-1]

    assert [charge("a"), charge("a")] == ["1", "2"]
    ledger = Ledger(size=2)
    assert [charge(key, ledger) for key in "aabca"] == ["3", "3", "4", "5", "6"]
    assert Guard(ledger=ledger).call(lambda: "mailed", idempotency_key="a").payload == "mailed"


def test_two_functions_of_one_name_do_not_share_a_key(run):
    class Payments:
        def create(self):
            return "paid"

    class Letters:
        def create(self):
            return "mailed"

    tools = [Payments().create, Letters().create, lambda: "packed", lambda: "shipped"]
    results = [Guard(run.trace).call(tool, idempotency_key="order-1").payload for tool in tools]
    assert results == ["paid", "mailed", "packed", "shipped"]


def test_a_key_that_comes_again_with_other_arguments_is_refused(run):
    paid = []

    def pay(amount, currency):
        paid.append(amount)

    calls = [{"amount": 1, "currency": "EUR"}, {"currency": "EUR", "amount": 1}, {"amount": 2, "currency": "EUR"}]
    _, repeated, changed = (Guard(run.trace).call(pay, args, idempotency_key="k") for args in calls)
    assert paid == [1]
    assert repeated.success
    assert (changed.success, changed.code, changed.needs_human) == (False, "key_reused", True)


def test_a_decimal_is_compared_by_value_and_a_connection_is_not_compared(run):
    def pay(amount, connection):
        return "paid"

    calls = [{"amount": Decimal(amount), "connection": object()} for amount in ("9.50", "9.50", "95")]
    results = [Guard(run.trace).call(pay, args, idempotency_key="k") for args in calls]
    assert [(result.success, result.attempts) for result in results] == [(True, 1), (True, 0), (False, 0)]
