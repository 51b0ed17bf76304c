"""The success rate of one seeded batch as the guard's parts are added: `python tests/benchmarks/guard.py`.

The faults and their shares are invented, and reflection is a script that is right four times in five. So the figures
show which faults each part removes and what that costs in calls, not what a real agent would gain.
"""

import random
from collections import Counter
from typing import Any

from failchain_cli.guard import Guard, ReflectionRequest, not_empty
from failchain_cli.record import Clock

TASKS, SEED = 2000, 7
# Drawn afresh for each request.
PASSING = {"throttled": 0.08, "overloaded": 0.05, "timeout": 0.04, "empty": 0.08}
# Drawn once for each task.
LASTING = {"wrong argument": 0.08, "service down": 0.04, "forbidden": 0.03}
ERRORS = {
    "throttled": RuntimeError("429 Too Many Requests"),
    "overloaded": RuntimeError("503 Service Unavailable"),
    "service down": RuntimeError("503 Service Unavailable"),
    "timeout": TimeoutError("read timed out"),
    "forbidden": RuntimeError("403 Forbidden"),
}


class CountedSleep(Clock):
    slept = 0.0

    def sleep(self, seconds: float) -> None:
        self.slept += seconds


def draw(dice: random.Random, shares: dict[str, float]) -> str | None:
    return dice.choices([*shares, None], [*shares.values(), 1 - sum(shares.values())])[0]


class Task:
    """Meets the same faults in the same order under every guard."""

    def __init__(self, number: int, counts: Counter[str]) -> None:
        self.counts = counts
        self.service_dice, self.model_dice = (random.Random(f"{SEED} {number} {who}") for who in ("service", "model"))
        self.lasting = draw(self.service_dice, LASTING)
        self.args = {"keyword" if self.lasting == "wrong argument" else "query": "tea"}

    def search(self, query: str) -> list[str]:
        return self.request(self.lasting if self.lasting in ERRORS else None)

    def mirror(self, query: str) -> list[str]:
        return self.request(None)

    def request(self, lasting: str | None) -> list[str]:
        self.counts["requests"] += 1
        fault = lasting or draw(self.service_dice, PASSING)
        if fault in ERRORS:
            raise ERRORS[fault].with_traceback(None)
        return [] if fault == "empty" else ["green tea"]

    def reflect(self, request: ReflectionRequest) -> Any:
        self.counts["reflections"] += 1
        if self.model_dice.random() < 0.2:
            return "I am not sure."
        if request.code.startswith("parse."):
            return {"action": "retry", "args": {"query": "tea"}}
        return {"action": "switch_tool", "tool": "mirror" if request.tool == "search" else "search"}


def run(task: Task, parts: int, clock: Clock) -> object:
    if parts == 0:
        try:
            return task.search(**task.args)
        except Exception:
            return None
    validate, reflect = not_empty if parts >= 2 else None, task.reflect if parts >= 3 else None
    guard = Guard(validate=validate, reflect=reflect, tools=[task.mirror], clock=clock)
    result = guard.call(task.search, task.args, side_effects=False)
    task.counts["to a person"] += result.needs_human
    return result.payload if result.success else None


if __name__ == "__main__":
    columns = ("right", "silently empty", "to a person", "requests", "reflections")
    print(f"{'per 100 tasks':14}" + "".join(f"{name:>16}" for name in (*columns, "seconds paused")))
    for parts, name in enumerate(("no guard", "+ retries", "+ validation", "+ reflection")):
        random.seed(SEED)  # the jitter
        counts: Counter[str] = Counter()
        clock = CountedSleep()
        for number in range(TASKS):
            payload = run(Task(number, counts), parts, clock)
            counts["right"] += bool(payload)
            counts["silently empty"] += payload == []
        figures = (*(counts[column] for column in columns), clock.slept)
        print(f"{name:14}" + "".join(f"{100 * figure / TASKS:16.1f}" for figure in figures))
