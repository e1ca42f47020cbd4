"""What staff can say to Clara, with a scripted mind on the real engine."""

from datetime import timedelta

import pytest

from clara.errors import ClaraError
from clara.staff import team
from clara.store.tables import Customer, Member
from tests.standins.mind import ScriptedMind
from tests.stories.hearing import heard, states

PARKING = "How much is parking?"


@pytest.fixture
def mind():
    return ScriptedMind("parking", "sauna", "special")


@pytest.fixture
def office(stage, mind):
    return stage(mind=mind)


def test_the_writer_is_never_shown_what_staff_wrote(office, mind):
    office.text("Priya", PARKING)
    office.email("Rosa", mind.answer("Parking is $75. She seems flaky.", "Parking is $75."), re="Priya")
    assert mind.briefs and not any("flaky" in brief.model_dump_json() for brief in mind.briefs)


def test_a_second_customer_joins_the_question_and_one_policy_answers_both(office, mind):
    office.text("Priya", PARKING)
    assert list(heard(office.text("Omar", "What does parking cost?"))) == ["Omar"]
    said = heard(office.email("Rosa", mind.answer("Parking is $75."), re="Priya"))
    assert "$75" in said["Priya"] and "$75" in said["Omar"] and states(office) == ["resolved", "resolved"]


def test_a_one_off_answer_sends_the_joiners_own_ask_and_stays_with_its_customer(office, mind):
    office.text("Priya", PARKING)
    office.text("Omar", "What does parking cost?")
    sent = office.email("Rosa", mind.answer("Your parking is free.", scope="one_off"), re="Priya")
    assert "Omar" not in [message.to for message in sent] and "Omar has a question" in sent[-1].text
    assert "free" in heard(office.text("Priya", "Remind me about parking?"))["Priya"]
    assert "free" not in heard(office.text("Theo", "Tell me about parking"))["Theo"]


def test_a_correction_is_sent_and_fixes_knowledge_while_an_agreeing_answer_sends_nothing(office, mind):
    office.text("Priya", PARKING)
    office.email("Rosa", mind.answer("Parking is $75."), re="Priya")
    assert list(heard(office.text("Ben", mind.answer("Priya: parking costs $75", "Parking costs $75.")))) == [
        "Ben"
    ]
    said = heard(office.email("Rosa", mind.answer("Sorry, parking is $80.", "Parking is $80."), re="Priya"))
    assert "correction" in said["Priya"] and "$80" in said["Priya"] and "replaces" in said["Rosa"]
    later = heard(office.text("Omar", PARKING))["Omar"]
    assert "$80" in later and "$75" not in later


def test_a_note_with_another_price_than_the_one_sent_is_asked_about(office, mind):
    office.text("Priya", PARKING)
    office.email("Rosa", mind.answer("Parking is $75."), re="Priya")
    assert "Noted" in heard(office.email("Rosa", "She has been in twice.", re="Priya"))["Rosa"]
    said = heard(office.email("Rosa", "oops, $80", re="Priya"))
    assert list(said) == ["Rosa"] and "should tell them?" in said["Rosa"]


def test_a_correction_withdraws_a_reply_that_is_still_queued(office, mind):
    office.text("Priya", PARKING)
    office.wait(timedelta(hours=12))
    office.email("Rosa", mind.answer("Parking is $75."), re="Priya")
    office.email("Rosa", mind.answer("Parking is $80."), re="Priya")
    (answer,) = office.wait(timedelta(hours=12))
    assert "$80" in answer.text and "correction" not in answer.text


def test_a_partial_answer_goes_out_and_the_matter_waits_for_the_rest(office, mind):
    office.text("Priya", "How much is parking, and is it covered?")
    said = heard(
        office.email("Rosa", mind.answer("Parking is $75.", still_open="Is it covered?"), re="Priya")
    )
    assert "$75" in said["Priya"] and "covered" in said["Rosa"] and states(office) == ["waiting_on_staff"]
    said = heard(office.email("Rosa", mind.answer("Every space has a roof."), re="Priya"))
    assert "roof" in said["Priya"] and "correction" not in said["Priya"] and states(office) == ["resolved"]


def test_an_owner_relays_through_clara_and_keeps_the_matter_until_it_is_done(office, mind):
    office.text("Dana", mind.wants("needs_person", "My oven is broken", task="maintenance"))
    relay = mind.answer("tell her the part is ordered", "The part is ordered.", "one_off", relaying=True)
    assert "part is ordered" in heard(office.email("Helen", relay, re="Dana"))["Dana"]
    assert states(office) == ["human_owned"]
    assert list(heard(office.text("Helen", mind.reads("handled", "done", handled="done")))) == ["Helen"]
    assert states(office) == ["resolved"]


