"""Finding everything that Clara holds about one person, and writing it out for them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from sqlalchemy import inspect, or_, select
from sqlalchemy.orm import Session

from clara.errors import ClaraError
from clara.staff.names import named_in
from clara.store.columns import Row
from clara.store.consent import has_opted_out
from clara.store.tables import Customer, Inbound, MatterEvent, MatterRow, Member, Outbound, Policy, Tour
from clara.words.contacts import mentions, phone_number, words_of

Person = Customer | Member
Message = TypeVar("Message", Inbound, Outbound)
_INTERNAL = {"id", "company_id", "property_id", "customer_id", "arrival", "vector", "embedder", "version"}


def _everyone(db: Session, company_id: str) -> list[Person]:
    customers = db.scalars(select(Customer).filter_by(company_id=company_id)).all()
    return [*customers, *db.scalars(select(Member).filter_by(company_id=company_id))]


def find_person(db: Session, company_id: str, who: str) -> Person:
    """A customer or a team member, past or present, by id, mobile, email address or name."""
    address = who.strip().lower()
    with suppress(ValueError):
        address = phone_number(who)
    people = _everyone(db, company_id)
    found = [each for each in people if address in (each.id, each.mobile, each.email)]
    found = found or [each for each in people if mentions(each.name, who)]
    if not found:
        raise ClaraError(f"Nobody has the name, phone number, email address or id {who!r}.")
    if len(found) > 1:
        choices = "; ".join(f"{described(each)}, id {each.id}" for each in found[:10])
        raise ClaraError(f"{len(found)} people fit {who!r}. Give an id instead: {choices}.")
    return found[0]


def described(person: Person) -> str:
    if isinstance(person, Customer):
        return f"{person.label} ({person.role})"
    return f"{person.name} ({'former ' * person.removed}team member)"


class Holdings:
    """The rows that are one person's, or about them."""

    def __init__(self, db: Session, person: Person) -> None:
        self._db, self.person = db, person
        self._theirs = select(MatterRow).filter_by(customer_id=person.id).order_by(MatterRow.arrival)
        self.matters = db.scalars(self._theirs).all()
        self.tours = db.scalars(select(Tour).filter_by(customer_id=person.id)).all()
        self.one_offs = db.scalars(select(Policy).filter_by(customer_id=person.id)).all()
        others = [each for each in _everyone(db, person.company_id) if each is not person]
        name = set(words_of(person.name))
        self.namesakes = {each.id: each.name for each in others if name & set(words_of(each.name))}
        self.addresses = {each for each in (person.mobile, person.email, *person.bad_addresses) if each}
        if isinstance(person, Member):
            self.addresses |= {*person.aliases, *person.retired_numbers}
        # A shared line, or a household's address, is also someone else's.
        self.addresses -= {address for each in others for address in (each.mobile, each.email)}
        self.addresses -= {each.work_phone for each in others if isinstance(each, Member)}

    @cached_property
    def details(self) -> re.Pattern[str]:
        """Their full name, number or address, however it is spaced."""
        forms = [
            re.escape(address) if "@" in address else r"(?:\+?1\W?)?\(?" + r"\W{0,2}".join(address[-10:])
            for address in self.addresses
        ]
        name = self.person.name
        if len(name.split()) > 1 and not any(mentions(other, name) for other in self.namesakes.values()):
            forms.append(r"\s+".join(map(re.escape, name.split())))
        return re.compile(rf"(?<!\w)(?:{'|'.join(forms) or '(?!)'})(?!\w)", re.IGNORECASE)

    def are_named_in(self, text: str) -> bool:
        """By their details, or by a first or last name that nobody else on record has."""
        if self.details.search(text):
            return True
        them = {self.person.id: self.person.name}
        return bool(named_in(text, them)) and named_in(text, them | self.namesakes) == [self.person.id]

    def messages(self, table: type[Message]) -> list[Message]:
        """Their thread; for a customer, also what Clara and the staff wrote to each other about them."""
        person = self.person
        threads = [person.thread, f"appfolio:{person.id}", *(f"matter:{row.id}" for row in self.matters)]
        about_them = table.matter_id.in_([row.id for row in self.matters])
        theirs = select(table).where(or_(table.thread.in_(threads), about_them))
        rows = set(self._db.scalars(theirs))
        if isinstance(person, Customer):
            rows |= {row for row in self._staff_talk(table) if self._is_about_them(row)}
        return sorted(rows, key=lambda row: row.arrival)

    def _staff_talk(self, table: type[Message]) -> Iterator[Message]:
        loose = select(table).filter_by(company_id=self.person.company_id, matter_id=None)
        staff = or_(table.thread.startswith("staff:"), table.thread.startswith("phone:"))
        yield from self._db.scalars(loose.where(staff).execution_options(yield_per=1000))

    def _is_about_them(self, row: Inbound | Outbound) -> bool:
        if isinstance(row, Outbound) and any(row.key.startswith(tour.id) for tour in self.tours):
            return True
        # Clara's messages about a customer label them in full, so a shared first name is no obstacle.
        text = f"{row.subject}\n{row.text}"
        return any(each.id in text or each.token in text for each in self.matters) or self.are_named_in(text)

    def events(self) -> list[MatterEvent]:
        theirs = MatterEvent.matter_id.in_([row.id for row in self.matters])
        return list(self._db.scalars(select(MatterEvent).where(theirs).order_by(MatterEvent.arrival)))


def export(db: Session, person: Person) -> dict[str, Any]:
    """Staff's notes about a customer stand apart: they can name other people, and need a reader's eye."""
    held = Holdings(db, person)
    rows: list[Inbound | Outbound] = [*held.messages(Inbound), *held.messages(Outbound)]
    rows = sorted((row for row in rows if row.kind != "sign_in"), key=lambda row: row.arrival)
    found: dict[str, Any] = {
        "record": _columns(person),
        "opted_out_of_texts": bool(person.mobile)
        and has_opted_out(db, person.company_id, str(person.mobile)),
        "messages": [_message(row) for row in rows if row.thread == person.thread and row.text],
    }
    if isinstance(person, Member):
        taught = db.scalars(select(Policy).filter_by(taught_by=person.id).order_by(Policy.arrival))
        return found | {"taught": [{"at": policy.taught_at, "text": policy.text} for policy in taught]}
    events = held.events()
    return found | {
        "tours": [_columns(tour) for tour in held.tours],
        "one_offs": [_columns(policy) for policy in held.one_offs],
        "matters": [
            {
                "asked": row.asked,
                "state": row.state,
                "opened_at": row.opened_at,
                "closed_at": row.closed_at,
                "events": [{"at": e.at, "kind": e.kind} for e in events if e.matter_id == row.id],
            }
            for row in held.matters
        ],
        "staff_messages": [_message(row) for row in rows if row.thread != person.thread and row.text],
    }


def _columns(row: Row) -> dict[str, Any]:
    names = (column.key for column in inspect(type(row)).column_attrs)
    return {name: getattr(row, name) for name in names if name not in _INTERNAL}


def _message(row: Inbound | Outbound) -> dict[str, Any]:
    way = {"from": row.address} if isinstance(row, Inbound) else {"to": row.address, "state": row.state}
    return {"at": row.at, "via": row.channel, **way, "subject": row.subject, "text": row.text}
