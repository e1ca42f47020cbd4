"""`clara serve` and `clara worker` as real processes, seen only from outside."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil

from tests.standins.http import wait_until

START_SECONDS = 120


def environment_for(variables):
    """Nothing of the developer's own mailbox, database or key gets through."""
    # Without cached bytecode, every start would compile all her libraries again.
    dropped = ("CLARA_", "ANTHROPIC_", "ORT_", "PYTHONDONTWRITEBYTECODE")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    return inherited | {name: str(value) for name, value in variables.items()}


class Process:
    """One command that can be started again and again. Its output gathers in one file."""

    def __init__(self, arguments, variables, log):
        self.variables, self.log = variables, log
        self._command = [sys.executable, "-m", "clara", *map(str, arguments)]
        self._popen, self._offset = None, 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def launch(self):
        with self.log.open("ab") as output:
            self._offset = output.tell()
            self._popen = subprocess.Popen(
                self._command,
                env=environment_for(self.variables),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                # A shell's background job ignores Ctrl-C, and would pass that on.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
            )
        return self

    def start(self):
        return self.launch().await_ready()

    def await_ready(self):
        wait_until(lambda: self.is_ready or not self.is_alive, "Clara to start", START_SECONDS)
        assert self.is_alive, self.output
        return self

    @property
    def is_alive(self):
        return self._popen is not None and self._popen.poll() is None

    @property
    def is_ready(self):
        return self.is_alive and self.has_been_ready

    @property
    def has_been_ready(self):
        return '"message": "Ready' in self.output

    @property
    def output(self):
        """Since the last start."""
        with self.log.open("rb") as output:
            output.seek(self._offset)
            return output.read().decode()

    def entries(self):
        return [json.loads(line) for line in self.output.splitlines()]

    def descendants(self):
        return psutil.Process(self._popen.pid).children(recursive=True)

    def wait(self):
        return self._popen.wait(START_SECONDS)

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self._popen.send_signal(how)
        return self.wait()

    def kill(self):
        if self.is_alive:
            self.stop(signal.SIGKILL)


def have_ended(processes):
    def has_ended(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return all(map(has_ended, processes))
