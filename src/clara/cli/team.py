"""`clara team`: who is on the team, and how Clara reaches them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Annotated, Any

import typer
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from clara.cli.common import CompanyOption, choose_company, open_store, out
from clara.clock import RealClock
from clara.errors import ClaraError
from clara.imports import values
from clara.imports.files import visible
from clara.staff import team
from clara.store.matters import IS_OPEN
from clara.store.offices import hours_of, team_of
from clara.store.tables import Company, MatterRow, Member
from clara.words import spelling
from clara.words.contacts import shown_phone

commands = typer.Typer(help="List and change the team.")


class Job(StrEnum):
    leasing_agent = "leasing_agent"
    property_manager = "property_manager"
    company_admin = "company_admin"


class Prefers(StrEnum):
    email = "email"
    text = "text"


_Who = Annotated[str, typer.Argument(help="Their name, first name or email address.")]
_Email = Annotated[str | None, typer.Option(help="Where Clara writes, and how they sign in.")]
_Mobile = Annotated[str | None, typer.Option(help="For notices, and for texting Clara.")]
_WorkPhone = Annotated[str | None, typer.Option(help="Where calls ring. It may be shared.")]
_Aliases = Annotated[
    list[str] | None,
    typer.Option("--alias", help="Another address that they write from. Repeatable; `none` clears them."),
]
_Prefers = Annotated[Prefers | None, typer.Option(case_sensitive=False)]
_DaysOff = Annotated[str | None, typer.Option(help="Such as `sun`, `sat-sun` or `mon, wed`; or `none`.")]
_Admin = Annotated[bool | None, typer.Option("--admin/--no-admin", help="May edit the Team page.")]


@commands.command("list")
def list_team(
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line a person.")] = False,
    company: CompanyOption = None,
) -> None:
    """Show the team, in the order in which Clara asks them."""
    with open_store() as store, store.read() as db:
        people = [_facts(db, member) for member in team_of(db, choose_company(db, company).id)]
    for person in people:
        typer.echo(json.dumps(person) if as_json else _in_words(person))


@commands.command()
def add(
    name: str,
    role: Annotated[Job, typer.Option(case_sensitive=False)],
    email: _Email = None,
    mobile: _Mobile = None,
    work_phone: _WorkPhone = None,
    aliases: _Aliases = None,
    prefers: _Prefers = None,
    days_off: _DaysOff = None,
    admin: _Admin = None,
    company: CompanyOption = None,
) -> None:
    """Add a person, last in Team order."""
    contacts = {"email": email, "mobile": mobile, "work_phone": work_phone}
    details = _details(aliases, prefers, days_off, name=name, role=role.value, admin=admin, **contacts)
    with open_store() as store, store.write() as db:
        member = team.add_member(db, choose_company(db, company).id, details, RealClock().now())
        db.flush()
        person = _facts(db, member)
    typer.echo(_in_words(person))


@commands.command()
def edit(
    who: _Who,
    name: str | None = None,
    role: Annotated[Job | None, typer.Option(case_sensitive=False)] = None,
    email: _Email = None,
    mobile: _Mobile = None,
    work_phone: _WorkPhone = None,
    aliases: _Aliases = None,
    prefers: _Prefers = None,
    days_off: _DaysOff = None,
    admin: _Admin = None,
    company: CompanyOption = None,
) -> None:
    """Change what is given, and nothing else."""
    contacts = {"email": email, "mobile": mobile, "work_phone": work_phone}
    details = _details(
        aliases, prefers, days_off, name=name, role=role and role.value, admin=admin, **contacts
    )
    if all(value in (None, "") for value in details.model_dump().values()):
        raise ClaraError(
            "Nothing to change. See `clara team edit --help`; `clara team retire` drops a number."
        )
    with _changing(who, company) as (db, member):
        team.edit_member(db, member, details)


@commands.command()
def retire(who: _Who, number: str, company: CompanyOption = None) -> None:
    """Stop texting, ringing and recognising one of a person's numbers."""
    with _changing(who, company) as (_, member):
        team.retire_number(member, number)


