"""Fetching mail from a real Dovecot, and signing in to it and to SMTP."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest

from clara.channels.mail import imap
from clara.channels.mail.imap import Mailbox, MailboxUnavailable
from clara.channels.mail.reading import read_mail
from clara.channels.mail.smtp import SmtpSender
from clara.channels.sender import Outgoing, TryLater
from tests.standins.mail import AUTHSERV_ID, MailStandIn, compose

DANA = "dana@maple.example"
QUESTION = Outgoing("1", DANA, "", "Is 4B still free?", datetime.now(UTC), subject="4B")


class Inbox:
    """Stores each cursor after its mail, as the engine does."""

    def __init__(self, settings):
        self.mailbox = Mailbox(settings)
        self.cursor = None
        self.set_aside = []

    def poll(self, at_most=None):
        texts = []
        for fetched in self.mailbox.fetch_new(self.cursor):
            if len(texts) == at_most:
                break
            texts += [read_mail(fetched.raw).text] if fetched.raw else []
            self.set_aside += [fetched.set_aside] if fetched.set_aside else []
            self.cursor = fetched.cursor
        return texts


@pytest.fixture
def mail():
    with MailStandIn() as mail:
        yield mail


@pytest.fixture
def inbox(mail):
    inbox = Inbox(mail.settings())
    yield inbox
    inbox.mailbox.close()


def test_old_mail_is_left_alone_and_new_mail_comes_once_and_stays_unread(mail, inbox):
    mail.write(DANA, "old")
    assert inbox.poll() == inbox.poll() == []
    mail.write(DANA, "one")
    mail.write(DANA, "two")
    assert (inbox.poll(at_most=1), inbox.poll(), inbox.poll()) == (["one"], ["two"], [])
    with mail.imap.client() as client:
        client.select()
        assert client.search(None, "UNSEEN")[1] == [b"1 2 3"]


def test_a_reply_comes_back_threaded_authenticated_and_without_the_quote(mail, inbox):
    inbox.poll()
    message_id = SmtpSender(mail.settings()).send(QUESTION)
    [question] = mail.sent_to(DANA)
    mail.reply(question, "Yes, from March.")
    mail.out_of_office(question, "Back Monday.")
    mail.bounce(question)
    reply, away, bounce = (read_mail(one.raw, AUTHSERV_ID) for one in inbox.mailbox.fetch_new(inbox.cursor))
    assert (reply.text, reply.replies_to, reply.authenticated) == ("Yes, from March.", (message_id,), True)
    assert (away.kind, away.sender, away.text) == ("auto_reply", DANA, "Back Monday.")
    assert (bounce.kind, bounce.failed, bounce.replies_to) == ("bounce", (DANA,), (message_id,))


def test_a_restart_or_an_outage_loses_nothing(mail, inbox):
    inbox.poll()
    mail.imap.stop()
    mail.imap.start()
    mail.write(DANA, "after the restart")
    assert inbox.poll() == ["after the restart"]
    mail.write(DANA, "before the outage")
    mail.imap.stop()
    with pytest.raises(MailboxUnavailable, match="CLARA_MAIL_IMAP_HOST"):
        inbox.poll()
    mail.imap.start()
    assert inbox.poll() == ["before the outage"]


def test_a_renumbered_mailbox_is_rescanned_without_its_old_mail_even_if_interrupted(mail, inbox):
    last_week = datetime.now(UTC) - timedelta(days=7)
    inbox.poll()
    before = inbox.cursor
    mail.write(DANA, "one")
    mail.write(DANA, "two")
    mail.imap.deliver(compose(DANA, "restored from the archive"), arrived=last_week)
    mail.imap.renumber()
    assert inbox.poll(at_most=1) == ["one"]
    assert inbox.poll() == ["one", "two"]
    assert inbox.cursor.uidvalidity != before.uidvalidity
    mail.write(DANA, "three")
    assert inbox.poll() == ["three"]


def test_oversize_mail_is_set_aside_and_does_not_hold_up_the_next(mail, inbox, monkeypatch):
    monkeypatch.setattr(imap, "MAX_BYTES", 5_000)
    inbox.poll()
    mail.write(DANA, "photo\n" * 2_000)
    mail.write(DANA, "small")
    assert inbox.poll() == ["small"]
    [reason] = inbox.set_aside
    assert "over the limit of 5,000" in reason


def test_a_mail_deleted_during_a_poll_is_passed_over(mail, inbox):
    inbox.poll()
    for text in ("one", "two", "three"):
        mail.write(DANA, text)
    fetching = inbox.mailbox.fetch_new(inbox.cursor)
    inbox.cursor = next(fetching).cursor
    with mail.imap.client() as client:
        client.select()
        client.store("2", "+FLAGS", r"\Deleted")
        client.expunge()
    assert [read_mail(one.raw).text for one in fetching if one.raw] == ["three"]


def test_a_mail_that_the_server_cannot_read_is_tried_again_and_then_set_aside(mail, inbox):
    inbox.poll()
    mail.write(DANA, "damaged")
    mail.write(DANA, "sound")
    mail.imap.damage("damaged")
    texts = []
    for _ in range(imap.DOWNLOAD_ATTEMPTS + 1):
        with suppress(MailboxUnavailable):
            texts += inbox.poll()
    [reason] = inbox.set_aside
    assert (texts, "would not hand over" in reason) == (["sound"], True)


def test_the_check_says_what_to_fix(mail):
    Mailbox(mail.settings()).check()
    for changes, fix in [
        ({"password": "wrong", "provider": "gmail"}, "app password"),
        ({"folder": "Leasing"}, "CLARA_MAIL_FOLDER"),
        ({"imap_security": "tls"}, "CLARA_MAIL_IMAP_SECURITY"),
        ({"imap_security": "starttls"}, "CLARA_MAIL_IMAP_SECURITY"),
    ]:
        with pytest.raises(MailboxUnavailable, match=fix):
            Mailbox(mail.settings(**changes)).check()


def test_tls_is_verified():
    with MailStandIn(tls=True) as mail:
        Mailbox(mail.settings()).check()
        Mailbox(mail.settings(imap_security="starttls", imap_port=mail.imap.port)).check()
        SmtpSender(mail.settings()).check()
        for kind in (Mailbox, SmtpSender):
            with pytest.raises(MailboxUnavailable, match="CERTIFICATE_VERIFY_FAILED"):
                kind(mail.settings(ca_file="")).check()


def test_oauth2_signs_in_to_both_and_renews_a_revoked_token():
    with MailStandIn(oauth=True) as mail:
        mailbox, smtp = Mailbox(mail.settings()), SmtpSender(mail.settings())
        mailbox.check()
        smtp.send(QUESTION)
        smtp.send(QUESTION)
        assert len(mail.tokens.grants) == 2
        mail.tokens.valid.clear()
        with pytest.raises(TryLater, match="OAuth2"):
            smtp.send(QUESTION)
        with pytest.raises(MailboxUnavailable, match="OAuth2"):
            mailbox.check()
        smtp.send(QUESTION)
        mailbox.check()
        assert len(mail.smtp.sent) == 3
        assert [grant["refresh_token"] for grant in mail.tokens.grants[2:]] == ["refresh-2", "refresh-1"]

        Mailbox(mail.settings(oauth_refresh_token="")).check()
        assert mail.tokens.grants[-1]["grant_type"] == "client_credentials"
        with pytest.raises(MailboxUnavailable, match=r"invalid_grant.*CLARA_MAIL_OAUTH_REFRESH_TOKEN"):
            Mailbox(mail.settings(oauth_refresh_token="expired")).check()
