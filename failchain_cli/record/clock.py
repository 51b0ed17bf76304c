"""Time, in one place, so that a test can replace it."""

import asyncio
import time


class Clock:
    """The real clock. A subclass that only pretends to sleep makes retries instant."""

    def time(self) -> float:
        """Seconds since 1970."""
        return time.time()

    def monotonic(self) -> float:
        return time.perf_counter()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    async def asleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