@commands.command()
def default(who: _Who, company: CompanyOption = None) -> None:
    """Choose the person who gets whatever nobody else can."""
    with _changing(who, company) as (db, member):
        team.set_default(db, member)


@commands.command()
def away(
    who: _Who,
    until: Annotated[str | None, typer.Option(help="The day that they are back, such as 2027-03-08.")] = None,
    back: Annotated[bool, typer.Option("--back", help="They are back now.")] = False,
    company: CompanyOption = None,
) -> None:
    """Mark a person away from now. What waits on them moves to the next person."""
    if bool(until) == back:
        raise ClaraError("Give either --until DAY or --back.")
    try:
        back_on = values.day(until) if until else None
    except ValueError as error:
        raise ClaraError(f"--until: {error}.") from None
    with _changing(who, company) as (db, member):
        team.set_away(db, member, back_on, RealClock().now())


@commands.command()
def remove(who: _Who, company: CompanyOption = None) -> None:
    """Take a person off the team. They are signed out, and their open matters move on."""
    with open_store() as store, store.write() as db:
        member = team.find_member(db, choose_company(db, company).id, who)
        moving = _open_with(db, member)
        team.remove_member(db, member, RealClock().now())
    out.print(visible(f"Removed {member.name}. Open matters to pass on: {moving}."), soft_wrap=True)


@contextmanager
def _changing(who: str, company: str | None) -> Iterator[tuple[Session, Member]]:
    """Shows the person once the change is saved."""
    with open_store() as store, store.write() as db:
        member = team.find_member(db, choose_company(db, company).id, who)
        yield db, member
        person = _facts(db, member)
    typer.echo(_in_words(person))


def _details(
    aliases: list[str] | None, prefers: Prefers | None, days_off: str | None, **given: Any
) -> team.Details:
    if aliases:
        given["aliases"] = [alias for alias in aliases if alias.casefold() != "none"]
    if prefers:
        given["prefers"] = "sms" if prefers is Prefers.text else "email"
    if days_off:
        try:
            given["days_off"] = [] if days_off.casefold() == "none" else sorted({*values.weekdays(days_off)})
        except ValueError as error:
            raise ClaraError(f"--days-off: {error}.") from None
    return team.Details(**given)


def _open_with(db: Session, member: Member) -> int:
    return db.scalar(select(func.count()).where(MatterRow.owner_id == member.id, IS_OPEN)) or 0


def _facts(db: Session, member: Member) -> dict[str, Any]:
    hours, until = hours_of(db, member.company_id), member.away_until
    return {
        "name": member.name,
        "role": member.role,
        "default": db.get_one(Company, member.company_id).default_member_id == member.id,
        "admin": member.admin,
        "email": member.email,
        "aliases": member.aliases,
        "mobile": member.mobile,
        "work_phone": member.work_phone,
        "prefers": "text" if member.prefers == "sms" else "email",
        "days_off": [spelling.weekday(day) for day in member.days_off],
        "away_until": hours.local(until).date().isoformat() if until and until > RealClock().now() else None,
        "not_working": member.bad_addresses,
        "retired": member.retired_numbers,
        "open_matters": _open_with(db, member),
    }


def _in_words(person: dict[str, Any]) -> str:
    details = dict(person)
    name, role = details.pop("name"), details.pop("role").replace("_", " ")
    titles = [role, *["default person"] * details.pop("default"), *["admin"] * details.pop("admin")]
    lines = [f"{name} ({', '.join(titles)})"]
    for label, value in details.items():
        if value:
            shown = map(shown_phone, value if isinstance(value, list) else [str(value)])
            lines.append(f"  {label.replace('_', ' '):<14}{', '.join(shown)}")
    return "\n".join(map(visible, lines))
