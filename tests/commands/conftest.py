"""The commands as an operator runs them, in this process. In every turn, the mind is scripted."""

import socket
import sys

import pytest

from clara import cli
from clara.clock import RealClock
from tests.service import lockers
from tests.standins.mind import ScriptedMind
from tests.standins.postgres import database_url, postgres  # noqa: F401


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def closed_port():
    """Held by the test, with nothing listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
def setenv(monkeypatch):
    def set_all(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))

    return set_all


@pytest.fixture
def clara(home, setenv, monkeypatch, capsys):
    """Returns standard output, or standard error where the command is to refuse."""
    setenv({"CLARA_HOME": home, "COLUMNS": 200})
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["clara", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            cli.main()
        run.printed = capsys.readouterr()
        assert exit.value.code == status, run.printed
        return run.printed.err if status == 2 else run.printed.out

    return run


@pytest.fixture
def company_file(tmp_path):
    """Maple Homes, which is always open. Its knowledge is left out, so importing it loads no model."""
    path = lockers.company_file(tmp_path)
    path.write_text(path.read_text().replace(f"- {lockers.price(1)}", "  []"))
    return path


@pytest.fixture
def imported(clara, company_file):
    clara("import", company_file)


@pytest.fixture
def mind():
    return ScriptedMind("garage", "storage", "piano", "kayak")


@pytest.fixture
def open_stage(clara, stage, company_file, mind, setenv):
    """Maple Homes on the real engine, with the commands pointed at it."""

    def start(**options):
        office = stage(company_file, **{"start": None, "mind": mind, **options})
        config = office.clara.config
        setenv(
            {
                "CLARA_HOME": config.home,
                "CLARA_DATABASE_URL": config.database_url.get_secret_value(),
                "CLARA_TEMPORAL_ADDRESS": config.temporal_address,
                "CLARA_TEMPORAL_QUEUE": config.temporal_queue,
            }
        )
        return office

    return start


@pytest.fixture
def office(open_stage):
    """Its clock follows the present, as the commands' does."""
    office = open_stage()
    office.clock.now = RealClock().now
    return office
