"""Twilio's webhooks. Each is acknowledged only after what it says has been committed."""

import re
from collections.abc import Callable

from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse, Response

from clara.app import Clara
from clara.channels.twilio import webhooks as twilio
from clara.channels.twilio.webhooks import Form
from clara.engine import texts_in
from clara.engine.texts_in import UnknownNumber
from clara.store.database import despite_clashes

_RETRIED = "#rc=3&rp=ct,rt,5xx"
"""Without it Twilio does not repeat a request that timed out or got a server error."""

Hook = Callable[[Form, Form], str]
"""Takes the form and the query, and returns TwiML."""


class _Incomplete(Exception):
    pass


def add_webhooks(app: FastAPI, clara: Clara) -> None:
    desk, base = clara.desk, f"{clara.config.base_url}/twilio"

    def text(form: Form, _query: Form) -> str:
        _require(form, "MessageSid", "From", "To")
        texts_in.receive_text(desk, twilio.read_text(form))
        return twilio.EMPTY_REPLY

    def status(form: Form, query: Form) -> str:
        _require(form, "MessageSid")
        texts_in.receive_status(desk, query.get("key", ""), twilio.read_status(form))
        return twilio.EMPTY_REPLY

    def call(form: Form, _query: Form) -> str:
        _require(form, "CallSid", "To")
        number = texts_in.number_to_ring(desk, form["To"])
        if number is None:
            return missed(form)
        return twilio.ring(number, form["To"], f"{base}/voice/screen", f"{base}/voice/ended{_RETRIED}")

    def ended(form: Form, _query: Form) -> str:
        """Twilio posts here however the ringing ended, even if the caller hung up."""
        _require(form, "CallSid", "To")
        return twilio.EMPTY_REPLY if twilio.was_answered(form) else missed(form)

    def missed(form: Form) -> str:
        caller = form.get("From", "")
        if not re.fullmatch(r"\+\d{11,15}", caller):
            return twilio.withheld_reply()
        texts_in.receive_missed_call(desk, form["CallSid"], caller, form["To"])
        return twilio.missed_reply()

    hooks: dict[str, Hook] = {
        "sms": text,
        "status": status,
        "voice": call,
        "voice/screen": lambda _form, _query: twilio.screen(f"{base}/voice/accept"),
        "voice/accept": lambda form, _query: twilio.accept(form),
        "voice/ended": ended,
    }
    for name, hook in hooks.items():
        _add(app, clara, f"/twilio/{name}", hook)


def _add(app: FastAPI, clara: Clara, path: str, hook: Hook) -> None:
    settings = clara.services.twilio

    @app.post(path)
    async def webhook(request: Request) -> Response:
        async with request.form(max_files=0) as posted:
            form = {name: str(value) for name, value in posted.items()}
        url = clara.config.base_url + path + (f"?{request.url.query}" if request.url.query else "")
        if not (settings and twilio.is_signed(settings, url, form, request.headers)):
            return PlainTextResponse("Twilio's signature does not match CLARA_PUBLIC_URL and the token.", 403)
        try:
            twiml = await run_in_threadpool(despite_clashes, lambda: hook(form, request.query_params))
        except _Incomplete as error:
            return PlainTextResponse(str(error), 400)
        except UnknownNumber as error:
            return PlainTextResponse(str(error), 404)
        return Response(twiml, media_type="text/xml")


def _require(form: Form, *names: str) -> None:
    if missing := [name for name in names if not form.get(name, "").strip()]:
        raise _Incomplete(f"The form has no {' or '.join(missing)}.")
