"""The playground's page and its actions, for the browser on this machine only."""

import threading
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import timedelta
from itertools import count
from pathlib import Path
from typing import Annotated

from fastapi import Depends, FastAPI, Form, Request
from fastapi.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from fastapi.staticfiles import StaticFiles
from jinja2 import FileSystemLoader
from sqlalchemy import select
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from clara.channels.mail.reading import SetAside
from clara.errors import ClaraError
from clara.harness.stage import Stage
from clara.store.tables import Customer, MatterRow, Outbound
from clara.web import rendering
from clara.web.playground import guide
from clara.web.playground.scene import NEWCOMER, Choice, Scene

_HERE = Path(__file__).parent
_TEMPLATES = rendering.templates.overlay(
    loader=FileSystemLoader([_HERE / "templates", _HERE.parent / "templates"])
)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; form-action 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}
MOST_BODY_BYTES = 200_000
LONGEST_JUMP = timedelta(days=366)
TYPING = timedelta(minutes=1)
"""What each message takes on the clock, which otherwise stands still."""

Picked = Annotated[Choice, Depends()]
Words = Annotated[str, Form()]


def make_playground(stage: Stage, port: int) -> FastAPI:
    app, player = FastAPI(openapi_url=None), _Player(stage)
    hosts = (f"127.0.0.1:{port}", f"localhost:{port}")
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MOST_BODY_BYTES)

    @app.middleware("http")
    async def only_this_browser(
        request: Request, answer: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        # Any site open in the same browser can reach loopback: by a form, or by pointing its own name here.
        host = request.headers.get("host")
        if host not in hosts or (
            request.method != "GET" and request.headers.get("origin") != f"http://{host}"
        ):
            return PlainTextResponse(f"The playground answers only its own page, http://{hosts[0]}/", 403)
        response = await answer(request)
        response.headers.update(_HEADERS)
        return response

    for refusal in (ClaraError, SetAside):
        app.add_exception_handler(refusal, lambda _, error: PlainTextResponse(str(error), 400))
    rendering.mount_static(app)
    app.mount("/playground", StaticFiles(directory=_HERE / "static"))
    app.get("/")(player.page)
    app.get("/matters/{matter_id}")(player.matter)
    app.post("/customer")(player.customer_writes)
    app.post("/call")(player.customer_calls)
    app.post("/staff")(player.staff_writes)
    app.post("/clock")(player.time_passes)
    return app


class _Player:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._one_at_a_time = threading.Lock()

    def page(self, choice: Picked) -> Response:
        with self._stage.store.read() as db:
            scene = Scene(db, self._stage, choice)
            step = guide.next_step(db, scene)
        page, mind = _TEMPLATES.get_template("playground.html"), self._stage.clara.desk.mind.name
        return HTMLResponse(page.render(s=scene, step=step, guide=guide, mind=mind, newcomer=NEWCOMER))

    def matter(self, matter_id: str) -> Response:
        """The link in every message to staff."""
        with self._stage.store.read() as db:
            row = db.get(MatterRow, matter_id)
        if row is None:
            return PlainTextResponse("This playground has no such matter.", 404)
        return RedirectResponse(Choice(row.customer_id, row.owner_id, row.id, pane="matter").url(), 303)

    def customer_writes(self, choice: Picked, words: Words = "") -> Response:
        address, words = self._customers_address(choice), _typed(words)
        if "@" in address:
            return self._act(choice, lambda: self._stage.reply(address, words, None))
        return self._act(choice, lambda: self._stage.text(address, words), address)

    def customer_calls(self, choice: Picked) -> Response:
        number = self._customers_address(choice)
        if "@" in number:
            raise ClaraError("This customer has no phone number.")
        return self._act(choice, lambda: self._stage.missed_call(number), number)

    def staff_writes(self, choice: Picked, words: Words = "") -> Response:
        scene, words = self._scene(choice), _typed(words)
        address = scene.number if scene.channel == "sms" else scene.member.email
        if not address:
            raise ClaraError(f"{scene.member.name} has no email or phone in the company file.")
        if scene.channel == "sms":
            return self._act(choice, lambda: self._stage.text(address, words))
        with self._stage.store.read() as db:
            parent = db.get(Outbound, scene.answering.id) if scene.answering else None
        return self._act(choice, lambda: self._stage.reply(address, words, parent))

    def time_passes(self, choice: Picked, minutes: Words = "") -> Response:
        """Without `minutes`, until Clara next has something to do."""
        scene = self._scene(choice)
        if not minutes and scene.due:
            # Not in local time, where a difference is wrong across a clock change.
            return self._act(choice, after=scene.due - self._stage.clock.now())
        if not minutes:
            raise ClaraError("Nothing is due.")
        if not (minutes.isdecimal() and len(minutes) < 9 and timedelta(minutes=int(minutes)) <= LONGEST_JUMP):
            raise ClaraError("The clock moves forward by whole minutes, a year at most.")
        return self._act(choice, after=timedelta(minutes=int(minutes)))

    def _scene(self, choice: Choice) -> Scene:
        with self._stage.store.read() as db:
            return Scene(db, self._stage, choice)

    def _customers_address(self, choice: Choice) -> str:
        scene = self._scene(choice)
        if scene.customer and (address := scene.customer.mobile or scene.customer.email):
            return address
        taken = {each.mobile for each in scene.customers}
        taken |= {number for member in scene.team for number in (member.mobile, member.work_phone)}
        return next(number for n in count(150) if (number := f"+1720555{n:04}") not in taken)

    def _act(
        self,
        choice: Choice,
        action: Callable[[], object] = lambda: None,
        mobile: str = "",
        after: timedelta = TYPING,
    ) -> Response:
        """Afterwards the page turns to whoever on the team Clara wrote to."""
        with self._one_at_a_time:
            since = time.time_ns()
            self._stage.wait(after)
            action()
        scene = self._scene(choice)
        told = select(Outbound.thread).where(Outbound.arrival >= since, Outbound.thread.startswith("staff:"))
        with self._stage.store.read() as db:
            threads = db.scalars(told.order_by(Outbound.arrival)).all()
            newcomer = db.scalar(select(Customer.id).filter_by(mobile=mobile))
        thread = threads[-1] if threads and scene.member.thread not in threads else scene.member.thread
        customer = scene.customer.id if scene.customer else newcomer or NEWCOMER
        shown = replace(choice, customer=customer, member=thread.removeprefix("staff:"), matter="", reply="")
        return RedirectResponse(shown.url(), 303)


def _typed(words: str) -> str:
    if not words.strip():
        raise ClaraError("Write a message first.")
    return words.replace("\r\n", "\n").strip()
