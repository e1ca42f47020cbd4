"""What Clara does for customers by herself, with a scripted mind on the real engine."""

import threading
from datetime import datetime, timedelta

import pytest
from sqlalchemy import select

from clara.harness.replay import SAMPLES
from clara.store.tables import Customer, Tour
from tests.standins.mind import ScriptedMind
from tests.standins.postgres import database_url, postgres  # noqa: F401
from tests.stories.hearing import heard, states

STRANGER = "+17205550190"


def company_with(tmp_path, old, new):
    path = tmp_path / "company.yaml"
    path.write_text((SAMPLES / "company.yaml").read_text().replace(old, new))
    return path


def test_several_requests_get_one_reply_and_only_the_unknown_one_is_asked(stage):
    office = stage(mind=ScriptedMind("application fee"))
    said = heard(office.text("Priya", "What's the application fee?\nIs there a sauna?"))
    assert "$45" in said["Priya"] and "about the rest" in said["Priya"] and "AI assistant" in said["Priya"]
    assert "sauna" in said["Rosa"] and "application fee" not in said["Rosa"]
    assert "AI assistant" not in heard(office.text("Priya", "The application fee again?"))["Priya"]


def test_a_text_that_arrives_while_she_drafts_is_answered_in_the_same_reply(stage):
    mind = ScriptedMind("application fee", "pool")
    office, write = stage(mind=mind), mind.write

    def interrupted(brief):
        mind.write = write
        office.text("Priya", "And the pool hours?", settle=False)
        return write(brief)

    mind.write = interrupted
    reply = heard(office.text("Priya", "What's the application fee?"))["Priya"]
    assert "$45" in reply and "9 pm" in reply


def test_a_stranger_is_greeted_by_name_and_answered_in_spanish(stage):
    mind = ScriptedMind()
    office = stage(mind=mind)
    words = mind.wants("units", "Soy Lucía, ¿tienen algo de 2 recámaras?", language="es", name="Lucía")
    reply = heard(office.text(STRANGER, words))["Lucía"]
    assert "asistente de IA" in reply and "$1,850" in reply and "1 de abril" in reply and "2B" not in reply


def test_a_short_first_message_can_set_spanish_and_a_short_later_one_keeps_it(stage):
    mind = ScriptedMind()
    office = stage(mind=mind)
    first = office.text("Priya", mind.wants("question", "¿Hay piscina?", language="es"))
    later = office.text("Priya", mind.wants("question", "wifi?", language="en"))
    assert all("nuestro equipo" in heard(sent)["Priya"] for sent in (first, later))


def test_with_several_properties_she_asks_which_and_then_answers_for_that_one(stage, tmp_path):
    second = "properties:\n  - name: Aspen Flats\n    knowledge: [The application fee is $60.]"
    office = stage(company_with(tmp_path, "properties:", second), mind=ScriptedMind("application fee"))
    (asked,) = office.text(STRANGER, "What's the application fee?")
    assert "Aspen Flats or Juniper Court?" in asked.text
    (answered,) = office.text(STRANGER, "aspen")
    assert "$60" in answered.text and "$45" not in answered.text and states(office) == []


def test_a_tour_is_offered_booked_moved_reminded_once_and_cancelled(stage):
    mind = ScriptedMind()
    office = stage(mind=mind)
    offer = heard(office.text("Priya", mind.wants("book_tour", "Can I tour Friday afternoon?")))["Priya"]
    assert "Friday, March 5 at 12:00 pm" in offer and "am" not in offer.split("Friday")[1]
    booked = heard(office.text("Priya", mind.wants("detail", "3:30")))
    assert "Friday, March 5 at 3:30 pm" in booked["Priya"] and "3:30 pm" in booked["Rosa"]
    moved = heard(office.text("Priya", mind.wants("move_tour", "Can we do Thursday at 1 instead of Friday?")))
    assert "Thursday, March 4 at 1:00 pm" in moved["Priya"] and "moved" in moved["Rosa"]
    (reminder,) = office.wait(timedelta(days=2, hours=2))
    assert "1:00 pm" in reminder.text and reminder.at.astimezone(office.local_now.tzinfo).hour == 11
    assert "cancelled" in heard(office.text("Priya", mind.wants("cancel_tour", "Call it off")))["Rosa"]
    assert office.wait(timedelta(days=3)) == []


