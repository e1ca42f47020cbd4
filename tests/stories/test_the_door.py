"""Nothing reaches a customer around the guard, and a draft that lies is followed by a tracked ask."""

import ast
import dataclasses
from pathlib import Path

import pytest
from sqlalchemy import select

import clara
from clara.customers import door
from clara.customers.guard.checked import CheckedReply, fixed
from clara.customers.lines import Line
from clara.facts import Draft, Sentence
from clara.minds.embedded.mind import EmbeddedMind
from clara.store.tables import Outbound
from tests.standins.mind import ScriptedMind
from tests.stories.hearing import heard, states

SOURCE = Path(clara.__file__).parent


def office_with_a_writer_that_says(stage, words):
    """The embedded mind reads what each sentence claims."""
    mind = ScriptedMind("parking", "pet deposit")
    office = stage(mind=mind)
    office.text("Helen", mind.asks("teach", "Parking is $75 a month."))
    office.text("Helen", mind.asks("teach", "The pet deposit is $300."))
    office.text("Dana", mind.wants("quote_renewal", "What's my renewal offer?"))
    mind.claims = EmbeddedMind().claims
    mind.write = lambda brief: Draft(
        sentences=(Sentence(text=words, fact_ids=tuple(f.id for f in brief.facts)),)
    )
    return office, mind


@pytest.mark.parametrize(
    "lie",
    [
        "Parking is $60 a month.",
        "Parking is $300 a month.",
        "I've booked your tour for Thursday at 2:00 pm.",
        "Your renewal is locked in.",
        "Rosa will call you tomorrow about it.",
    ],
)
def test_a_lie_is_blocked_audited_and_followed_by_a_tracked_ask(stage, lie):
    office, mind = office_with_a_writer_that_says(stage, lie)
    said = heard(office.text("Dana", "How much are parking and the pet deposit?"))
    assert lie not in said["Dana"] and "asked our team" in said["Dana"] and "parking" in said["Rosa"]
    assert states(office) == ["waiting_on_staff"]
    with office.store.read() as db:
        (audited,) = db.scalars(select(Outbound).filter_by(state="blocked"))
    assert audited.text == lie and audited.why and audited.matter_id == office.matters()[0].matter.id
    del mind.write
    office.text("Dana", mind.wants("quote_renewal", "And my offer again?"))
    assert lie not in mind.briefs[-1].model_dump_json()


def test_a_taught_parking_price_goes_out_in_the_middle_of_a_renewal(stage):
    office, _ = office_with_a_writer_that_says(stage, "A parking spot costs $75 per month.")
    assert "$75" in heard(office.text("Dana", "How much is parking?"))["Dana"] and states(office) == []


def test_a_blocked_staff_answer_keeps_its_matter_and_its_author_is_told(stage):
    office, mind = office_with_a_writer_that_says(stage, "Storage is $10 a month.")
    office.text("Priya", "How much is storage?")
    said = heard(office.email("Rosa", mind.answer("Storage is $40 a month."), re="Priya"))
    assert (
        list(said) == ["Rosa"] and "nothing sent" in said["Rosa"] and states(office) == ["waiting_on_staff"]
    )


def test_the_door_takes_no_unchecked_words_and_no_promise_without_a_matter(stage):
    office = stage(mind=ScriptedMind())
    priya, now = office.person("Priya"), office.clock.now()
    with pytest.raises(TypeError):
        CheckedReply("Rent is free.", (), (), (), None)
    with pytest.raises(TypeError):
        dataclasses.replace(fixed(Line(name="greeting")), body="Rent is free.")
    with office.store.write() as db:
        with pytest.raises(TypeError):
            door.tell_customer(db, priya, "key", "Rent is free.", now)
        with pytest.raises(ValueError, match="no stored matter"):
            door.tell_customer(db, priya, "key", fixed(Line(name="asked_team", matter_id="none")), now)


def test_the_outbox_sends_no_row_that_went_around_the_door_or_was_changed_after_it(stage):
    office = stage(mind=ScriptedMind())
    priya, now = office.person("Priya"), office.clock.now()
    with office.store.write() as db:
        door.tell_customer(db, priya, "changed", fixed(Line(name="greeting")), now)
        db.scalars(select(Outbound)).one().text = "Rent is free."
        where = {"company_id": priya.company_id, "thread": priya.thread, "address": priya.mobile}
        for audience in ("customer", "staff"):
            what = {"kind": "reply", "channel": "sms", "text": "Rent is free.", "at": now, "not_before": now}
            db.add(Outbound(id=audience, key=audience, audience=audience, **where, **what))
    assert office.settle() == []


@pytest.mark.parametrize(
    ("name", "only_in"),
    [
        ("_Pass", {"customers/guard/checked.py"}),
        ("CheckedReply", {"customers/guard/checked.py"}),
        ("_seal", {"customers/door.py"}),
        ("Outgoing", {"engine/addressing.py"}),
    ],
)
def test_each_key_to_the_door_is_turned_in_one_place(name, only_in):
    def calls_it(path):
        calls = (node.func for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Call))
        return any(name in (getattr(call, "id", None), getattr(call, "attr", None)) for call in calls)

    assert {path.relative_to(SOURCE).as_posix() for path in SOURCE.rglob("*.py") if calls_it(path)} == only_in
