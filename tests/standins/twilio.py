"""A local Twilio: its Messages API, with scripted faults, and the signed webhooks that it posts."""

import asyncio
import base64
import hmac
import re
import uuid
from collections import deque
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import format_datetime
from urllib.parse import urldefrag

import httpx
from starlette.responses import JSONResponse, PlainTextResponse

from clara.channels.twilio.settings import TwilioSettings
from tests.standins.http import serve_handler

ACCOUNT_SID = "AC" + "0" * 32
AUTH_TOKEN = "stand-in-token"
NUMBER = "+15125550100"


@dataclass
class SentText:
    sid: str
    to: str
    sender: str
    body: str
    status_callback: str = ""
    status: str = "queued"
    created: datetime = field(default_factory=lambda: datetime.now(UTC))


@dataclass(frozen=True)
class Fault:
    """What the next request meets. With `accepted`, the text goes out although the caller is not told."""

    status: int = 500
    code: int | None = None
    accepted: bool = False
    hang: bool = False


TOO_MANY = Fault(429, 20429)
SERVER_ERROR = Fault(500, 20500)
ACCEPT_THEN_ERROR = Fault(502, accepted=True)
HANG = Fault(504, hang=True)
ACCEPT_THEN_HANG = Fault(504, accepted=True, hang=True)


def signature(url, form, token=AUTH_TOKEN, algorithm="sha1"):
    signed = urldefrag(url).url + "".join(name + form[name] for name in sorted(form))
    return base64.b64encode(hmac.digest(token.encode(), signed.encode(), algorithm)).decode()


