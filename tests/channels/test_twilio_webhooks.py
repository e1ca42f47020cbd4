"""Reading Twilio's webhooks, and answering calls."""

from datetime import UTC, datetime
from xml.etree.ElementTree import fromstring

import pytest
from starlette.responses import Response

from clara.channels.sender import Outgoing
from clara.channels.twilio import webhooks
from clara.channels.twilio.sender import TwilioSender
from clara.channels.twilio.settings import TwilioSettings
from tests.standins.http import serve_handler
from tests.standins.twilio import AUTH_TOKEN, TwilioStandIn, signature

PUBLIC = "https://clara.example"
FORM = {"MessageSid": "SM1", "From": "+15125550142", "To": "+15125550100", "Body": "¿Hay lugar? 🚗"}


def test_webhooks_verify_against_the_public_url_behind_a_proxy():
    heard = []

    async def clara(request):
        form = dict(await request.form())
        url = f"{PUBLIC}{request.url.path}?{request.url.query}".rstrip("?")
        if not webhooks.is_signed(twilio.settings(), url, form, request.headers):
            return Response(status_code=403)
        heard.append(webhooks.read_text(form).body if "Body" in form else webhooks.read_status(form).state)
        return Response(webhooks.EMPTY_REPLY)

    with TwilioStandIn(public_url=PUBLIC) as twilio, serve_handler(clara) as twilio.forward_to:
        twilio.text_in(FORM["From"], FORM["Body"])
        TwilioSender(twilio.settings(), PUBLIC).send(
            Outgoing("a:1", FORM["From"], "", "Sí", datetime.now(UTC))
        )
        twilio.report(twilio.messages[0], "delivered")
        assert twilio.post(f"{PUBLIC}/twilio/sms", FORM, token="another account").status_code == 403
    assert heard == [FORM["Body"], "delivered"]


def test_a_signature_covers_the_url_and_every_field():
    url, settings = f"{PUBLIC}/twilio/sms", TwilioSettings(auth_token=AUTH_TOKEN)
    signed = {"X-Twilio-Signature": signature(url, FORM)}
    sha256 = {
        "X-Twilio-Signature": signature(url, FORM, algorithm="sha256"),
        "X-Twilio-Webhooks-Signature-Settings": "key=k,algorithm=HMAC_SHA256",
    }
    assert webhooks.is_signed(settings, url + "#rc=3", FORM, signed)
    assert webhooks.is_signed(settings, url, FORM, sha256)
    assert not webhooks.is_signed(settings, url, FORM | {"Body": "changed"}, signed)
    assert not webhooks.is_signed(settings, url + "?key=1", FORM, signed)
    assert not webhooks.is_signed(settings, url, FORM, {})
    no_token = {"X-Twilio-Signature": signature(url, FORM, token="")}
    assert not webhooks.is_signed(TwilioSettings(auth_token=""), url, FORM, no_token)


@pytest.mark.parametrize(
    ("body", "consent", "also_words"),
    [
        (" Stop. ", "stop", False),
        ("opt out", "stop", False),
        ("CANCEL", "stop", False),
        ("unstop", "start", False),
        ("Yes!", "start", True),
        ("info", "help", False),
        ("cancel my tour", None, False),
        ("Can I stop by?", None, False),
    ],
)
def test_a_carrier_keyword_counts_only_alone(body, consent, also_words):
    text = webhooks.read_text(FORM | {"Body": body})
    assert (text.consent, text.also_words) == (consent, also_words)


def test_twilios_own_reading_of_a_keyword_is_believed():
    assert webhooks.read_text(FORM | {"Body": "ALTO", "OptOutType": "STOP"}).consent == "stop"


@pytest.mark.parametrize(
    ("body", "tapback"),
    [
        ("Liked “You're booked.\nSee you at 3.”", True),
        ('Laughed at "See you"', True),
        ("Reacted 👍🏽 to “See you”", True),
        ("\u200a\u200b👍\u200b to “\u200aSee you\u200a”\u200a", True),
        ("Removed a heart from “See you”", True),
        ("Le gustó “Nos vemos”", True),
        ("Loved an image", True),
        ("Loved the apartment!", False),
        ('Liked "4B" but is there parking?', False),
        ('Loved "4B", but can I also see "5A"', False),
        ("👍", False),
    ],
)
def test_a_tapback_is_told_from_words(body, tapback):
    assert webhooks.read_text(FORM | {"Body": body}).tapback is tapback


def test_a_picture_needs_no_words_but_a_text_needs_a_sender():
    text = webhooks.read_text(FORM | {"Body": "", "NumMedia": "2"})
    assert (text.body, text.pictures) == ("", 2)
    with pytest.raises(ValueError, match="From"):
        webhooks.read_text(FORM | {"From": ""})


@pytest.mark.parametrize(
    ("status", "code", "state", "flags"),
    [
        ("queued", "", None, set()),
        ("sent", "", "sent", set()),
        ("failed", "21610", "failed", {"opted_out"}),
        ("undelivered", "30003", "failed", {"try_later"}),
        ("undelivered", "30005", "failed", {"bad_address"}),
        ("undelivered", "30006", "failed", {"bad_address"}),
        ("undelivered", "30007", "failed", set()),
        ("undelivered", "30034", "failed", set()),
        ("failed", "39999", "failed", set()),
    ],
)
def test_a_status_says_what_to_do_next(status, code, state, flags):
    read = webhooks.read_status({"MessageSid": "SM1", "MessageStatus": status, "ErrorCode": code})
    assert read.state == state
    assert code in read.why
    assert {name for name, value in vars(read).items() if value is True} == flags


def test_a_call_is_connected_only_after_a_keypress():
    dial = fromstring(webhooks.ring("+15125550177", "+15125550100", "/screen?a=1&b=2", "/ended")).find("Dial")
    assert (dial.get("action"), dial[0].text, dial[0].get("url")) == (
        "/ended",
        "+15125550177",
        "/screen?a=1&b=2",
    )
    gather, silence = fromstring(webhooks.screen("/accept"))
    assert (gather.get("action"), silence.tag) == ("/accept", "Hangup")
    assert [verb.tag for verb in fromstring(webhooks.accept({"Digits": "1"}))] == []
    assert [verb.tag for verb in fromstring(webhooks.accept({"Digits": "5"}))] == ["Hangup"]


def test_voicemail_is_a_missed_call():
    assert webhooks.was_answered({"DialCallStatus": "completed", "DialBridged": "true"})
    assert not webhooks.was_answered({"DialCallStatus": "completed", "DialBridged": "false"})
    assert not webhooks.was_answered({"DialCallStatus": "no-answer"})
    assert "call you back" in fromstring(webhooks.missed_reply()).findtext("Say")