@pytest.mark.parametrize("when", ["Sunday at 11 am", "Thursday at 7 pm", "today at 9 am", "March 11 at 3 pm"])
def test_a_closed_past_or_taken_time_gets_alternatives_and_no_booking(stage, when):
    mind = ScriptedMind()
    said = heard(stage(mind=mind).text("Priya", mind.wants("book_tour", f"Book me {when}")))
    assert list(said) == ["Priya"] and "isn't open" in said["Priya"]


def test_two_customers_racing_for_one_slot_get_one_booking_and_one_alternative(stage, database_url):  # noqa: F811
    mind, together = ScriptedMind(), threading.Barrier(2, timeout=60)
    understand = mind.understand
    mind.understand = lambda message: (together.wait(), understand(message))[1]
    office = stage(mind=mind, database_url=database_url)
    words = mind.wants("book_tour", "Thursday at 2 pm please")
    office.text("Priya", words, settle=False)
    said = heard(office.text("Theo", words))
    assert sorted("is booked" in said[name] for name in ("Priya", "Theo")) == [False, True]
    assert any("isn't open" in text and "2:30 pm" in text for text in said.values())
    with office.store.read() as db:
        assert len(db.scalars(select(Tour)).all()) == 2  # Omar's, and the one booking.


def test_a_renewal_needs_an_explicit_yes_to_one_stated_term(stage):
    mind = ScriptedMind()
    office = stage(mind=mind)
    assert "Which term" in heard(office.text("Dana", mind.wants("accept_renewal", "I'll renew")))["Dana"]
    wrong = heard(office.text("Dana", mind.wants("accept_renewal", "I accept 12 months at $1,400")))["Dana"]
    assert "$1,400" not in wrong and office.person("Dana").accepted_at is None
    assert "yes or no" in heard(office.text("Dana", mind.wants("detail", "the 6 month one")))["Dana"]
    said = heard(office.text("Dana", mind.wants("yes", "yes")))
    assert "6 months at $1,610" in said["Dana"] and "signing" in said["Rosa"]
    assert office.person("Dana").accepted_months == 6 and states(office) == ["human_owned"]


def test_old_records_are_asked_about_and_an_expired_offer_is_never_accepted(stage):
    mind = ScriptedMind()
    office = stage(mind=mind)
    office.wait(timedelta(days=8))
    assert "$" not in heard(office.text("Priya", mind.wants("units", "What's available?")))["Priya"]
    accept = mind.wants("accept_renewal", "I accept 12 months at $1,520")
    assert "too old" in heard(office.text("Dana", accept))["Rosa"]
    with office.store.write() as db:
        db.get_one(Customer, office.person("Dana").id).offer_expires = datetime(2027, 3, 9).date()
    assert "expired" in heard(office.text("Dana", accept))["Dana"]
    assert office.person("Dana").accepted_at is None


def test_an_answer_that_missed_is_not_repeated_but_asked(stage):
    mind = ScriptedMind("pool")
    office = stage(mind=mind)
    office.text("Priya", "Is the pool heated?")
    said = heard(office.text("Priya", mind.wants("missed", "That's not what I asked")))
    assert "9 pm" not in said["Priya"] and "heated" in said["Rosa"]
    assert "still looking" in heard(office.text("Priya", "So is the pool heated?"))["Priya"]


def test_a_dropped_question_closes_and_is_never_called_pending_again(stage):
    mind = ScriptedMind("sauna")
    office = stage(mind=mind)
    office.text("Priya", "Is there a sauna?")
    office.text("Priya", mind.wants("drop", "Never mind about the sauna"))
    assert states(office) == ["resolved"] and office.wait(timedelta(days=2)) == []
    assert "still looking" not in heard(office.text("Priya", mind.wants("chase", "Any sauna news?")))["Priya"]


