import sys
from types import SimpleNamespace

import pytest

from clara.cli import main
from clara.minds.embedded.mind import EmbeddedMind


@pytest.fixture(scope="session")
def embedded():
    return EmbeddedMind()


@pytest.fixture
def clara(monkeypatch, capsys):
    """Runs the command in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["clara", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        printed = capsys.readouterr()
        return SimpleNamespace(code=stopped.value.code, out=printed.out, err=printed.err)

    return run