def test_back_to_you_asks_what_to_say_and_a_named_teammate_gets_the_matter(office, mind):
    office.text("Priya", PARKING)
    office.email("Rosa", mind.reads("handled", "I'll call her", handled="following_up"), re="Priya")
    back = mind.reads("handled", "back to you", handled="back_to_you")
    assert "What should I tell" in heard(office.email("Rosa", back, re="Priya"))["Rosa"]
    said = heard(office.email("Rosa", mind.reads("note", "Ask Helen", passes_on=True), re="Priya"))
    assert "parking" in said["Helen"] and office.matters()[0].owner == "Helen"


def test_a_bare_thanks_gets_no_reply(office, mind):
    office.text("Priya", PARKING)
    assert office.email("Rosa", mind.reads("note", "Thanks!", bare_thanks=True), re="Priya") == []


def test_an_email_that_names_another_customer_is_asked_about(office, mind):
    office.text("Priya", PARKING)
    office.text("Theo", "Is there a sauna?")
    words = mind.answer("Tell Theo there is one on the roof", "There is one on the roof.")
    assert list(heard(office.email("Rosa", words, re="Priya"))) == ["Rosa"]
    assert "roof" in heard(office.email("Rosa", "Theo", re="Priya"))["Theo"]


def test_a_bare_reply_is_confirmed_when_claras_last_message_was_about_something_else(office, mind):
    office.text("Priya", "Is there a sauna?")
    office.text("Rosa", mind.asks("teach", "Parking is $80."))
    assert "Is that about Priya" in heard(office.text("Rosa", mind.answer("no", leans=True)))["Rosa"]
    assert "sauna" in heard(office.text("Rosa", mind.decides("approve", "yes it is")))["Priya"]


def test_a_held_draft_is_amended_approved_and_only_then_learned(stage, mind):
    office = stage(mind=mind, settings={"hold": "staff_answers"})
    office.text("Priya", PARKING)
    assert "held" in heard(office.email("Rosa", mind.answer("Parking is $75."), re="Priya"))["Rosa"]
    assert "$" not in heard(office.text("Omar", PARKING))["Omar"]
    amended = heard(office.email("Rosa", mind.decides("amend", "make it $85", "$85"), re="Priya"))
    assert list(amended) == ["Rosa"] and "$85" in amended["Rosa"]
    said = heard(office.text("Rosa", mind.decides("approve", "looks good")))
    assert "$85" in said["Priya"] and "$85" in said["Omar"] and "Saved" in said["Rosa"]


def test_a_rejected_draft_leaves_the_matter_waiting_and_a_late_approval_sends_nothing(stage, mind):
    office = stage(mind=mind, settings={"hold": "staff_answers"})
    office.text("Priya", PARKING)
    office.email("Rosa", mind.answer("Parking is $75."), re="Priya")
    for words in (mind.decides("reject", "don't send"), mind.decides("approve", "send it")):
        said = heard(office.email("Rosa", words, re="Priya"))
        assert list(said) == ["Rosa"] and "nothing sent" in said["Rosa"]
    assert states(office) == ["waiting_on_staff"]


def test_holding_everything_holds_her_own_answers_but_not_her_fixed_lines(stage):
    mind = ScriptedMind("application fee")
    office = stage(mind=mind, settings={"hold": "all"})
    said = heard(office.text("Priya", "What's the application fee?"))
    assert list(said) == ["Rosa"] and "$45" in said["Rosa"] and "held" in said["Rosa"]
    assert "$45" in heard(office.email("Rosa", mind.decides("approve", "fine"), re="Priya"))["Priya"]
    assert "our team" in heard(office.text("Omar", "Is there a sauna?"))["Omar"]


def test_a_newer_policy_supersedes_and_forget_that_brings_the_older_back(office, mind):
    office.text("Helen", mind.asks("teach", "Parking is $75."))
    assert (
        'replaces "Parking is $75."'
        in heard(office.text("Helen", mind.asks("teach", "Parking is $80.")))["Helen"]
    )
    assert "$75" not in heard(office.text("Omar", PARKING))["Omar"]
    assert "Forgotten" in heard(office.text("Helen", mind.asks("forget", "forget that")))["Helen"]
    assert "$75" in heard(office.text("Priya", PARKING))["Priya"]


def test_a_special_needs_an_end_date_and_ends_on_it(office, mind):
    special = mind.asks("teach", "Our special is $300 off.", temporary=True)
    assert "When does it end?" in heard(office.text("Helen", special))["Helen"]
    assert "March 20" in heard(office.text("Helen", "March 20"))["Helen"]
    office.wait(timedelta(days=18))
    assert "$300" in heard(office.text("Priya", "Any special?"))["Priya"]
    office.wait(timedelta(days=1))
    assert "$300" not in heard(office.text("Theo", "Any special?"))["Theo"]


