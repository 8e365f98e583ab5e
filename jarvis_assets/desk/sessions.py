"""Who has given the password. Kept in memory, so a restart signs everyone out."""

import secrets
import threading
import time

COOKIE = "jarvis_session"
SESSION_SECONDS = 12 * 3600
MOST_TRIES_A_MINUTE = 10


class Sessions:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._ends: dict[str, float] = {}
        self._tries: list[tuple[float, str]] = []

    def may_try(self, client: str) -> bool:
        """Counts the try."""
        with self._lock:
            self._tries = [(at, who) for at, who in self._tries if at > time.monotonic() - 60]
            allowed = sum(who == client for _, who in self._tries) < MOST_TRIES_A_MINUTE
            if allowed:
                self._tries.append((time.monotonic(), client))
            return allowed

    def open(self) -> str:
        token = secrets.token_urlsafe(32)
        with self._lock:
            self._ends = {each: end for each, end in self._ends.items() if end > time.time()}
            self._ends[token] = time.time() + SESSION_SECONDS
        return token

    def close(self, token: str) -> None:
        with self._lock:
            self._ends.pop(token, None)

    def is_open(self, token: str) -> bool:
        return self._ends.get(token, 0) > time.time()