class TwilioStandIn:
    """`with TwilioStandIn() as twilio:`, then hand `twilio.settings()` or `twilio.environment()` to Clara."""

    def __init__(self, numbers=(NUMBER,), public_url="", port=0):
        self.numbers = list(numbers)
        self.public_url = public_url
        """Where the numbers' webhooks point."""
        self.forward_to = ""
        """Where Clara really listens, when the public URL stands for a proxy. A function balances load."""
        self.account_status = "active"
        self.messages = []
        self.attempts = 0
        self.opted_out = set()
        self.landlines = set()
        self.send_faults = deque()
        self.list_faults = deque()
        self.page_size = 1000
        self._port = port
        self._closing = False

    def __enter__(self):
        self._stack = ExitStack()
        self._closing = False
        self.url = self._stack.enter_context(serve_handler(self._handle, self._port))
        # A connection a request, as Twilio makes; and only plain HTTP, so no certificates are loaded.
        client = httpx.Client(headers={"Connection": "close"}, timeout=15, trust_env=False, verify=False)
        self._client = self._stack.enter_context(client)
        return self

    def __exit__(self, *_):
        self._closing = True
        self._stack.close()

    def settings(self, **changes):
        return TwilioSettings(**self._values() | changes)

    def environment(self, **changes):
        return {
            f"CLARA_TWILIO_{name.upper()}": str(value) for name, value in (self._values() | changes).items()
        }

    def fail_next(self, *faults):
        self.send_faults.extend(faults)

    def texts_to(self, number):
        return [text.body for text in self.messages if text.to == number]

    def post(self, url, form, token=AUTH_TOKEN):
        """Sign a webhook for its public URL, post it, and return Clara's response."""
        form = {"AccountSid": ACCOUNT_SID, **form}
        behind = self.forward_to() if callable(self.forward_to) else self.forward_to
        target = url.replace(self.public_url, behind, 1) if behind else url
        headers = {"X-Twilio-Signature": signature(url, form, token)}
        return self._client.post(target, data=form, headers=headers)

    def text_in(self, sender, body, to=None, sid=None, **fields):
        """Someone texts Clara. Repeat a `sid` to play Twilio's retry."""
        word = body.strip().upper()
        if word in ("STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"):
            self.opted_out.add(sender)
        elif word in ("START", "UNSTOP", "YES"):
            self.opted_out.discard(sender)
        form = {"MessageSid": sid or _sid("SM"), "From": sender, "To": to or self.numbers[0], "Body": body}
        return self.post(f"{self.public_url}/twilio/sms", {"NumMedia": "0", **form, **fields})

    def call_in(self, caller, to=None, sid=None):
        form = {"CallSid": sid or _sid("CA"), "From": caller, "To": to or self.numbers[0]}
        return self.post(f"{self.public_url}/twilio/voice", {**form, "CallStatus": "ringing"})

    def report(self, text, status, error_code=None):
        """Post the status callback for a sent text."""
        text.status = status
        form = {"MessageSid": text.sid, "MessageStatus": status, "To": text.to, "From": text.sender}
        return self.post(text.status_callback, form | ({"ErrorCode": str(error_code)} if error_code else {}))

    def _values(self):
        return {
            "account_sid": ACCOUNT_SID,
            "auth_token": AUTH_TOKEN,
            "number": self.numbers[0],
            "base_url": self.url,
        }

    async def _handle(self, request):
        credentials = base64.b64encode(f"{ACCOUNT_SID}:{AUTH_TOKEN}".encode()).decode()
        if request.headers.get("authorization") != f"Basic {credentials}":
            return _error(401, 20003)
        match request.method, request.url.path.removeprefix(f"/2010-04-01/Accounts/{ACCOUNT_SID}"):
            case "POST", "/Messages.json":
                return await self._create(request)
            case "GET", "/Messages.json":
                return (
                    await self._fail(self.list_faults.popleft(), request)
                    if self.list_faults
                    else self._list(request)
                )
            case "GET", ".json":
                return JSONResponse({"sid": ACCOUNT_SID, "status": self.account_status})
            case "GET", "/IncomingPhoneNumbers.json":
                hooks = {
                    "sms_url": f"{self.public_url}/twilio/sms",
                    "voice_url": f"{self.public_url}/twilio/voice",
                }
                wanted = request.query_params.get("PhoneNumber", "")
                owned = [{"phone_number": number, **hooks} for number in self.numbers if wanted in number]
                return JSONResponse({"incoming_phone_numbers": owned, "next_page_uri": None})
        return _error(404, 20404)

    async def _create(self, request):
        form = await request.form()
        self.attempts += 1
        text = SentText(
            _sid("SM"), *(form.get(name, "") for name in ("To", "From", "Body", "StatusCallback"))
        )
        fault = self.send_faults.popleft() if self.send_faults else None
        if fault and not fault.accepted:
            return await self._fail(fault, request)
        for broken, code in (
            (not re.fullmatch(r"\+[1-9]\d{7,14}", text.to), 21211),
            (text.sender not in self.numbers, 21606),
            (not text.body, 21602),
            (len(text.body.encode("utf-16-le")) > 3200, 21617),
            (text.status_callback and not re.match(r"https?://\S+$", text.status_callback), 21609),
            (text.to in self.opted_out, 21610),
            (text.to in self.landlines, 21614),
        ):
            if broken:
                return _error(400, code)
        self.messages.append(text)
        return await self._fail(fault, request) if fault else JSONResponse(_resource(text), 201)

    async def _fail(self, fault, request):
        while fault.hang and not self._closing and not await request.is_disconnected():
            await asyncio.sleep(0.02)
        return (
            _error(fault.status, fault.code) if fault.code else PlainTextResponse("Bad gateway", fault.status)
        )

    def _list(self, request):
        query = request.query_params
        found = [
            text
            for text in reversed(self.messages)
            if query.get("To", text.to) == text.to
            and query.get("From", text.sender) == text.sender
            and not (text.status == "queued" and any(name.startswith("DateSent") for name in query))
        ]
        page, size = int(query.get("Page", 0)), min(int(query.get("PageSize", 50)), self.page_size)
        following = request.url.include_query_params(Page=page + 1)
        return JSONResponse(
            {
                "messages": [_resource(text) for text in found[page * size :][:size]],
                "next_page_uri": f"{following.path}?{following.query}"
                if len(found) > (page + 1) * size
                else None,
            }
        )


def _sid(prefix):
    return prefix + uuid.uuid4().hex


def _error(status, code):
    return JSONResponse({"status": status, "code": code, "message": f"Error {code}"}, status)


def _resource(text):
    created = format_datetime(text.created)
    return {
        "sid": text.sid,
        "account_sid": ACCOUNT_SID,
        "to": text.to,
        "from": text.sender,
        "body": text.body,
        "status": text.status,
        "direction": "outbound-api",
        "date_created": created,
        "date_sent": None if text.status == "queued" else created,
    }
