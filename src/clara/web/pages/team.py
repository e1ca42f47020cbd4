"""The Team page, and each person's own."""

from collections.abc import Mapping
from typing import get_args

from fastapi import APIRouter
from fastapi.responses import Response
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from clara.matters.office import Role
from clara.store.consent import has_opted_out
from clara.store.matters import IS_OPEN
from clara.store.offices import is_away, team_of
from clara.store.tables import Customer, MatterRow, Member
from clara.web.pages.listing import page_of
from clara.web.pages.timeline import STATES
from clara.web.pages.visit import AdminVisit, PageNumber, PageRoute, SignedIn, Visit, not_found

router = APIRouter(route_class=PageRoute)

ROLES = {role: role.replace("_", " ").capitalize() for role in get_args(Role)}
PHONES = {"mobile": "Mobile", "work_phone": "Work phone"}
MATTERS_LISTED = 3
_DONE = {
    "added": "Added to the team.",
    "details": "Details saved.",
    "mobile": "Mobile saved.",
    "work_phone": "Work phone saved.",
    "retired": "Number retired.",
    "away": "Marked as away. What was waiting on them moves to the next person.",
    "back": "Marked as back.",
    "default": "They are now the default person.",
    "removed": "Removed from the team. Their open matters move to the next person.",
}
_SHARED = {"roles": ROLES, "phones": PHONES, "states": STATES, "is_away": is_away}
Typed = Mapping[str, object]


@router.get("/team")
def team(visit: Visit, done: str = "") -> Response:
    with visit.desk.store.read() as db:
        members = team_of(db, visit.company.id)
        oldest = {each.id: db.scalars(_with_clara(each).limit(MATTERS_LISTED)).all() for each in members}
        return visit.show(
            "team.html",
            members=members,
            oldest=oldest,
            counts={each.id: open_count(db, each) for each in members},
            labels=_labels(db, [row for rows in oldest.values() for row in rows]),
            opted_out=_opted_out(db, members),
            done=_DONE.get(done),
            **_SHARED,
        )


@router.get("/team/new")
def new_person(visit: AdminVisit) -> Response:
    return adding_page(visit, {})


def adding_page(visit: SignedIn, typed: Typed, problem: str = "") -> Response:
    return visit.show("new_person.html", 400 if problem else 200, typed=typed, problem=problem, **_SHARED)


@router.get("/team/{member_id}")
def person(visit: Visit, member_id: str, done: str = "", page: PageNumber = 1) -> Response:
    return person_page(visit, member_id, {}, done=_DONE.get(done), page=page)


def person_page(
    visit: SignedIn,
    member_id: str,
    typed: Typed,
    problem: str = "",
    *,
    done: str | None = None,
    page: int = 1,
) -> Response:
    """After a refused change, the forms keep what was `typed`."""
    with visit.desk.store.read() as db:
        member = teammate(db, visit, member_id)
        matters = page_of(db, _with_clara(member), page)
        return visit.show(
            "person.html",
            400 if problem else 200,
            member=member,
            page=matters,
            count=open_count(db, member),
            labels=_labels(db, list(matters.rows)),
            opted_out=_opted_out(db, [member]),
            typed=typed,
            problem=problem,
            done=done,
            **_SHARED,
        )


def teammate(db: Session, visit: SignedIn, member_id: str) -> Member:
    member = visit.find(db, Member, member_id)
    if member.removed:
        raise not_found()
    return member


def open_count(db: Session, member: Member) -> int:
    return db.scalar(select(func.count()).where(MatterRow.owner_id == member.id, IS_OPEN)) or 0


def _with_clara(member: Member) -> Select[MatterRow]:
    return select(MatterRow).where(MatterRow.owner_id == member.id, IS_OPEN).order_by(MatterRow.arrival)


def _labels(db: Session, matters: list[MatterRow]) -> dict[str, str]:
    theirs = select(Customer).where(Customer.id.in_({row.customer_id for row in matters}))
    return {customer.id: customer.label for customer in db.scalars(theirs)}


def _opted_out(db: Session, members: list[Member]) -> set[str]:
    numbers = ((each, number) for each in members for number in (each.mobile, each.work_phone) if number)
    return {number for each, number in numbers if has_opted_out(db, each.company_id, number)}
