import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import select

from clara.app import Services, local_channel_file, running
from clara.channels.local import recorded
from clara.clock import SetClock
from clara.config import Config
from clara.engine.dev_server import home_lock
from clara.harness.stage import Stage
from clara.store.database import Store
from clara.store.tables import MatterRow, Outbound
from tests.service.lockers import ROSA
from tests.standins.http import wait_until

A_MOMENT = timedelta(seconds=0.2)


@pytest.mark.parametrize("engine", ["her own Temporal", "another Temporal queue"])
def test_an_open_matter_gets_its_reminder_and_its_answer_after_a_restore(
    clara, open_stage, mind, home, tmp_path, setenv, engine
):
    old = open_stage()
    old.text("Priya", "How much is the garage?")
    with old.store.read() as db:
        due = db.scalar(select(MatterRow.due_at))
    assert "Open matters: 1." in clara("backup", tmp_path / "copy")
    assert (tmp_path / "copy").stat().st_mode & 0o077 == 0

    setenv({"CLARA_HOME": home, "CLARA_TEMPORAL_QUEUE": f"{old.clara.config.temporal_queue}-new"})
    if engine == "her own Temporal":
        setenv({"CLARA_TEMPORAL_ADDRESS": ""})
    assert "Open matters: 1." in clara("restore", tmp_path / "copy")
    clock = SetClock(due - A_MOMENT)
    with running(Config(), Services(), clock=clock, mind=mind) as restored:
        new = Stage(restored, clock, old.company)
        assert new.settle() == []
        # Nothing ticks the matter from here, so only its workflow's own timer can send this.
        clock.move_to(due)
        (reminder,) = wait_until(lambda: recorded(local_channel_file(restored.config)), "the reminder", 60)
        assert reminder["to"] == ROSA and "One reminder: Priya" in reminder["text"]
        sent = new.email("Rosa", mind.answer("The garage is $95 a month."), re="Priya")
        (answer,) = (message.text for message in sent if message.to == "Priya")
        assert "The garage is $95 a month." in answer
        assert [matter.state for matter in new.matters()] == ["resolved"]


def test_a_message_that_was_waiting_is_asked_about_before_it_is_sent(clara, imported, tmp_path, setenv):
    clara("doctor", "--staff")
    clara("backup", tmp_path / "copy")
    setenv({"CLARA_HOME": tmp_path / "new"})
    assert "Messages that were waiting then: 4." in clara("restore", tmp_path / "copy")
    with closing(Store(Config().store_url)) as store, store.read() as db:
        assert set(db.scalars(select(Outbound.state))) == {"unknown"}


def test_neither_command_overwrites_anything(clara, imported, home, tmp_path):
    clara("backup", tmp_path / "copy")
    clara("team", "remove", "Ben")
    before = (tmp_path / "copy").read_bytes()
    assert "already exists" in clara("backup", tmp_path / "copy", status=2)
    assert "cannot be written" in clara("backup", tmp_path / "absent" / "copy", status=2)
    assert "already exists" in clara("restore", tmp_path / "copy", status=2)
    with home_lock(home):
        assert "Stop her first" in clara("restore", tmp_path / "copy", status=2)
    assert (tmp_path / "copy").read_bytes() == before
    assert "Ben" not in clara("team", "list")


def test_a_file_that_is_not_a_whole_backup_leaves_the_home_empty(clara, imported, home, tmp_path, setenv):
    clara("backup", tmp_path / "copy")
    whole = (tmp_path / "copy").read_bytes()
    (tmp_path / "cut").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "words").write_text("Not a database.")
    with closing(sqlite3.connect(tmp_path / "other")) as other:
        other.execute("CREATE TABLE notes (text)")
    setenv({"CLARA_HOME": tmp_path / "new"})
    for name in ("cut", "words", "other", "absent", "home/clara.db"):
        assert str(tmp_path / name) in clara("restore", tmp_path / name, status=2)
    assert "There is no database" in clara("backup", tmp_path / "again", status=2)
    assert {path.name for path in (tmp_path / "new").iterdir()} <= {"clara.lock"}
    clara("restore", tmp_path / "copy")
    assert "Ben Okafor" in clara("team", "list")


def test_postgresql_is_left_to_its_own_tools(clara, postgres, setenv, tmp_path):
    setenv({"CLARA_DATABASE_URL": postgres.fresh_database()})
    assert "pg_dump" in clara("backup", tmp_path / "copy", status=2)


def test_restart_timers_gives_a_matter_a_workflow_again(clara, office):
    office.text("Priya", "How much is the garage?")
    engine = office.clara.engine
    name = engine.workflows.matter_workflow_id(office.matters()[0].matter.id)
    workflow = engine.workflows.client.get_workflow_handle(name)
    engine.call(workflow.terminate())
    assert "Open matters: 1." in clara("restart-timers")
    assert office.settle() == []
    assert engine.call(workflow.describe()).status.name == "RUNNING"
