"""Things to do later, each on a thread."""

import heapq
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count


class Timeline:
    def __init__(self, threads):
        self._pool = ThreadPoolExecutor(threads)
        self._planned, self._running = [], []
        self._order, self._lock = count(), threading.Lock()

    def after(self, seconds, action, *arguments):
        with self._lock:
            heapq.heappush(self._planned, (time.monotonic() + seconds, next(self._order), action, arguments))

    def advance(self):
        """Start what is due, and raise what a finished action raised. True if nothing is left."""
        with self._lock:
            for finished in [future for future in self._running if future.done()]:
                self._running.remove(finished)
                finished.result()
            while self._planned and self._planned[0][0] <= time.monotonic():
                *_, action, arguments = heapq.heappop(self._planned)
                self._running.append(self._pool.submit(action, *arguments))
            return not (self._planned or self._running)

    def close(self):
        self._pool.shutdown(cancel_futures=True)
