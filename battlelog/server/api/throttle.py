"""Limits each caller's rate of requests, so that one cannot hold up the other tables."""

import time
from collections.abc import Hashable

from cachetools import LRUCache

_CALLERS_KEPT = 10_000


class Throttle:
    def __init__(self, per_second: float, burst: float) -> None:
        self.per_second = per_second
        self.burst = burst
        self._buckets: LRUCache[Hashable, tuple[float, float]] = LRUCache(_CALLERS_KEPT)

    def allows(self, caller: Hashable) -> bool:
        now = time.monotonic()
        left, then = self._buckets.get(caller, (self.burst, now))
        left = min(self.burst, left + (now - then) * self.per_second)
        self._buckets[caller] = (left - 1 if left >= 1 else left, now)
        return left >= 1
