"""What Twilio's error codes mean, whether they come back from a send or in a status callback."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Failure:
    why: str
    opted_out: bool = False
    bad_address: bool = False
    try_later: bool = False


_FAILURES = {
    20003: Failure(
        "Twilio refused the sign-in; check CLARA_TWILIO_ACCOUNT_SID and CLARA_TWILIO_AUTH_TOKEN",
        try_later=True,
    ),
    20429: Failure("too many requests", try_later=True),
    21211: Failure("not a valid phone number", bad_address=True),
    21408: Failure("the Twilio account may not text that region"),
    21606: Failure("the sending number is not one of this account's texting numbers"),
    21608: Failure("a trial account can text only verified numbers"),
    21610: Failure("the recipient has opted out", opted_out=True),
    21611: Failure("the sending number's queue is full", try_later=True),
    21614: Failure("the number cannot take texts", bad_address=True),
    21617: Failure("the text is over 1,600 characters"),
    30001: Failure("the sending number's queue is full", try_later=True),
    30003: Failure("the phone is unreachable", try_later=True),
    30005: Failure("the number is unknown to the carrier", bad_address=True),
    30006: Failure("a landline or an unreachable carrier", bad_address=True),
    30007: Failure("the carrier filtered the text"),
    30034: Failure("the sending number lacks A2P 10DLC registration; see docs/twilio.md"),
}


def failure(code: str, otherwise: str) -> Failure:
    """An unlisted code is permanent for this text, and says nothing against the number."""
    known = _FAILURES.get(int(code)) if code.isdecimal() else None
    found = known or Failure(otherwise)
    why = f"{found.why} (Twilio error {code})" if code else found.why
    return Failure(why, found.opted_out, found.bad_address, found.try_later)
