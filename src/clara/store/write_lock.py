"""SQLite takes one writer at a time. Threads queue here rather than in its busy handler, which polls."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager


class WriteLock:
    """First come, first served, except that whoever has a caller waiting goes ahead of Clara's own work."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._held = False
        self._ahead: deque[threading.Event] = deque()
        self._behind: deque[threading.Event] = deque()

    @contextmanager
    def held(self, *, ahead: bool) -> Iterator[None]:
        turn, queue = threading.Event(), self._ahead if ahead else self._behind
        try:
            with self._guard:
                queue.append(turn)
                if not self._held:
                    self._pass_on()
            turn.wait()
            yield
        finally:
            with self._guard:
                # Ctrl-C can end the wait before the turn has come.
                self._pass_on() if turn.is_set() else queue.remove(turn)

    def _pass_on(self) -> None:
        queue = self._ahead or self._behind
        self._held = bool(queue)
        if queue:
            queue.popleft().set()
