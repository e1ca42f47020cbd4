"""Read what Twilio posts about texts and calls, and write the TwiML that answers it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urldefrag

from twilio.request_validator import RequestValidator, get_signature_algorithm
from twilio.twiml.voice_response import VoiceResponse

from clara.channels.twilio.failures import failure
from clara.channels.twilio.settings import TwilioSettings

Form = Mapping[str, str]
Consent = Literal["stop", "start", "help"]

EMPTY_REPLY = str(VoiceResponse())
RING_SECONDS = 20

_KEYWORDS: dict[str, Consent] = {
    **dict.fromkeys(["stop", "stopall", "unsubscribe", "cancel", "end", "quit", "revoke", "optout"], "stop"),
    **dict.fromkeys(["start", "unstop", "yes"], "start"),
    **dict.fromkeys(["help", "info"], "help"),
}
# A phone writes these itself when a reaction has to travel as SMS.
_TAPBACK = re.compile(
    r"""(?: (?: Liked | Loved | Disliked | Laughed\ at | Emphasi[sz]ed | Questioned
              | Reacted\ (?:with\ a\ sticker|\W{1,12})\ to | Removed\ (?:an?\ [\w\ ]{1,20}|\W{1,12})\ from
              | Le\ (?:gust[óa]|encant[óa]) | No\ le\ gust[óa] | Le\ (?:hizo\ gracia|dio\ risa) | Enfatiz[óa]
              | [^\w\s]{1,12}\ ?\ to )
            \ (?: “(?:[^“”]|“[^“”]*”)*” | "[^"]*" | «[^»]*»
                 | an\ (?:image|attachment) | a\ (?:movie|photo) ) )""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Text:
    sid: str
    sender: str
    to: str
    body: str
    pictures: int = 0
    consent: Consent | None = None
    tapback: bool = False
    also_words: bool = False
    """The keyword is "yes", an ordinary message from anyone who has not opted out."""


@dataclass(frozen=True)
class Status:
    sid: str
    state: Literal["sent", "delivered", "failed"] | None
    """None for a step that changes nothing, such as queued."""
    why: str = ""
    opted_out: bool = False
    bad_address: bool = False
    try_later: bool = False


def is_signed(settings: TwilioSettings, url: str, form: Form, headers: Mapping[str, str]) -> bool:
    """`url` is the public one with its query, not the one that a proxy forwarded to."""
    token = settings.auth_token.get_secret_value()
    named = {name.lower(): value for name, value in headers.items()}
    signature = named.get("x-twilio-signature", "")
    algorithm = get_signature_algorithm(named.get("x-twilio-webhooks-signature-settings"))
    return bool(
        token and RequestValidator(token).validate(urldefrag(url).url, dict(form), signature, algorithm)
    )


def read_text(form: Form) -> Text:
    """Raises ValueError when the form is not an inbound text."""
    body = form.get("Body", "").strip()
    word = re.sub(r"[ -]", "", body.lower()).rstrip(".!")
    media = form.get("NumMedia", "")
    return Text(
        sid=_required(form, "MessageSid"),
        sender=_required(form, "From"),
        to=_required(form, "To"),
        body=body,
        pictures=int(media) if media.isdecimal() else 0,
        consent=_KEYWORDS.get(form.get("OptOutType", "").lower() or word),
        tapback=_TAPBACK.fullmatch(re.sub("[\u200a\u200b]", "", body)) is not None,
        also_words=word == "yes",
    )


def read_status(form: Form) -> Status:
    """Callbacks come in any order: never let `sent` replace `delivered` or `failed`."""
    sid = _required(form, "MessageSid")
    match form.get("MessageStatus", ""):
        case "sent":
            return Status(sid, "sent")
        case "delivered" | "read":
            return Status(sid, "delivered")
        case "failed" | "undelivered" | "canceled":
            cause = failure(form.get("ErrorCode", ""), "the text was not delivered")
            return Status(sid, "failed", cause.why, cause.opted_out, cause.bad_address, cause.try_later)
        case _:
            return Status(sid, None)


def ring(number: str, caller_id: str, screen_url: str, action_url: str) -> str:
    """Ring the office. Whoever picks up hears `screen_url`; `action_url` learns how it ended."""
    response = VoiceResponse()
    dial = response.dial(action=action_url, caller_id=caller_id, timeout=RING_SECONDS, answer_on_bridge=True)
    dial.number(number, url=screen_url)
    return str(response)


def screen(accept_url: str) -> str:
    """Ask for a keypress, which voicemail cannot give."""
    response = VoiceResponse()
    response.gather(action=accept_url, num_digits=1, timeout=6).say("Leasing call. Press 1 to take it.")
    response.hangup()
    return str(response)


def accept(form: Form) -> str:
    """Twilio connects the caller when the screening ends without hanging up."""
    response = VoiceResponse()
    if form.get("Digits") != "1":
        response.hangup()
    return str(response)


def was_answered(form: Form) -> bool:
    """Voicemail also reports `completed`; only a bridged call reached a person."""
    connected = form.get("DialCallStatus") in ("completed", "answered")
    return connected and form.get("DialBridged", "").lower() == "true"


def missed_reply() -> str:
    response = VoiceResponse()
    response.say(
        "Sorry, nobody could pick up. Someone will call you back, and you can also text this number. "
        "If anyone is in danger, hang up and call 9 1 1."
    )
    response.hangup()
    return str(response)


def withheld_reply() -> str:
    """Nobody can call back a withheld number, so that is not promised."""
    response = VoiceResponse()
    response.say(
        "Sorry, nobody could pick up, and your number is hidden. Please text this number or call again. "
        "If anyone is in danger, hang up and call 9 1 1."
    )
    response.hangup()
    return str(response)


def _required(form: Form, name: str) -> str:
    if not (value := form.get(name, "").strip()):
        raise ValueError(f"Twilio's form has no {name}")
    return value
