"""A real PostgreSQL on loopback, for the length of a test run.

from tests.standins.postgres import database_url, postgres  # noqa: F401

def test_something(database_url): ...  # once on SQLite, once on a fresh PostgreSQL database
"""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg
import pytest

from clara.engine.programs import program
from tests.standins.http import free_port, wait_until

NOBODY = 65534
SHARED_CACHE = Path("/var/cache/clara")
"""PostgreSQL refuses to run as root, and the user that it runs as cannot enter root's home."""
SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "fsync": "off",
    "synchronous_commit": "off",
    "full_page_writes": "off",
    "shared_buffers": "32MB",
    "dynamic_shared_memory_type": "mmap",
}
# Runs the server until its own input closes, which happens however the test run ends.
KEEPER = """
import signal, subprocess, sys, threading
server = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, **AS_USER)
def stop():
    sys.stdin.buffer.raw.read()
    server.send_signal(signal.SIGQUIT)
threading.Thread(target=stop, daemon=True).start()
server.wait()
"""


class Postgres:
    def __init__(self, port):
        self._base, self._numbers = f"postgresql://clara@127.0.0.1:{port}", count()

    def connect(self):
        return psycopg.connect(f"{self._base}/postgres", autocommit=True, connect_timeout=5)

    def fresh_database(self):
        """The URL of a new, empty database."""
        name = f"clara_{next(self._numbers)}"
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self._base}/{name}"


def _installed(as_root):
    """Debian's, or else conda-forge's."""
    found = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    cache = SHARED_CACHE if as_root else None
    return (found or program("postgres", "postgresql", from_path=False, cache=cache)).parents[1]


@contextmanager
def serve_postgres():
    as_root = os.geteuid() == 0
    installed = _installed(as_root)
    port, user = free_port(), {}
    with tempfile.TemporaryDirectory(prefix="clara-postgres-") as name:
        folder = Path(name)
        if as_root:
            user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
            os.chown(folder, NOBODY, NOBODY)
        data, log = folder / "data", folder / "log"
        options = {"cwd": folder, "stderr": subprocess.STDOUT}
        with log.open("w") as output:
            init = [installed / "bin/initdb", "-D", data, "-U", "clara", "-A", "trust", "-E", "UTF8"]
            if subprocess.run(
                [*init, "--no-locale", "--no-sync"], stdout=output, **options, **user
            ).returncode:
                raise RuntimeError(f"initdb failed:\n{log.read_text()}")
            command = [installed / "bin/postgres", "-D", data, "-p", str(port)]
            command += [f"--{setting}={value}" for setting, value in SETTINGS.items()]
            keeper = [sys.executable, "-c", KEEPER.replace("AS_USER", repr(user)), *command]
            # Leaving this block closes the keeper's input and waits for it.
            with subprocess.Popen(
                keeper, stdin=subprocess.PIPE, stdout=output, start_new_session=True, **options
            ) as process:
                server = Postgres(port)
                wait_until(lambda: _is_up(server, process, log), "PostgreSQL to start", 60)
                yield server


def _is_up(server, process, log):
    if process.poll() is not None:
        raise RuntimeError(f"PostgreSQL stopped:\n{log.read_text()}")
    try:
        server.connect().close()
    except psycopg.OperationalError:
        return False
    return True


@pytest.fixture(scope="session")
def postgres():
    with serve_postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'clara.db'}"
    return request.getfixturevalue("postgres").fresh_database()
