import json
import re

import pytest
from sqlalchemy import select
from temporalio.service import RPCError

from clara.app import local_channel_file
from clara.clock import RealClock
from clara.engine import dev_server
from clara.harness.stage import throwaway_temporal
from clara.store.columns import Row
from tests.service.lockers import THEO, THEOS_EMAIL
from tests.standins.http import wait_until

THEOS = re.compile(r"\btheo\b|\blang\b|555\W?0144|harpsichord|my divorce|red kayak|waive", re.IGNORECASE)
BENS = re.compile(r"\bben\b|okafor|555\W?0102|dentist", re.IGNORECASE)


@pytest.fixture(scope="module")
def temporal(tmp_path_factory):
    """Temporal deletes a history only at its queues' next checkpoint, by default every 30 seconds."""
    hurried = tmp_path_factory.mktemp("bin") / "temporal"
    settings = (
        f"--dynamic-config-value 'history.{queue}ProcessorUpdateAckInterval=\"200ms\"'"
        for queue in ("transfer", "visibility")
    )
    hurried.write_text(f'#!/bin/sh\nexec "{dev_server.temporal_program()}" "$@" {" ".join(settings)}\n')
    hurried.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dev_server, "temporal_program", lambda: hurried)
        with throwaway_temporal() as address:
            patch.undo()
            yield address


def tables(office):
    with office.store.read() as db:
        return "\n".join(
            f"{table.name} {row}" for table in Row.metadata.sorted_tables for row in db.execute(select(table))
        )


def histories(office):
    """Every run that Temporal lists for this office, as text."""
    client, queue = office.clara.engine.workflows.client, office.clara.config.temporal_queue

    async def read():
        found = []
        async for run in client.list_workflows(f"WorkflowId STARTS_WITH '{queue}/'"):
            try:
                history = await client.get_workflow_handle(run.id, run_id=run.run_id).fetch_history()
            except RPCError:  # Deleted since it was listed.
                continue
            found += map(str, history.events)
        return "\n".join(found)

    return office.clara.engine.call(read())


def traces(pattern, text):
    return [line[:2000] for line in text.splitlines() if pattern.search(line)]


def theo_has_dealings(office, mind):
    """A policy taught, a one-off, an open ask that Priya joins, and his name in Omar's matter."""
    office.text("Theo", "Is there storage for my harpsichord?")
    office.email("Rosa", mind.answer("Storage is $40 a month."), re="Theo")
    office.email(THEOS_EMAIL, "After my divorce, can you drop the piano fee?")
    office.email("Rosa", mind.answer("We can waive the piano fee this once.", scope="one_off"), re="Theo")
    office.text("Theo", "Where can I keep a red kayak?")
    office.text("Priya", "Do you have kayak racks?")
    office.text("Omar", "Theo Lang, 512.555.0144, sent me. How much is the garage?")
    office.text("Rosa", "Theo seems nice, call him on (512) 555-0144")


def test_an_export_holds_what_is_theirs_and_nothing_of_other_customers(clara, office, mind):
    theo_has_dealings(office, mind)
    office.text("Theo", "STOP")
    found = json.loads(clara("person", "export", THEOS_EMAIL))
    assert (found["record"]["name"], found["record"]["mobile"]) == ("Theo Lang", THEO)
    assert found["opted_out_of_texts"]
    said = " ".join(message["text"] for message in found["messages"])
    assert "Is there storage for my harpsichord?" in said and "Storage is $40 a month." in said
    assert [matter["state"] for matter in found["matters"]] == ["resolved", "resolved", "waiting_on_staff"]
    assert [each["text"] for each in found["one_offs"]] == ["We can waive the piano fee this once."]
    assert any("seems nice" in message["text"] for message in found.pop("staff_messages"))
    assert not re.search("Priya|Omar|racks|seems nice", json.dumps(found))
    rosa = json.loads(clara("person", "export", "Rosa"))
    assert "Storage is $40 a month." in [each["text"] for each in rosa["taught"]]


