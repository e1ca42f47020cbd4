"""Each way that Twilio fails: no message is lost and no text is doubled."""

from itertools import permutations

from sqlalchemy import update

from clara.staff_door import tell_staff
from clara.store.tables import Member, Outbound, Policy
from tests.service.lockers import (
    BEN,
    OMAR,
    PRIYA,
    PROMISE,
    ROSA,
    ROSAS_MOBILE,
    THEO,
    THEOS_EMAIL,
    answer,
    price,
    question,
)
from tests.standins.http import wait_until
from tests.standins.twilio import ACCEPT_THEN_ERROR, ACCEPT_THEN_HANG, HANG, SERVER_ERROR, TOO_MANY, Fault


def text_rosa(office, key, text):
    (rosa,) = office.rows(Member, email=ROSA)
    with office.store.write() as db:
        tell_staff(db, rosa, key, text, office.clara.desk.clock.now(), channel="sms")


def test_whatever_one_send_meets_the_same_reply_arrives_once_each_time(office):
    office.text(PRIYA, question(1))
    for fault in (TOO_MANY, SERVER_ERROR, Fault(401, 20003), HANG, ACCEPT_THEN_ERROR, ACCEPT_THEN_HANG):
        office.twilio.fail_next(fault)
        assert office.text(PRIYA, question(1)) == [price(1)], fault
        assert not office.twilio.send_faults
    sids = sorted(text.sid for text in office.twilio.messages)
    assert sorted(row.provider_id for row in office.rows(Outbound)) == sids


def test_a_text_is_not_resent_while_twilio_cannot_say_whether_it_went(office):
    office.twilio.fail_next(ACCEPT_THEN_ERROR)
    office.twilio.list_faults.extend([SERVER_ERROR] * 4)
    assert len(office.text(PRIYA, question(1))) == 1
    assert office.twilio.attempts == 1
    assert "Sending by sms keeps failing" in office.alerts()


def test_a_long_text_arrives_whole_and_in_order_though_its_first_part_is_delayed(office):
    sentences = [f"This is sentence {number} of a long note." for number in range(120)]
    office.twilio.fail_next(SERVER_ERROR, TOO_MANY)
    text_rosa(office, "long", " ".join(sentences))
    office.settle()
    parts = office.twilio.texts_to(ROSAS_MOBILE)
    assert len(parts) == 3
    assert " ".join(parts) == " ".join(sentences)


def test_reports_in_any_order_end_in_the_final_one(office):
    for number, order in enumerate(permutations(["queued", "sent", "delivered"])):
        text_rosa(office, f"note {number}", f"Note {number}.")
        office.settle()
        for status in order:
            assert office.twilio.report(office.twilio.messages[-1], status).status_code == 200
    assert [row.state for row in office.rows(Outbound)] == ["delivered"] * 6
    assert office.twilio.attempts == 6


def test_a_report_that_overtakes_the_send_settles_it(open_office):
    office = open_office(limits={"send_seconds": 60})
    office.twilio.fail_next(ACCEPT_THEN_HANG)
    office.twilio.text_in(PRIYA, question(1))
    (text,) = wait_until(lambda: office.twilio.messages, "the reply")
    office.twilio.report(text, "delivered")
    office.twilio.report(text, "sent")
    assert [(row.state, row.provider_id) for row in office.rows(Outbound)] == [("delivered", text.sid)]
    assert [policy.uses for policy in office.rows(Policy)] == [1]


def test_a_text_that_a_carrier_filters_goes_by_email_once(office):
    office.text(THEO, question(1))
    (text,) = office.twilio.messages
    for status, code in (("undelivered", 30007), ("sent", None), ("undelivered", 30007)):
        office.twilio.report(text, status, code)
    office.settle()
    (mail,) = office.mails_to(THEOS_EMAIL)
    assert price(1) in mail
    assert office.twilio.attempts == 1
    assert "carrier filtered" in office.alerts()


def test_an_unreachable_phone_is_tried_again_later(office):
    office.text(PRIYA, question(1))
    for _ in range(2):
        office.twilio.report(office.twilio.messages[0], "undelivered", 30003)
    assert [row.state for row in office.rows(Outbound)] == ["queued"]
    assert office.twilio.attempts == 1
    with office.store.write() as db:
        db.execute(update(Outbound).values(retry_at=None))
    office.settle()
    office.twilio.report(office.twilio.messages[0], "sent")
    assert [row.provider_id for row in office.rows(Outbound)] == [office.twilio.messages[1].sid]


def test_an_answer_that_cannot_reach_the_customer_goes_back_to_staff(office):
    ask = office.ask(7)
    office.twilio.landlines.add(PRIYA)
    office.mail.reply(ask, answer(7))
    office.poll()
    assert not any(price(7) in text for text in office.twilio.texts_to(PRIYA))
    assert office.states() == ["human_owned"]
    assert "21614" in office.alerts()
    assert "can't reach Priya" in office.mails_to(ROSA)[-1]


def test_when_twilio_stays_down_a_customer_with_an_address_is_emailed(office):
    office.twilio.fail_next(*[TOO_MANY] * 50)
    assert office.text(THEO, question(1)) == []
    assert len(office.mails_to(THEOS_EMAIL)) == 1


def test_an_ask_that_no_channel_can_bring_to_one_person_goes_to_the_next(office):
    office.mail.smtp.refused[ROSA] = "550 5.1.1 No such user"
    office.twilio.landlines.add(ROSAS_MOBILE)
    assert PROMISE in office.text(PRIYA, question(7))[0]
    (ask,) = office.mails_to(BEN)
    assert question(7) in ask


def test_a_row_that_cannot_be_prepared_is_set_aside_and_holds_up_no_other(office):
    (rosa,) = office.rows(Member, email=ROSA)
    with office.store.write() as db:
        now = office.clara.desk.clock.now()
        tell_staff(db, rosa, "broken", "A tour.", now, data={"invitation": {"starts_at": "not a time"}})
        tell_staff(db, rosa, "sound", "A note.", now)
    wait_until(lambda: any("A note." in mail for mail in office.mails_to(ROSA)), "the next mail", 5)
    office.settle()
    assert office.twilio.texts_to(ROSAS_MOBILE) == ["A tour."]
    assert "could not be prepared" in office.alerts()


def test_pictures_are_asked_about_and_tapbacks_and_stop_get_no_reply(office):
    (reply,) = office.text(PRIYA, "", NumMedia="2")
    assert "can't open pictures" in reply
    assert office.text(PRIYA, f"Liked “{price(1)}”") == []

    ask = office.ask(7, OMAR)
    assert office.text(ROSAS_MOBILE, f"Liked “{price(7)}”") == []
    assert office.text(OMAR, "STOP") == []
    tried = office.twilio.attempts
    office.mail.reply(ask, answer(7))
    office.poll()
    assert office.twilio.attempts == tried
    office.text(OMAR, "START")
    assert office.text(OMAR, question(1)) == [price(1)]
