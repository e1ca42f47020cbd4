"""Sending texts, against a stand-in that keeps Twilio's contract."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clara.channels.sender import OutcomeUnknown, Outgoing, Refused, TryLater
from clara.channels.twilio.sender import TwilioSender, TwilioUnavailable, split_text
from tests.standins import twilio as faults
from tests.standins.http import free_port
from tests.standins.twilio import NUMBER, TwilioStandIn

PUBLIC = "https://clara.example"
OMAR = "+15125550142"


@pytest.fixture
def twilio():
    with TwilioStandIn(public_url=PUBLIC) as twilio:
        yield twilio


def sender(twilio, **changes):
    return TwilioSender(twilio.settings(**changes), PUBLIC + "/")


def text(**changes):
    return replace(Outgoing("row 7/1", OMAR, "", "You're booked for 3 pm.", datetime.now(UTC)), **changes)


def test_a_text_goes_out_with_a_callback_that_names_its_row(twilio, monkeypatch):
    monkeypatch.setenv("TWILIO_REGION", "ie1")
    assert sender(twilio)._client().get_hostname(twilio.url) == twilio.url
    sid = sender(twilio).send(text())
    [sent] = twilio.messages
    assert (sent.sid, sent.sender, sent.to, sent.body) == (sid, NUMBER, OMAR, "You're booked for 3 pm.")
    assert sent.status_callback == f"{PUBLIC}/twilio/status?key=row%207%2F1"


def test_a_rate_limit_is_left_to_the_outbox_to_retry(twilio):
    twilio.fail_next(faults.TOO_MANY)
    with pytest.raises(TryLater, match="20429"):
        sender(twilio).send(text())
    assert (twilio.attempts, twilio.messages) == (1, [])


def test_a_wrong_token_or_a_refused_connection_keeps_the_text_for_later(twilio):
    with pytest.raises(TryLater, match="CLARA_TWILIO_AUTH_TOKEN"):
        sender(twilio, auth_token="wrong").send(text())
    with pytest.raises(TryLater, match="cannot connect"):
        sender(twilio, base_url=f"http://127.0.0.1:{free_port()}").send(text())


@pytest.mark.parametrize(
    "fault", [faults.SERVER_ERROR, faults.HANG, faults.ACCEPT_THEN_ERROR, faults.ACCEPT_THEN_HANG]
)
def test_an_unknown_outcome_is_reconciled_to_exactly_one_text(twilio, fault):
    twilio.fail_next(fault)
    message = text()
    with pytest.raises(OutcomeUnknown):
        sender(twilio, timeout=0.7 if fault.hang else 10).send(message)
    sid = sender(twilio).reconcile(message) or sender(twilio).send(message)
    assert [sent.sid for sent in twilio.messages] == [sid]


def test_reconciling_is_not_fooled_by_a_twin_an_old_text_or_a_failed_one(twilio):
    twin, *_ = (sender(twilio).send(text(text=body)) for body in [text().text] * 3 + ["Something else"])
    twilio.messages[1].created -= timedelta(hours=1)
    twilio.messages[2].status = "undelivered"
    assert sender(twilio).reconcile(text(known_ids=frozenset({twin}))) is None


def test_reconciling_finds_a_text_on_a_later_page_with_its_quotes_changed(twilio):
    twilio.page_size = 1
    sid = sender(twilio).send(text())
    sender(twilio).send(text(text="Something else"))
    assert sender(twilio).reconcile(text(text="You’re booked for 3 pm.")) == sid


def test_the_outcome_stays_unknown_while_twilio_cannot_list(twilio):
    twilio.list_faults.extend([faults.SERVER_ERROR, faults.TOO_MANY])
    for _ in range(2):
        with pytest.raises(OutcomeUnknown):
            sender(twilio).reconcile(text())


def test_a_refusal_blames_the_number_only_when_the_number_is_at_fault(twilio):
    twilio.opted_out.add(OMAR)
    twilio.landlines.add("+15125550199")
    for message, opted_out, bad_address in [
        (text(), True, False),
        (text(to="+15125550199"), False, True),
        (text(to="555"), False, True),
        (text(sender="+15125550111"), False, False),
        (text(text="x" * 1601), False, False),
    ]:
        with pytest.raises(Refused) as refusal:
            sender(twilio).send(message)
        assert (refusal.value.opted_out, refusal.value.bad_address) == (opted_out, bad_address)


def test_the_check_says_what_to_fix(twilio):
    sender(twilio).check()
    for broken, fix in [
        (sender(twilio, auth_token="wrong"), "CLARA_TWILIO_AUTH_TOKEN"),
        (sender(twilio, account_sid=""), "Set CLARA_TWILIO_ACCOUNT_SID"),
        (sender(twilio, number="+15125550111"), "does not own"),
        (sender(twilio, base_url=f"http://127.0.0.1:{free_port()}"), "Cannot reach"),
        (TwilioSender(twilio.settings(), ""), "CLARA_PUBLIC_URL"),
        (TwilioSender(twilio.settings(), "https://new.example"), "https://new.example/twilio/sms"),
    ]:
        with pytest.raises(TwilioUnavailable, match=fix):
            broken.check()
    twilio.account_status = "suspended"
    with pytest.raises(TwilioUnavailable, match="suspended"):
        sender(twilio).check()


def test_a_long_text_is_split_between_sentences_and_every_part_is_taken(twilio):
    whole = " ".join(f"Unit {number} is $1,450.50 a month 🏠." for number in range(100))
    for part in split_text(whole):
        sender(twilio).send(text(text=part))
    assert " ".join(twilio.texts_to(OMAR)) == whole
    assert [part[-2:] for part in twilio.texts_to(OMAR)] == ["🏠."] * 3


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "é", "🏠", " ", "\n", "Hi. "]), st.integers(1, 1700)), max_size=6
    )
)
def test_splitting_loses_nothing_and_keeps_to_the_limit(runs):
    whole = "".join(piece * count for piece, count in runs)
    parts = split_text(whole)
    assert all(0 < len(part.encode("utf-16-le")) <= 3200 for part in parts)
    assert "".join("".join(parts).split()) == "".join(whole.split())
