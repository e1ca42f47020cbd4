"""Signing in and out. Opening a link only shows a button, so a mail scanner does not use it up."""

import re
import secrets
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request
from fastapi.responses import RedirectResponse, Response

from clara.desk import Desk
from clara.store.tables import Company
from clara.web.pages import access
from clara.web.pages.visit import (
    SESSION_COOKIE,
    PageRoute,
    PostedToken,
    TheDesk,
    Visit,
    check_form,
    form_token,
)
from clara.web.rendering import render
from clara.words.contacts import email_address

router = APIRouter(route_class=PageRoute)

FORM_COOKIE = "clara_form"
"""Stands in for the session before there is one, so that these forms take a token too."""
LONGEST_ADDRESS = 254


async def _then(then: str = "/") -> str:
    """The page to go on to. It is one of Clara's own, whatever was asked for."""
    return then if re.fullmatch(r"(/[A-Za-z0-9_-]{1,64}){1,3}", then) else "/"


Then = Annotated[str, Depends(_then)]


@router.get("/sign-in")
def asking_page(request: Request, desk: TheDesk, then: Then) -> Response:
    return _form(request, desk, "ask", then)


@router.post("/sign-in")
def ask_for_link(
    request: Request, desk: TheDesk, then: Then, token: PostedToken, email: Annotated[str, Form()] = ""
) -> Response:
    """The answer is the same whether or not the address is on a team."""
    check_form(request.cookies.get(FORM_COOKIE, ""), token)
    try:
        email = email_address(email[:LONGEST_ADDRESS])
    except ValueError as error:
        return _form(request, desk, "ask", then, 400, email=email, problem=f"{error}.")
    with desk.store.write() as db:
        for member in access.members_at(db, email):
            access.email_link(db, member, desk.public_url, desk.clock.now(), then)
    return _form(request, desk, "sent", then, email=email)


@router.get("/sign-in/{secret}")
def link_page(request: Request, desk: TheDesk, then: Then, secret: str) -> Response:
    with desk.store.read() as db:
        member = access.holder_of(db, "link", secret, desk.clock.now())
        if member is None:
            return _form(request, desk, "spent", then, 410)
        company = db.get_one(Company, member.company_id)
    return _form(request, desk, "confirm", then, member=member, company=company)


@router.post("/sign-in/{secret}")
def use_link(request: Request, desk: TheDesk, then: Then, token: PostedToken, secret: str) -> Response:
    check_form(request.cookies.get(FORM_COOKIE, ""), token)
    with desk.store.write() as db:
        session = access.redeem(db, secret, desk.clock.now())
        if session is None:
            return _form(request, desk, "spent", then, 410)
        access.revoke(db, request.cookies.get(SESSION_COOKIE, ""))
    response = RedirectResponse(then, 303)
    _set_cookie(response, desk, SESSION_COOKIE, session, int(access.LIFETIMES["session"].total_seconds()))
    return response


@router.post("/sign-out")
def sign_out(request: Request, visit: Visit) -> Response:
    with visit.desk.store.write() as db:
        access.revoke(db, request.cookies[SESSION_COOKIE])
    response = RedirectResponse("/sign-in", 303)
    _set_cookie(response, visit.desk, SESSION_COOKIE, "", 0)
    return response


def _form(request: Request, desk: Desk, step: str, then: str, status: int = 200, **more: object) -> Response:
    cookie = request.cookies.get(FORM_COOKIE) or secrets.token_hex(24)
    context = {"email": "", "problem": "", "minutes": access.LINK_MINUTES, **more}
    response = render("sign_in.html", status, step=step, then=then, token=form_token(cookie), **context)
    if not request.cookies.get(FORM_COOKIE):
        _set_cookie(response, desk, FORM_COOKIE, cookie, None)
    return response


def _set_cookie(response: Response, desk: Desk, name: str, value: str, seconds: int | None) -> None:
    # Lax, not strict: a link in an email must arrive signed in.
    secure = desk.public_url.startswith("https:")
    response.set_cookie(name, value, seconds, httponly=True, samesite="lax", secure=secure)
