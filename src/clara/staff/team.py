"""Changing the team. The Team page and `clara team` both come through here."""

from datetime import date, datetime, time

from sqlalchemy import delete
from sqlalchemy.orm import Session

from clara.errors import ClaraError
from clara.facts import Channel, Value
from clara.matters.events import OwnerLeft
from clara.matters.office import Role
from clara.store.columns import derived_id
from clara.store.matters import post_owner_left
from clara.store.offices import hours_of, team_of
from clara.store.tables import Company, Member, SignIn
from clara.words.contacts import email_address, first_name, phone_number, shown_phone


class Details(Value):
    """Changes to a person. What is None or blank stays, so saving one phone never touches the other."""

    name: str | None = None
    role: Role | None = None
    admin: bool | None = None
    email: str | None = None
    aliases: tuple[str, ...] | None = None
    mobile: str | None = None
    work_phone: str | None = None
    prefers: Channel | None = None
    days_off: tuple[int, ...] | None = None


def find_member(db: Session, company_id: str, who: str) -> Member:
    wanted, team = who.strip().casefold(), team_of(db, company_id)
    found = [m for m in team if wanted in (m.name.casefold(), m.email, *m.aliases)]
    found = found or [member for member in team if wanted == first_name(member.name).casefold()]
    if len(found) != 1:
        raise ClaraError(f"{who!r} is not exactly one of the team: {', '.join(m.name for m in team)}.")
    return found[0]


def add_member(db: Session, company_id: str, details: Details, now: datetime) -> Member:
    if not (details.name and details.name.strip() and details.role):
        raise ClaraError("A new team member needs a name and a role.")
    team = team_of(db, company_id)
    member = Member(id=derived_id("member", company_id, details.name, now), company_id=company_id)
    member.aliases, member.bad_addresses, member.retired_numbers = [], [], []
    member.position = max((other.position for other in team), default=0) + 1
    edit_member(db, member, details)
    db.add(member)
    return member


def edit_member(db: Session, member: Member, details: Details) -> None:
    changes = {
        name: value for name, value in details.model_dump(mode="json").items() if value not in (None, "")
    }
    readers = {"email": email_address, "mobile": phone_number, "work_phone": phone_number}
    try:
        changes |= {name: read(changes[name]) for name, read in readers.items() if name in changes}
        if details.aliases is not None:
            changes["aliases"] = [email_address(alias) for alias in details.aliases]
    except ValueError as error:
        raise ClaraError(f"{error}.") from None
    if details.name:
        changes["name"] = " ".join(details.name.split())[:100] or member.name
    others = [other for other in team_of(db, member.company_id) if other.id != member.id]
    claimed = {changes.get("email"), changes.get("mobile"), *changes.get("aliases", ())} - {None}
    for other in others:
        if taken := claimed & {other.email, other.mobile, *other.aliases}:
            raise ClaraError(
                f"{shown_phone(str(taken.pop()))} is already {other.name}'s. Only a work phone can be shared."
            )
        if other.name.casefold() == str(changes.get("name")).casefold():
            raise ClaraError(f"{other.name} is already on the team.")
    if member.admin and details.admin is False and not any(other.admin for other in others):
        raise ClaraError(f"{member.name} is the only admin. Make someone else an admin first.")
    if not any(changes.get(name) or getattr(member, name) for name in readers):
        raise ClaraError("A team member needs an email address or a phone number.")
    for name, value in changes.items():
        setattr(member, name, value)
    # Saving an address again is how a person says that it works now.
    saved = {changes.get(name) for name in readers}
    member.bad_addresses = [address for address in member.bad_addresses if address not in saved]
    member.retired_numbers = [number for number in member.retired_numbers if number not in saved]


def set_away(db: Session, member: Member, back_on: date | None, now: datetime) -> None:
    """Away from now until the day given, or not away."""
    until = hours_of(db, member.company_id).at(back_on, time.min) if back_on else None
    if until and until <= now:
        raise ClaraError("The day back must be after today.")
    member.away_from, member.away_until = now if until else None, until
    if until:
        post_owner_left(db, member, f"away:{now}", OwnerLeft(at=now, member_id=member.id, why="away"))


def retire_number(member: Member, number: str) -> None:
    """Clara stops texting it, ringing it and taking it for this person."""
    try:
        number = phone_number(number)
    except ValueError as error:
        raise ClaraError(f"{error}.") from None
    kept = [None if slot == number else slot for slot in (member.mobile, member.work_phone)]
    if kept == [member.mobile, member.work_phone]:
        raise ClaraError(f"{shown_phone(number)} is not one of {member.name}'s numbers.")
    if not (member.email or any(kept)):
        raise ClaraError(f"That is the only way to reach {member.name}. Add another first.")
    member.mobile, member.work_phone = kept
    member.retired_numbers = [*member.retired_numbers, number]


def set_default(db: Session, member: Member) -> None:
    db.get_one(Company, member.company_id).default_member_id = member.id


def remove_member(db: Session, member: Member, now: datetime) -> None:
    """Their open matters move to someone else, and they are signed out."""
    if db.get_one(Company, member.company_id).default_member_id == member.id:
        raise ClaraError(
            f"{member.name} is the default person, and a company must have one. Choose another first."
        )
    member.removed = True
    db.execute(delete(SignIn).where(SignIn.member_id == member.id))
    post_owner_left(db, member, f"removed:{now}", OwnerLeft(at=now, member_id=member.id, why="removed"))
