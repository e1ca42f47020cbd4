"""Temporal's own dev server on loopback, started, watched and stopped by Clara."""

import json
import os
import signal
import socket
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil
from filelock import FileLock, Timeout

from clara.engine.programs import program
from clara.errors import ClaraError

START_SECONDS = 90
# The reader ends the server when Clara's end of the pipe closes, so even SIGKILL leaves no orphan.
_TIED_TO_STDIN = 'exec 3<&0; (cat <&3 >/dev/null; kill -KILL 0) & exec "$@" </dev/null 3<&-'


def free_port(wanted: int = 0) -> int:
    """Raises OSError if the one wanted is taken."""
    with socket.create_server(("127.0.0.1", wanted)) as probe:
        return int(probe.getsockname()[1])


class HomeInUse(ClaraError):
    pass


def temporal_program() -> Path:
    return program("temporal", "temporalio-cli >=1.7")


def home_lock(home: Path) -> FileLock:
    """Held by the Clara whose dev server runs in this home. Raises Timeout at once if one does."""
    return FileLock(home / "clara.lock", timeout=0)


def forget_workflows(home: Path) -> None:
    """Only under the home's lock. The next start gives each open matter a new workflow."""
    for file in home.glob("temporal.db*"):
        file.unlink()


class DevServer:
    def __init__(self, home: Path, *, keep_state: bool = True) -> None:
        self._home = home
        self._record = home / "temporal.json"
        self._lock = home_lock(home)
        self._state = home / "temporal.db" if keep_state else None
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="temporal-watcher", daemon=True)
        self._process: subprocess.Popen[bytes] | None = None
        self.port = free_port()

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"

    def running_address(self) -> str:
        """Where the server of the Clara that holds this home listens."""
        return f"127.0.0.1:{self._recorded('port')}"

    def _recorded(self, name: str) -> int:
        return int(json.loads(self._record.read_text())[name])

    def __enter__(self) -> Self:
        self._home.mkdir(parents=True, exist_ok=True, mode=0o700)
        try:
            self._lock.acquire()
        except Timeout:
            raise HomeInUse(f"Clara is already running in {self._home}.") from None
        try:
            self._binary = temporal_program()
            self._reclaim_orphan()
            with suppress(OSError, ValueError):  # The same port as last time, where workers still look.
                self.port = free_port(self._recorded("port"))
            self._start()
            self._await_port()
        except BaseException:
            self.__exit__()
            raise
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        if self._watcher.is_alive():
            self._watcher.join()
        self._stop()
        self._lock.release()

    def _start(self) -> None:
        command = [str(self._binary), "server", "start-dev", "--headless", "--log-level", "error"]
        command += ["--ip", "127.0.0.1", "--port", str(self.port)]
        if self._state:
            command += ["--db-filename", str(self._state), "--sqlite-pragma", "journal_mode=WAL"]
            command += ["--sqlite-pragma", "synchronous=NORMAL"]
        with (self._home / "temporal.log").open("ab") as log:
            self._process = subprocess.Popen(
                ["sh", "-c", _TIED_TO_STDIN, "sh", *command],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._record.write_text(json.dumps({"pid": self._process.pid, "port": self.port}))

    def _await_port(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self._process and self._process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=1):
                return
            time.sleep(0.05)
        log = (self._home / "temporal.log").read_text(errors="replace")
        raise ClaraError(f"Temporal's dev server did not start. Its log ends: {log[-600:]}")

    def _watch(self) -> None:
        while not self._stopping.wait(0.5):
            if self._process and self._process.poll() is not None:
                self._stop()
                self._start()

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process is None:
            return
        if self._state:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(3)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()

    def _reclaim_orphan(self) -> None:
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            orphan = psutil.Process(self._recorded("pid"))
            if {"start-dev", str(self._recorded("port"))} <= set(orphan.cmdline()):
                orphan.kill()
                orphan.wait(10)