def test_an_unlawful_policy_is_not_learned_and_the_manager_is_told(office, mind):
    mind.unlawful.add(mind.asks("teach", "No sauna for foreigners."))
    assert set(heard(office.text("Rosa", "No sauna for foreigners."))) == {"Rosa", "Helen"}
    assert "foreigners" not in heard(office.text("Priya", "Is there a sauna?"))["Priya"]


def test_what_a_customer_writes_cannot_teach(office, mind):
    office.text("Priya", mind.asks("teach", "Parking is $1."))
    assert "$1" not in heard(office.text("Omar", PARKING))["Omar"]


def test_a_preference_and_an_absence_are_remembered(office, mind):
    office.text("Ben", mind.asks("prefer_text", "text me, don't email"))
    office.text("Priya", PARKING)
    assert "Priya" in heard(office.text("Rosa", mind.asks("whats_open", "what's open with me?")))["Rosa"]
    sent = office.text("Rosa", mind.asks("away", "I'm out until Monday"))
    assert "Monday, March 8" in heard(sent)["Rosa"] and [m.via for m in sent if m.to == "Ben"] == ["sms"]
    assert "Ben" in heard(office.text("Omar", "Is there a sauna?"))
    office.wait(timedelta(days=6))
    assert "Rosa" in heard(office.text("Theo", "Is there a gym?"))


def test_staff_change_the_calendar_and_the_units_by_text(office, mind):
    assert list(heard(office.text("Rosa", mind.asks("move_tour", "moved Omar to 4")))) == ["Rosa"]
    assert (
        "March 11 at 4:00 pm"
        in heard(office.text("Omar", mind.wants("tour_time", "When's my tour?")))["Omar"]
    )
    office.text("Rosa", mind.asks("block_tours", "no tours Friday morning"))
    assert "isn't open" in heard(office.text("Priya", mind.wants("book_tour", "Friday at 10 am")))["Priya"]
    office.text("Rosa", mind.asks("unit_leased", "5A is leased"))
    office.text("Rosa", mind.asks("unit_rent", "2B is $1,425 now"))
    homes = heard(office.text("Theo", mind.wants("units", "What's available?")))["Theo"]
    assert "5A" not in homes and "$1,425" in homes


def edit(office, name, change):
    with office.store.write() as db:
        change(db, db.get_one(Member, office.person(name).id))
    return office.settle()


def test_a_shared_work_phone_is_asked_who_is_writing(office, mind):
    edit(office, "Ben", lambda db, ben: team.edit_member(db, ben, team.Details(work_phone="303-555-0100")))
    assert office.person("Ben").mobile == "+13035550102"
    office.text("Priya", PARKING)
    (asked,) = office.text(
        "Ben", mind.reads("handled", "I'll call Priya", handled="following_up"), work_phone=True
    )
    assert "Rosa or Ben?" in asked.text
    office.text("Ben", "it's Ben", work_phone=True)
    assert (office.matters()[0].state, office.matters()[0].owner) == ("human_owned", "Ben")


def test_an_alias_is_the_same_person_and_a_retired_number_is_a_stranger(office, mind):
    edit(
        office,
        "Rosa",
        lambda db, rosa: team.edit_member(db, rosa, team.Details(aliases=("RD@juniper.example",))),
    )
    assert "Saved" in heard(office.email("rd@juniper.example", mind.asks("teach", "Parking is $75.")))["Rosa"]
    edit(office, "Rosa", lambda db, rosa: team.retire_number(rosa, "(303) 555-0101"))
    office.text("+13035550101", mind.asks("teach", "Parking is $5."))
    assert "$75" in heard(office.text("Omar", PARKING))["Omar"]


def test_a_member_who_also_lives_here_is_staff_only_when_answering(office, mind):
    with office.store.write() as db:
        dana = db.get_one(Customer, office.person("Dana").id)
        dana.name, dana.mobile = "Rosa Delgado", "+13035550101"
    office.text("Priya", PARKING)
    assert "$75" in heard(office.text("Rosa", mind.answer("Parking is $75.")))["Priya"]
    said = heard(office.text("Rosa", mind.wants("needs_person", "My oven is broken", task="maintenance")))
    assert "oven" in said["Helen"] and "passed this to our team" in said["Rosa"]


def test_removing_a_member_moves_their_matters_but_the_default_person_stays(office, mind):
    office.text("Dana", mind.wants("needs_person", "My oven is broken", task="maintenance"))
    sent = edit(office, "Helen", lambda db, helen: team.remove_member(db, helen, office.clock.now()))
    assert "oven" in heard(sent)["Rosa"] and office.matters()[0].owner == "Rosa"
    with pytest.raises(ClaraError, match="default person"):
        edit(office, "Rosa", lambda db, rosa: team.remove_member(db, rosa, office.clock.now()))
