import re
from pathlib import Path

import pytest
import yaml

from clara import cli
from clara.app import Services, running
from clara.appfolio.client import Client
from clara.channels.mail.settings import MailSettings
from clara.channels.twilio.settings import TwilioSettings
from clara.config import Config
from clara.limits import Limits
from clara.minds.choice import MindSettings
from tests.standins.appfolio import serve_appfolio

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("name", "value", "command"),
    [
        ("CLARA_PORT", "eighty", "doctor"),
        ("CLARA_DATABASE_URL", "clara:hush@db/clara", "init"),
        ("CLARA_DATABASE_URL", "postgresql://clara:hush@db:port/clara", "init"),
        ("CLARA_PUBLIC_URL", "clara.example", "doctor"),
        ("CLARA_OPERATOR_EMAIL", "operator", "doctor"),
        ("CLARA_TEMPORAL_CA_FILE", "absent.pem", "doctor"),
        ("CLARA_MIND", "hush", "init"),
        ("CLARA_MIND_TIMEOUT", "0", "init"),
        ("CLARA_MAIL_PROVIDER", "hush", "doctor"),
    ],
)
def test_a_wrong_variable_is_named_without_its_value(clara, setenv, name, value, command):
    setenv({name: value})
    refusal = clara(command, status=2)
    assert f"{name} is wrong" in refusal and "hush" not in refusal


def test_a_home_that_cannot_be_made_is_named(clara, home):
    home.write_text("A file.")
    for command in (["init"], ["team", "list"]):
        assert "cannot be Clara's home" in clara(*command, status=2)


def test_appfolio_is_closed_when_she_stops(clara, setenv, temporal, mind, monkeypatch):
    closed = []
    monkeypatch.setattr(Client, "close", lambda client, close=Client.close: closed.append(close(client)))
    with serve_appfolio() as appfolio:
        setenv(appfolio.variables() | {"CLARA_TEMPORAL_ADDRESS": temporal, "CLARA_TEMPORAL_QUEUE": "closing"})
        with running(Config(), Services(appfolio=True), mind=mind):
            assert not closed
    assert len(closed) == 1


def test_help_lists_every_command(clara):
    listed = clara("--help")
    assert [name for name in cli._COMMANDS if f" {name} " not in listed] == []


@pytest.mark.parametrize(
    ("settings", "page"),
    [
        (Config, "operations"),
        (Limits, "operations"),
        (MindSettings, "minds"),
        (TwilioSettings, "twilio"),
        (MailSettings, "email"),
    ],
)
def test_the_docs_name_every_variable(settings, page):
    text, prefix = (ROOT / f"docs/{page}.md").read_text(), settings.model_config["env_prefix"]
    names = [field.validation_alias or name.upper() for name, field in settings.model_fields.items()]
    assert [name for name in names if not re.search(rf"({prefix}|`){name}\b", text)] == []


def test_compose_sets_only_variables_that_clara_reads():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    known = {f"CLARA_{name.upper()}" for name in Config.model_fields}
    for name in ("serve", "worker"):
        given = {each for each in services[name]["environment"] if each.startswith("CLARA_")}
        assert {"CLARA_DATABASE_URL", "CLARA_TEMPORAL_ADDRESS"} <= given <= known
        assert services[name]["command"][0] == name
