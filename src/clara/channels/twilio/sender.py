"""Send a text through Twilio, and find out afterwards whether an interrupted one went."""

import re
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import requests
from twilio.base.exceptions import TwilioException, TwilioRestException
from twilio.http.http_client import TwilioHttpClient
from twilio.rest import Client
from urllib3.exceptions import MaxRetryError

from clara.channels.sender import OutcomeUnknown, Outgoing, Refused, TryLater
from clara.channels.twilio.failures import failure
from clara.channels.twilio.settings import TwilioSettings

MAX_CHARACTERS = 1600
CLOCK_SKEW = timedelta(minutes=1)
"""How far Twilio's clock may be behind ours."""


class TwilioUnavailable(Exception):
    """Twilio cannot be used; the message says how to fix it."""


class TwilioSender:
    def __init__(self, settings: TwilioSettings, public_url: str) -> None:
        self._settings = settings
        self._public_url = public_url.rstrip("/")

    def send(self, message: Outgoing) -> str:
        callback = f"{self._public_url}/twilio/status?key={quote(message.key, safe='')}"
        try:
            created = self._client().messages.create(
                to=message.to,
                from_=message.sender or self._settings.number,
                body=message.text,
                **({"status_callback": callback} if self._public_url else {}),
            )
        except TwilioRestException as error:
            raise _classify(error) from error
        except requests.RequestException as error:
            if _never_connected(error):
                raise TryLater(f"cannot connect to {self._settings.base_url}") from error
            raise OutcomeUnknown(f"Twilio did not answer ({type(error).__name__})") from error
        except (TwilioException, ValueError) as error:
            raise OutcomeUnknown("Twilio's answer was unreadable") from error
        if not created.sid:
            raise OutcomeUnknown("Twilio's answer named no message")
        return str(created.sid)

    def reconcile(self, message: Outgoing) -> str | None:
        """Raises OutcomeUnknown when Twilio cannot be asked: the text must not be resent yet."""
        earliest = message.first_tried_at.astimezone(UTC) - CLOCK_SKEW
        try:
            # No DateSent filter: a text that is still queued has no such date, and would be missed.
            listed = self._client().messages.list(
                to=message.to, from_=message.sender or self._settings.number, page_size=100, limit=300
            )
        except (TwilioException, requests.RequestException, ValueError) as error:
            raise OutcomeUnknown(f"cannot list Twilio's messages ({type(error).__name__})") from error
        found = [
            text
            for text in listed
            if text.sid not in message.known_ids
            and (text.date_created or datetime.now(UTC)) >= earliest
            and _letters(text.body or "") == _letters(message.text)
        ]
        # A failed attempt reached nobody, so it is no reason to hold the text back.
        return next(
            (str(t.sid) for t in found if t.status not in ("failed", "undelivered", "canceled")), None
        )

    def check(self) -> None:
        settings = self._settings
        if not settings.configured:
            raise TwilioUnavailable(
                "Set CLARA_TWILIO_ACCOUNT_SID, CLARA_TWILIO_AUTH_TOKEN and CLARA_TWILIO_NUMBER."
            )
        client = self._client()
        try:
            account = client.api.accounts(settings.account_sid).fetch()
            numbers = client.incoming_phone_numbers.list(phone_number=settings.number, limit=1)
        except TwilioRestException as error:
            raise TwilioUnavailable(f"{_classify(error)}.") from error
        except (TwilioException, requests.RequestException, ValueError) as error:
            raise TwilioUnavailable(
                f"Cannot reach Twilio at {settings.base_url}. Check the network and CLARA_TWILIO_BASE_URL."
            ) from error
        if account.status != "active":
            raise TwilioUnavailable(f"The Twilio account is {account.status}. See its billing page.")
        if not numbers:
            raise TwilioUnavailable(
                f"The Twilio account does not own {settings.number}. "
                "Set CLARA_TWILIO_NUMBER to one of its numbers, written like +15125550100."
            )
        if not self._public_url:
            raise TwilioUnavailable("Set CLARA_PUBLIC_URL to the address at which Twilio can reach Clara.")
        for what, actual, route in (
            ("texts", numbers[0].sms_url, "sms"),
            ("calls", numbers[0].voice_url, "voice"),
        ):
            wanted = f"{self._public_url}/twilio/{route}"
            if (actual or "").partition("#")[0] != wanted:
                raise TwilioUnavailable(
                    f"Twilio sends {what} for {settings.number} to {actual or 'nowhere'}. "
                    f"In Twilio's console, set that webhook to {wanted}."
                )

    def _client(self) -> Client:
        # No pooled connection: one that went stale would turn a plain send into an unknown outcome.
        http = TwilioHttpClient(pool_connections=False, timeout=self._settings.timeout)
        token = self._settings.auth_token.get_secret_value()
        client = Client(self._settings.account_sid, token, http_client=http)
        client.edge = client.region = None  # From TWILIO_EDGE or TWILIO_REGION, they would rewrite the host.
        client.api.base_url = self._settings.base_url
        return client


def split_text(text: str) -> list[str]:
    """Parts that fit Twilio's limit, broken at a paragraph, line, sentence or word where there is one."""
    parts = []
    rest = text.strip()
    while rest:
        # An emoji counts as two, as it does in the UCS-2 that carries it.
        fits = rest[:MAX_CHARACTERS].encode("utf-16-le")[: 2 * MAX_CHARACTERS].decode("utf-16-le", "ignore")
        cut = len(fits)
        if cut < len(rest):
            for boundary in (r"\n\n", r"\n", r"(?<=[.!?])\s", r"\s"):
                if breaks := list(re.compile(boundary).finditer(rest, cut // 2, cut + 1)):
                    cut = breaks[-1].start()
                    break
        parts.append(rest[:cut].rstrip())
        rest = rest[cut:].lstrip()
    return parts


def _classify(error: TwilioRestException) -> Exception:
    code = str(error.code) if error.code and error.code != error.status else ""
    cause = failure(code, f"Twilio answered {error.status}")
    if error.status >= 500:
        return OutcomeUnknown(cause.why)
    # A wrong token or account is the operator's to fix; the text should still be there afterwards.
    if cause.try_later or error.status in (401, 403, 404, 408, 429):
        return TryLater(cause.why)
    return Refused(cause.why, opted_out=cause.opted_out, bad_address=cause.bad_address)


def _never_connected(error: requests.RequestException) -> bool:
    """urllib3 wraps a failure to connect in MaxRetryError, and lets a broken exchange through bare."""
    wrapped = bool(error.args) and isinstance(error.args[0], MaxRetryError)
    return wrapped and not isinstance(error, requests.exceptions.SSLError)


def _letters(text: str) -> str:
    """Twilio may straighten quotes and dashes, and a trial account adds a prefix."""
    return re.sub(r"\W", "", text.removeprefix("Sent from your Twilio trial account - ")) or text.strip()