def test_nothing_of_an_erased_customer_remains_and_everyone_else_carries_on(
    clara, open_stage, mind, database_url, company_file
):
    office = open_stage(database_url="" if database_url.startswith("sqlite") else database_url)
    office.clock.now = RealClock().now
    theo_has_dealings(office, mind)
    before = tables(office)
    wait_until(lambda: all(words in histories(office) for words in ("harpsichord", "sent me")), "the listing")
    assert "Nothing has changed" in clara("person", "erase", "Theo", status=1)
    assert tables(office) == before

    assert "Matters: 3 (1 open)" in clara("person", "erase", "Theo", "--yes")
    told = " ".join(message.text for message in office.settle() if message.to == "Rosa")
    assert "has been erased" in told and "Do you have kayak racks?" in told
    clara("import", company_file)
    assert traces(THEOS, tables(office)) == []
    config = office.clara.config
    for file in (local_channel_file(config), *config.home.glob("clara.db*")):
        assert THEOS.findall(file.read_text(errors="replace")) == [], file
    wait_until(lambda: not traces(THEOS, histories(office)), "Temporal to delete the histories", 90)

    engine, omars = office.clara.engine, office.matters()[-1].matter
    workflow = engine.workflows.client.get_workflow_handle(engine.workflows.matter_workflow_id(omars.id))
    assert engine.call(workflow.describe()).status.name == "RUNNING"
    assert "$95" in office.email("Rosa", mind.answer("The garage is $95 a month."), re="Omar")[0].text
    assert "$40" in office.text("Priya", "Is there storage?")[0].text


def test_a_member_is_erased_only_once_removed_and_what_they_taught_stays(clara, office, mind):
    office.text("Ben", mind.asks("teach", "The garage is $95 a month."))
    office.text("Ben", mind.asks("away", "I'm at the dentist until Monday"))
    assert traces(BENS, tables(office))
    assert "`clara team remove` first" in clara("person", "erase", "Ben", "--yes", status=2)
    clara("team", "remove", "Ben")
    clara("person", "erase", "Ben", "--yes")
    assert traces(BENS, tables(office)) == []
    assert "$95" in office.text("Priya", "How much is the garage?")[0].text


def test_an_opt_out_outlives_the_erasure(clara, office):
    office.text("Theo", "STOP")
    clara("person", "erase", THEO, "--yes")
    assert [message.to for message in office.text(THEO, "Is there a garage?") if not message.to_staff] == []


def test_an_open_emergency_is_not_erased(clara, office, mind):
    office.text("Theo", mind.wants("emergency", "There is a fire in my kitchen", task="emergency"))
    assert "open emergency" in clara("person", "erase", "Theo", "--yes", status=2)


def test_while_she_is_stopped_her_own_temporal_file_goes_whole(clara, imported, home):
    (home / "temporal.db").write_text("Theo Lang")
    clara("person", "erase", "Theo", status=1)
    assert (home / "temporal.db").exists()
    clara("person", "erase", "Theo", "--yes")
    assert not (home / "temporal.db").exists()
    assert "Nobody has" in clara("person", "export", "Theo", status=2)


@pytest.mark.parametrize("obstacle", ["yet to read", "Cannot reach Temporal", "2 people fit"])
def test_an_erasure_that_could_not_be_whole_does_not_begin(clara, imported, setenv, closed_port, obstacle):
    if obstacle == "yet to read":
        clara("local", "text", "Theo", "Hello?", "--wait", 0)
    elif obstacle == "2 people fit":
        clara("team", "add", "Theo Marsh", "--role", "leasing_agent", "--email", "tm@staff.example")
    else:
        setenv({"CLARA_TEMPORAL_ADDRESS": f"127.0.0.1:{closed_port}"})
    assert obstacle in clara("person", "erase", "Theo", "--yes", status=2)
    assert "Theo Lang" in clara("person", "export", THEO)
