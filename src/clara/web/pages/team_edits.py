"""An admin's changes to the team. Each phone has its own form, so that saving one cannot touch the other."""

from collections.abc import Callable
from datetime import UTC
from typing import Annotated, Literal

from fastapi import APIRouter, Form
from fastapi.responses import RedirectResponse, Response
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from clara.errors import ClaraError
from clara.facts import Channel
from clara.imports import values
from clara.matters.office import Role
from clara.staff import team
from clara.store.tables import Member
from clara.web.pages.team import PHONES, Typed, adding_page, open_count, person_page, teammate
from clara.web.pages.visit import AdminVisit, PageRoute, SignedIn, not_found

router = APIRouter(route_class=PageRoute)

Phone = Literal["mobile", "work_phone"]
Words = Annotated[str, Form()]


class Person(BaseModel):
    """A browser leaves out a box that is not ticked."""

    name: str = ""
    role: Role
    email: str = ""
    aliases: str = ""
    prefers: Channel = "email"
    days_off: list[Annotated[int, Field(ge=0, le=6)]] = []
    admin: bool = False

    def details(self) -> team.Details:
        if not self.name.strip():
            raise ClaraError("A team member needs a name.")
        listed = {"aliases": self.aliases.replace(",", " ").split(), "days_off": sorted({*self.days_off})}
        return team.Details.model_validate({**self.model_dump(), **listed})


class NewPerson(Person):
    mobile: str = ""
    work_phone: str = ""


@router.post("/team/new")
def add(visit: AdminVisit, form: Annotated[NewPerson, Form()]) -> Response:
    try:
        with visit.desk.store.write() as db:
            member = team.add_member(db, visit.company.id, form.details(), visit.now.astimezone(UTC))
    except ClaraError as error:
        return adding_page(visit, form.model_dump(), str(error))
    return RedirectResponse(f"/team/{member.id}?done=added", 303)


@router.post("/team/{member_id}")
def save_details(visit: AdminVisit, member_id: str, form: Annotated[Person, Form()]) -> Response:
    def change(db: Session, member: Member) -> None:
        if member.email and not form.email:
            raise ClaraError("An email address can be changed, but not left empty.")
        # Sent again unchanged, an address that bounced would be taken to work now.
        unchanged = {"email": None} if form.email == member.email else {}
        team.edit_member(db, member, form.details().model_copy(update=unchanged))

    return _changed(visit, member_id, change, "details", form.model_dump())


@router.post("/team/{member_id}/email-works")
def try_email_again(visit: AdminVisit, member_id: str) -> Response:
    def change(db: Session, member: Member) -> None:
        team.edit_member(db, member, team.Details(email=member.email))

    return _changed(visit, member_id, change, "details")


@router.post("/team/{member_id}/phones/{phone}")
def save_phone(visit: AdminVisit, member_id: str, phone: Phone, number: Words = "") -> Response:
    def change(db: Session, member: Member) -> None:
        if not number.strip():
            raise ClaraError("Type a number to save. To stop using one, retire it.")
        team.edit_member(db, member, team.Details.model_validate({phone: number}))

    return _changed(visit, member_id, change, phone, {phone: number})


@router.get("/team/{member_id}/phones/{phone}/retire")
def confirm_retiring(visit: AdminVisit, member_id: str, phone: Phone) -> Response:
    with visit.desk.store.read() as db:
        member = teammate(db, visit, member_id)
    if not (number := getattr(member, phone)):
        raise not_found()
    return visit.show("retire.html", member=member, number=number, phone=PHONES[phone].lower())


@router.post("/team/{member_id}/retire")
def retire(visit: AdminVisit, member_id: str, number: Words = "") -> Response:
    """It names the number that was confirmed, in case the phone has changed since."""
    return _changed(visit, member_id, lambda _, member: team.retire_number(member, number), "retired")


@router.post("/team/{member_id}/away")
def mark_away(visit: AdminVisit, member_id: str, back_on: Words = "") -> Response:
    def change(db: Session, member: Member) -> None:
        try:
            day = values.day(back_on)
        except ValueError as error:
            raise ClaraError(f"{error}.") from None
        team.set_away(db, member, day, visit.now.astimezone(UTC))

    return _changed(visit, member_id, change, "away", {"back_on": back_on})


@router.post("/team/{member_id}/back")
def mark_back(visit: AdminVisit, member_id: str) -> Response:
    return _changed(visit, member_id, lambda db, member: team.set_away(db, member, None, visit.now), "back")


@router.post("/team/{member_id}/default")
def make_default(visit: AdminVisit, member_id: str) -> Response:
    return _changed(visit, member_id, team.set_default, "default")


@router.get("/team/{member_id}/remove")
def confirm_removing(visit: AdminVisit, member_id: str) -> Response:
    with visit.desk.store.read() as db:
        member = teammate(db, visit, member_id)
        return visit.show("remove.html", member=member, count=open_count(db, member))


@router.post("/team/{member_id}/remove")
def remove(visit: AdminVisit, member_id: str) -> Response:
    def change(db: Session, member: Member) -> None:
        if member.id == visit.member.id:
            raise ClaraError("You cannot remove yourself. Ask another admin.")
        team.remove_member(db, member, visit.now.astimezone(UTC))

    return _changed(visit, member_id, change, "removed")


def _changed(
    visit: SignedIn,
    member_id: str,
    change: Callable[[Session, Member], None],
    done: str,
    typed: Typed | None = None,
) -> Response:
    try:
        with visit.desk.store.write() as db:
            member = teammate(db, visit, member_id)
            change(db, member)
    except ClaraError as error:
        return person_page(visit, member_id, typed or {}, str(error))
    return RedirectResponse(f"/team{'' if member.removed else f'/{member.id}'}?done={done}", 303)
