"""Counts of what each person did lately. They are kept in memory, so nothing of a stranger is stored."""

import threading
from collections.abc import Hashable
from datetime import datetime, timedelta


class Allowance:
    def __init__(self, period: timedelta):
        self._period = period
        self._lock = threading.Lock()
        self._used: dict[Hashable, list[datetime]] = {}

    def take(self, who: Hashable, most: int, now: datetime) -> bool:
        """Uses one of their `most` turns in the period, if one is left."""
        with self._lock:
            since = now - self._period
            recent = [at for at in self._used.pop(who, ()) if at > since]
            # Entries stand in the order of last use, so those that have lapsed are at the front.
            while self._used and self._used[oldest := next(iter(self._used))][-1] <= since:
                del self._used[oldest]
            allowed = len(recent) < most
            if kept := [*recent, now] if allowed else recent:
                self._used[who] = kept
            return allowed
