"""Sending email to a real SMTP server, and the invitations that go with it."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from clara.channels.mail.imap import MailboxUnavailable
from clara.channels.mail.invitation import invitation
from clara.channels.mail.reading import read_mail
from clara.channels.mail.settings import MailSettings
from clara.channels.mail.smtp import SmtpSender
from clara.channels.sender import OutcomeUnknown, Outgoing, Refused, TryLater
from tests.standins.http import free_port
from tests.standins.mail import ACCEPT_THEN_DROP, ADDRESS, PASSWORD, SmtpStandIn, text_of

DANA = "dana@maple.example"
THREE = datetime(2027, 3, 15, 15, tzinfo=ZoneInfo("America/Chicago"))


@pytest.fixture
def smtp():
    with SmtpStandIn() as smtp:
        yield smtp


def sender(smtp, **changes):
    hosts = {
        "imap_host": "127.0.0.1",
        "smtp_host": "127.0.0.1",
        "smtp_port": smtp.port,
        "smtp_security": "none",
    }
    return SmtpSender(MailSettings(**{"address": ADDRESS, "password": PASSWORD, **hosts} | changes))


def email(**changes):
    return replace(Outgoing("1", DANA, "", "Is 4B free?", datetime.now(UTC), subject="4B"), **changes)


def tour(**changes):
    details = {"summary": "Tour", "location": "Maple Court", "organizer": ADDRESS, "attendee": DANA}
    return invitation("tour-1", 2, THREE, THREE + timedelta(minutes=30), **details | changes)


def test_any_words_arrive_as_written(smtp):
    subject, words = "Pregunta de José " * 9 + "[#7]", "¿Hay lugar? 🚗\n.\n" + "long " * 400 + "line"
    sender(smtp).send(email(subject=subject, text=words, sender_name="Clara, Peña & Co."))
    [sent] = smtp.sent
    assert (sent["Subject"], text_of(sent)) == (subject, words)
    assert sent["From"].addresses[0].display_name == "Clara, Peña & Co."
    assert smtp.raw[0].isascii()


def test_long_outlook_ids_stay_whole_and_a_long_thread_keeps_its_ends(smtp):
    ids = tuple(f"<{'BN8PR' * 20}{number}@BN8PR.namprd12.prod.outlook.example>" for number in range(40))
    sender(smtp).send(email(in_reply_to=ids[-1], references=ids[:-1], message_id="<mine@maple.example>"))
    assert f"In-Reply-To: {ids[-1]}\r\n".encode() in smtp.raw[0]
    read = read_mail(smtp.raw[0])
    assert (read.message_id, read.references) == ("<mine@maple.example>", (ids[0], *ids[-19:]))


@pytest.mark.parametrize(
    "text",
    [
        "x\r\nBcc: eve@other.example",
        "x\u2028Bcc: eve@other.example",
        "=?utf-8?q?x=0D=0ABcc:_eve@other.example?=",
    ],
)
def test_peoples_text_cannot_add_a_header_or_a_recipient(smtp, text):
    sender(smtp).send(
        email(subject=text, sender_name=text, in_reply_to=text, references=(text,), message_id=text)
    )
    assert (smtp.envelopes, smtp.sent[0]["Bcc"], text_of(smtp.sent[0])) == ([[DANA]], None, "Is 4B free?")
    for to in (DANA + text, f"{DANA}, eve@other.example", "", "dana@"):
        with pytest.raises(Refused, match="not an email address"):
            sender(smtp).send(email(to=to))


def test_her_mail_invites_an_out_of_office_reply_and_is_known_if_it_comes_back(smtp):
    sender(smtp).send(email())
    [sent] = smtp.sent
    assert (sent["Auto-Submitted"], sent["Precedence"], sent["X-Auto-Response-Suppress"]) == (
        None,
        None,
        "RN, NRN",
    )
    assert read_mail(smtp.raw[0]).bulk


def test_an_unconfirmed_mail_is_resent_under_the_same_id(smtp):
    smtp.faults.append(ACCEPT_THEN_DROP)
    message = email()
    with pytest.raises(OutcomeUnknown):
        sender(smtp).send(message)
    assert sender(smtp).reconcile(message) is None
    message_id = sender(smtp).send(message)
    assert [sent["Message-ID"] for sent in smtp.sent] == [message_id, message_id]


def test_a_passing_or_fixable_failure_keeps_the_mail_for_later(smtp):
    smtp.faults.append("451 4.3.0 Try again")
    smtp.refused["full@maple.example"] = "452 4.2.2 Over quota"
    for attempt, message, why in [
        (sender(smtp), email(), "451"),
        (sender(smtp), email(to="full@maple.example"), "452"),
        (sender(smtp, password="wrong"), email(), "CLARA_MAIL_PASSWORD"),
        (sender(smtp, password=""), email(), "530"),
        (sender(smtp, smtp_port=free_port()), email(), "CLARA_MAIL_SMTP_PORT"),
        (sender(smtp, smtp_security="starttls"), email(), "CLARA_MAIL_SMTP_SECURITY"),
    ]:
        with pytest.raises(TryLater, match=why):
            attempt.send(message)
    assert smtp.sent == []


def test_a_refusal_blames_the_address_only_when_the_address_is_at_fault(smtp):
    smtp.refused = {"gone@maple.example": "550 5.1.1 No such user", "far@other.example": "550 5.7.1 No relay"}
    smtp.faults.append("554 5.7.1 Looks like spam")
    for to, bad_address in [("gone@maple.example", True), ("far@other.example", False), (DANA, False)]:
        with pytest.raises(Refused) as refusal:
            sender(smtp).send(email(to=to))
        assert refusal.value.bad_address is bad_address


def test_the_check_signs_in_and_sends_nothing(smtp):
    sender(smtp).check()
    for changes, fix in [({"password": ""}, "CLARA_MAIL_PASSWORD"), ({"address": ""}, "CLARA_MAIL_ADDRESS")]:
        with pytest.raises(MailboxUnavailable, match=fix):
            sender(smtp, **changes).check()
    assert smtp.sent == []


@pytest.mark.parametrize(("cancelled", "method"), [(False, "REQUEST"), (True, "CANCEL")])
def test_an_invitation_travels_with_its_method(smtp, cancelled, method):
    sender(smtp).send(email(calendar=tour(cancelled=cancelled)))
    [calendar] = smtp.sent[0].iter_attachments()
    assert (calendar.get_content_type(), calendar.get_param("method")) == ("text/calendar", method)
    lines = set(calendar.get_content().splitlines())
    assert {"UID:tour-1", "SEQUENCE:2", "DTSTART:20270315T200000Z", "DTEND:20270315T203000Z"} <= lines


def test_an_invitation_keeps_text_as_text_in_short_lines():
    written = tour(summary="Peña, José; 4B\nEND:VEVENT" + "é" * 80)
    assert max(len(line.encode()) for line in written.split("\r\n")) <= 75
    assert "SUMMARY:Peña\\, José\\; 4B\\nEND:VEVENT" + "é" * 80 in written.replace("\r\n ", "").split("\r\n")
    with pytest.raises(ValueError, match="time zone"):
        invitation("t", 0, THREE.replace(tzinfo=None), THREE, "", "", ADDRESS, DANA)
