"""Remembers the calls that have an idempotency key."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field

from failchain_cli.guard.result import ToolResult
from failchain_cli.guard.watchdog import Raised, Returned


@dataclass
class Claim:
    """One tool's key. Only the call that holds it changes it."""

    result: ToolResult | None = None
    arguments: bytes | None = None  # of the call that gave that result
    released: "Future[None] | None" = None  # set while a call holds it
    stragglers: "list[Future[Returned | Raised]]" = field(default_factory=list)

    def late_answer(self) -> Returned | None:
        """What an attempt returned after the watchdog had given up on it."""
        for straggler in [each for each in self.stragglers if each.done()]:
            self.stragglers.remove(straggler)
            if straggler.exception() is None and isinstance(outcome := straggler.result(), Returned):
                return outcome
        return None


class Ledger:
    """The first results of the newest `size` keys, in memory. Each trace has one; share one to span traces."""

    def __init__(self, size: int = 10_000) -> None:
        self._size = size
        self._lock = threading.Lock()
        self._claims: OrderedDict[tuple[Hashable, str], Claim] = OrderedDict()

    def claim(self, tool: Hashable, key: str) -> "Claim | Future[None]":
        """The claim, now the caller's to release; or else the future that ends when its holder does."""
        with self._lock:
            claim = self._claims.setdefault((tool, key), Claim())
            if claim.released:
                return claim.released
            claim.released = Future()
            claim.released.set_running_or_notify_cancel()  # a waiter that is cancelled must not cancel it
            self._claims.move_to_end((tool, key))
            while len(self._claims) > self._size and not next(iter(self._claims.values())).released:
                self._claims.popitem(last=False)
            return claim

    def release(self, claim: Claim) -> None:
        with self._lock:
            released, claim.released = claim.released, None
        if released:
            released.set_result(None)
