"""Mail as a real office has it, through Dovecot and SMTP."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from pydantic import SecretStr

from clara.channels.mail.imap import Mailbox
from clara.channels.mail.reading import read_mail
from clara.engine.mail_in import read_mailbox, receive_mail
from clara.store.tables import Customer, Inbound, Outbound
from tests.service.lockers import (
    BEN,
    OMAR,
    PRIYA,
    REMARK,
    ROSA,
    ROSAS_MOBILE,
    THEO,
    THEOS_EMAIL,
    answer,
    price,
    question,
)
from tests.standins.mail import ACCEPT_THEN_DROP, ADDRESS, bounce_of, compose, text_of


def times_heard(office, number, words):
    return sum(words in text for text in office.twilio.texts_to(number))


def test_a_busy_server_delays_the_ask_and_a_dropped_line_repeats_its_message_id(office):
    office.mail.smtp.faults.extend(["451 4.3.0 Try later", "421 4.7.0 Busy"])
    office.ask(7)
    assert len(office.mails_to(ROSA)) == 1

    office.mail.smtp.faults.append(ACCEPT_THEN_DROP)
    office.ask(8, OMAR)
    _, first, again = office.mail.sent_to(ROSA)
    assert first["Message-ID"] == again["Message-ID"]


def test_an_ask_that_the_server_rejects_goes_by_text(office):
    office.mail.smtp.faults.append("554 5.7.1 Looks like spam")
    office.text(PRIYA, question(7))
    assert times_heard(office, ROSAS_MOBILE, question(7)) == 1
    office.text(ROSAS_MOBILE, answer(7))
    assert times_heard(office, PRIYA, price(7)) == 1


def test_a_bounced_ask_goes_to_the_next_person_and_a_delay_changes_nothing(office):
    ask = office.ask(7)
    office.mail.bounce(ask, "delayed")
    office.poll()
    assert office.mails_to(BEN) == []
    office.mail.bounce(ask)
    office.mail.bounce(ask)
    office.poll()
    (second,) = office.mail.sent_to(BEN)
    office.mail.reply(second, answer(7))
    office.poll()
    assert times_heard(office, PRIYA, price(7)) == 1


def test_a_bounce_read_twice_fails_one_message_even_if_its_id_was_rewritten(office):
    for _ in range(2):
        office.mail.write(THEOS_EMAIL, question(1))
        office.poll()
    _, last = office.mail.sent_to(THEOS_EMAIL)
    last.replace_header("Message-ID", "<rewritten@relay.example>")
    for _ in range(2):
        receive_mail(office.clara.desk, read_mail(bounce_of(last), ""), ADDRESS)
    office.settle()
    assert times_heard(office, THEO, price(1)) == 1


def test_mail_in_a_members_name_that_is_not_authenticated_reaches_nobody(office):
    office.mail.reply(office.ask(7), answer(7), authenticated=False)
    office.poll()
    assert times_heard(office, PRIYA, price(7)) == 0
    assert office.states() == ["waiting_on_staff"]
    assert times_heard(office, ROSAS_MOBILE, "without proof") == 1
    assert "was refused" in office.alerts()
    assert office.rows(Customer, email=ROSA) == []


def test_a_reply_finds_its_matter_when_the_provider_rewrote_the_message_id(office):
    first, _ = office.ask(7), office.ask(8, OMAR)
    first.replace_header("Message-ID", f"<{'A' * 120}@relay.example>")
    office.mail.reply(first, answer(7))
    office.poll()
    assert office.states() == ["resolved", "waiting_on_staff"]
    assert office.rows(Inbound, address=ROSA)[0].matter_id
    assert (times_heard(office, PRIYA, price(7)), times_heard(office, PRIYA, REMARK)) == (1, 0)


def test_two_robots_do_not_talk_for_ever(open_office):
    office, robot = open_office(limits={"emails_an_hour": 3}), "desk@robot.example"
    office.mail.write(robot, question(1), headers={"Auto-Submitted": "auto-replied"})
    office.mail.write(ADDRESS, question(1))
    office.poll()
    assert office.mail.smtp.sent == []

    office.mail.write(robot, question(1))
    answered = 0
    for _ in range(10):
        office.poll()
        for mail in office.mail.sent_to(robot)[answered:]:
            office.mail.write(robot, question(1), answering=mail)
            answered += 1
    assert answered == 4
    assert "more messages than I can take" in office.mails_to(robot)[-1]


def test_a_listing_sites_lead_is_answered_at_the_prospects_own_address(office):
    lead = f"Name: Nia Brooks\nEmail: nia@mail.example\nPhone: (512) 555-0177\nMessage: {question(1)}"
    office.mail.write("noreply@listings.example", lead, subject="New lead for Maple Court")
    office.poll()
    (reply,) = office.mail.smtp.sent
    assert reply["To"] == "nia@mail.example"
    assert "Hi Nia" in text_of(reply)
    assert price(1) in text_of(reply)


def test_mail_past_a_limit_is_set_aside_and_the_next_is_read(office, monkeypatch):
    monkeypatch.setattr("clara.channels.mail.imap.MAX_BYTES", 20_000)
    office.mail.write("big@mail.example", "A long line of words.\n" * 2_000)
    office.mail.write(f"{'x' * 400}@mail.example", question(1))
    office.mail.write(THEOS_EMAIL, question(1))
    office.poll()
    assert [mail["To"] for mail in office.mail.smtp.sent] == [THEOS_EMAIL]
    assert "over the limit of 20,000" in office.alerts()
    assert "longer than an email address can be" in office.alerts()


def test_several_processes_reading_one_mailbox_take_each_mail_once(open_office, postgres):
    office = open_office(config={"database_url": SecretStr(postgres.fresh_database())})
    senders = [f"person{number}@mail.example" for number in range(8)]
    for sender in senders:
        office.mail.write(sender, question(1))

    def read(_):
        with closing(Mailbox(office.mail.settings())) as mailbox:
            read_mailbox(office.clara.desk, mailbox, office.mail.settings())

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(read, range(3)))
    office.poll()
    assert sorted(row.address for row in office.rows(Outbound)) == senders
    assert office.alerts() == ""


def test_a_slower_first_connection_does_not_skip_what_arrived_after_the_first(office):
    desk, settings = office.clara.desk, office.mail.settings(folder="inbox")

    class Slow(Mailbox):
        def fetch_new(self, cursor):
            with closing(Mailbox(settings)) as quick:
                read_mailbox(desk, quick, settings)
            office.mail.imap.deliver(compose(THEOS_EMAIL, question(1)))
            return super().fetch_new(cursor)

    for kind in (Slow, Mailbox):
        with closing(kind(settings)) as mailbox:
            read_mailbox(desk, mailbox, settings)
    assert len(office.rows(Inbound, address=THEOS_EMAIL)) == 1