def test_a_hand_off_chased_twice_with_no_reply_moves_to_the_next_person(stage):
    mind = ScriptedMind("dishwasher")
    office = stage(mind=mind)
    office.text("Dana", mind.wants("needs_person", "My dishwasher is broken", task="maintenance"))
    chase = mind.wants("chase", "Anything on the dishwasher?")
    assert set(heard(office.text("Dana", chase))) == {"Dana", "Helen"}
    assert set(heard(office.text("Dana", chase))) == {"Dana", "Rosa"}


def test_an_accommodation_request_follows_the_chain_until_someone_takes_it(stage):
    mind = ScriptedMind()
    office = stage(mind=mind)
    office.text("Dana", mind.wants("needs_person", "I need grab bars", task="exception", accommodation=True))
    assert [sent.to for sent in office.wait(timedelta(days=1, hours=1))] == ["Helen", "Rosa", "Dana"]


def test_an_application_ends_the_hand_offs_it_makes_moot_and_leaves_asks_open(stage):
    mind = ScriptedMind()
    office = stage(mind=mind)
    office.text(
        "Priya", mind.wants("needs_person", "Could someone show me around Sunday?", task="tour_logistics")
    )
    office.text("Priya", "Is there a sauna?")
    assert office.applied("Priya") == [] and states(office) == ["resolved", "waiting_on_staff"]


@pytest.mark.parametrize(("words", "confirmed"), [("STOP", False), ("please quit texting me", True)])
def test_after_an_opt_out_the_owner_is_told_and_an_answer_makes_them_the_owner(stage, words, confirmed):
    mind = ScriptedMind()
    office = stage(mind=mind)
    office.text("Priya", "Is there a sauna?")
    said = heard(office.text("Priya", mind.wants("opt_out", words)))
    assert "opted out" in said["Rosa"] and ("Priya" in said) == confirmed
    said = heard(office.email("Rosa", mind.answer("There is a sauna on the roof."), re="Priya"))
    assert list(said) == ["Rosa"] and "nothing sent" in said["Rosa"] and states(office) == ["human_owned"]
    office.text("Priya", "START")
    assert "Priya" in heard(office.text("Priya", "Is there a gym?"))


def test_a_text_waits_out_quiet_hours_unless_it_follows_the_customers_own(stage):
    mind = ScriptedMind()
    office = stage(mind=mind, start=datetime(2027, 3, 2, 22, 0))
    assert "Priya" in heard(office.text("Priya", "Is there a sauna?"))
    office.wait(timedelta(minutes=30))
    assert list(heard(office.email("Rosa", mind.answer("There is a sauna on the roof."), re="Priya"))) == [
        "Rosa"
    ]
    (answer,) = office.wait(timedelta(hours=12))
    assert "roof" in answer.text and answer.at.astimezone(office.local_now.tzinfo).hour == 8


def test_with_everyone_away_the_default_person_is_asked_and_nothing_is_promised(stage):
    mind = ScriptedMind()
    office = stage(mind=mind)
    for name in ("Rosa", "Ben"):
        office.text(name, mind.asks("away", "I'm out until Monday"))
    said = heard(office.text("Priya", "Is there a sauna?"))
    assert "0199" in said["Priya"] and "get back to you" not in said["Priya"] and "sauna" in said["Rosa"]


def test_a_staff_number_on_a_customers_record_never_gets_their_messages(stage, tmp_path):
    office = stage(
        company_with(tmp_path, "(720) 555-0144", "(303) 555-0102"), mind=ScriptedMind("application fee")
    )
    with office.store.write() as db:
        db.get_one(Customer, office.person("Theo").id).mobile = "+13035550102"
    office.email("Theo", "Is there a sauna?")
    with office.store.write() as db:
        db.get_one(Customer, office.person("Theo").id).channel = "sms"
    sent = office.wait(timedelta(days=2))
    assert [message.via for message in sent if message.to == "Theo"] == ["email"]
