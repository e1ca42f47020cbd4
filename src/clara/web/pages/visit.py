"""Who is asking, and whether they may. Every signed-in route takes a `Visit`."""

import hashlib
import hmac
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, TypeVar
from urllib.parse import urlencode

from fastapi import Depends, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse, Response
from fastapi.routing import APIRoute
from sqlalchemy.orm import Session

from clara.desk import Desk
from clara.matters.office_hours import OfficeHours
from clara.store.columns import CompanyRow
from clara.store.offices import hours_of
from clara.store.tables import Company, Member
from clara.web.pages import access
from clara.web.rendering import render

SESSION_COOKIE = "clara_session"
R = TypeVar("R", bound=CompanyRow)
PageNumber = Annotated[int, Query(ge=1, le=1_000_000)]


class Refusal(Exception):
    def __init__(self, status: int, title: str, why: str) -> None:
        self.status, self.title, self.why = status, title, why

    def page(self) -> Response:
        return render("refusal.html", self.status, title=self.title, why=self.why)


class _SignedOut(Exception):
    pass


def not_found() -> Refusal:
    return Refusal(404, "No such page", "The address may be mistyped, or the record may have been erased.")


def _malformed(part: object) -> Refusal:
    return Refusal(400, "That request is not valid", f"Clara cannot use its “{part}”. Go back and try again.")


class PageRoute(APIRoute):
    """Answers a refusal with a page. Webhooks share the app, so these are not its exception handlers."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        answer = super().get_route_handler()

        async def answering(request: Request) -> Response:
            try:
                given = [*request.path_params.items(), *request.query_params.multi_items()]
                for name, value in (*given, *(await request.form(max_files=0)).multi_items()):
                    if "\0" in str(value):  # PostgreSQL takes no NUL, even in a query.
                        raise _malformed(name)
                return await answer(request)
            except _SignedOut:
                then = request.url.path if request.method == "GET" else "/"
                query = "" if then == "/" else f"?{urlencode({'then': then}, safe='/')}"
                return RedirectResponse(f"/sign-in{query}", 303)
            except RequestValidationError as error:
                return _malformed(error.errors()[0]["loc"][1]).page()
            except Refusal as refusal:
                return refusal.page()

        return answering


def form_token(cookie: str) -> str:
    """Only a page served to the cookie's holder can know it."""
    return hmac.new(cookie.encode(), b"form", hashlib.sha256).hexdigest()


def check_form(cookie: str, token: str) -> None:
    if not (cookie and hmac.compare_digest(token.encode(), form_token(cookie).encode())):
        why = (
            "Nothing was changed. Go back, reload the page and try again. Clara needs cookies to be allowed."
        )
        raise Refusal(403, "That form is out of date", why)


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


async def _posted_token(request: Request) -> str:
    return str((await request.form()).get("token", ""))


TheDesk = Annotated[Desk, Depends(_desk)]
PostedToken = Annotated[str, Depends(_posted_token)]


@dataclass(frozen=True)
class SignedIn:
    desk: Desk
    member: Member
    company: Company
    hours: OfficeHours
    now: datetime
    """In the company's time zone."""
    token: str

    def find(self, db: Session, table: type[R], row_id: str) -> R:
        """Another company's row is answered as one that does not exist."""
        row = db.get(table, row_id)
        if row is None or row.company_id != self.company.id:
            raise not_found()
        return row

    def show(self, template: str, status: int = 200, /, **context: object) -> Response:
        return render(template, status, visit=self, **context)


def _signed_in(request: Request, desk: TheDesk, token: PostedToken) -> SignedIn:
    secret, now = request.cookies.get(SESSION_COOKIE, ""), desk.clock.now()
    with desk.store.read() as db:
        member = access.holder_of(db, "session", secret, now)
        if member is None:
            raise _SignedOut
        company = db.get_one(Company, member.company_id)
        hours = hours_of(db, company.id)
    if request.method != "GET":
        check_form(secret, token)
    return SignedIn(desk, member, company, hours, hours.local(now), form_token(secret))


Visit = Annotated[SignedIn, Depends(_signed_in)]


async def _admin(visit: Visit) -> SignedIn:
    if not visit.member.admin:
        raise Refusal(403, "Only an admin can change the team", "The Team page shows who the admins are.")
    return visit


AdminVisit = Annotated[SignedIn, Depends(_admin)]
