"""Rate limits. They are counted in each process, so they cost no trip to Redis."""

import math
import time
from collections import OrderedDict

from sandlot.server.errors import Refusal
from sandlot.server.limits import Rate

_MOST_KEYS = 100_000


class Bucket:
    """A token bucket, kept as the time at which it will be full again."""

    __slots__ = ("_full_at", "_rate")

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._full_at = 0.0

    def wait(self, now: float) -> float:
        """Take a token and return 0, or return the seconds until there is one."""
        burst, per_second = self._rate
        full_at = max(self._full_at, now) + 1 / per_second
        if (excess := full_at - now - burst / per_second) > 1e-6:
            return excess
        self._full_at = full_at
        return 0

    def is_full(self, now: float) -> bool:
        return self._full_at <= now


def too_fast(what: str, wait: float) -> Refusal:
    seconds = math.ceil(wait)
    return Refusal("rate_limited", f"too many {what}; try again in {seconds} s", "too_fast", seconds=seconds)


class Throttle:
    def __init__(self, *, enabled: bool) -> None:
        self.enabled = enabled
        self._buckets: OrderedDict[tuple[str, Rate, str], Bucket] = OrderedDict()

    def spend(self, what: str, rate: Rate, who: str) -> None:
        if not self.enabled:
            return
        now, key = time.monotonic(), (what, rate, who)
        bucket = self._buckets.setdefault(key, Bucket(rate))
        self._buckets.move_to_end(key)
        wait = bucket.wait(now)
        while len(self._buckets) > _MOST_KEYS or next(iter(self._buckets.values())).is_full(now):
            self._buckets.popitem(last=False)
        if wait:
            raise too_fast(what, wait)
