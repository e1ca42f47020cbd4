"""A database saved by each version opens in this one, and its open matter carries on."""

import sqlite3
from contextlib import closing
from datetime import UTC, timedelta

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import select

from clara.app import Services, running
from clara.clock import SetClock
from clara.config import Config
from clara.harness.stage import Stage
from clara.store.database import MIGRATIONS
from clara.store.tables import Company
from tests.commands.store_this_version import START, STORED

VERSIONS = [script.revision for script in ScriptDirectory(str(MIGRATIONS)).walk_revisions()]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_database_keeps_its_knowledge_and_finishes_its_matter(version, home, temporal, mind):
    home.mkdir()
    with closing(sqlite3.connect(home / "clara.db")) as database:
        database.executescript((STORED / f"{version}.sql").read_text(encoding="utf-8"))
    config = Config.model_construct(home=home, temporal_address=temporal, temporal_queue=f"stored-{version}")
    clock = SetClock(START.replace(tzinfo=UTC) + timedelta(hours=7))
    with running(config, Services(), clock=clock, mind=mind) as clara:
        with clara.desk.store.read() as db:
            office = Stage(clara, clock, db.scalars(select(Company)).one())
        assert [seen.state for seen in office.matters()] == ["resolved", "human_owned", "waiting_on_staff"]
        (reminder,) = office.wait(timedelta(hours=4))
        assert reminder.to == "Rosa" and "One reminder: Priya" in reminder.text
        sent = office.email("Rosa", mind.answer("The garage is $95 a month."), re="Priya")
        assert ["$95" in message.text for message in sent if message.to == "Priya"] == [True]
        (remembered,) = office.text("Priya", "And storage?")
        assert "$40" in remembered.text
        assert [seen.state for seen in office.matters()] == ["resolved", "human_owned", "resolved"]
