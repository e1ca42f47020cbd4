"""Keeping one process under AppFolio's rate limits, and quiet for as long as AppFolio asks."""

import threading
import time
from collections import deque

from clara.channels.sender import TryLater

LIMITS = ((8, 1.2), (256, 61.0), (4096, 3601.0))
"""Requests in so many seconds. Each window is a little long, since requests do not travel equally fast."""


class Pace:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._sent: deque[float] = deque(maxlen=max(count for count, _ in LIMITS))
        self._paused_until = 0.0

    def pause(self, seconds: float) -> None:
        with self._lock:
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def take_turn(self, patience: float) -> None:
        """Wait until a request may go. Raises TryLater if that is more than `patience` seconds away."""
        while (wait := self._reserve()) > 0:
            if wait > patience:
                raise TryLater("AppFolio's limit on requests has been reached.", wait)
            time.sleep(wait)

    def _reserve(self) -> float:
        with self._lock:
            now = time.monotonic()
            full = (self._sent[-count] + seconds for count, seconds in LIMITS if len(self._sent) >= count)
            wait = max([self._paused_until, *full]) - now
            if wait <= 0:
                self._sent.append(now)
            return wait
