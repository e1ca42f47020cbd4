"""Reading AppFolio's report exports and a team list into entries. Nothing here touches the store."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import ValidationError

from clara.errors import ClaraError
from clara.imports import cells, values
from clara.imports.columns import Kind
from clara.imports.entries import CustomerEntry, MemberEntry, Term, UnitEntry
from clara.imports.names import people_in
from clara.imports.spreadsheets import Row, Table
from clara.words.contacts import words_of


@dataclass(frozen=True)
class Home:
    unit: UnitEntry
    state: Literal["dated", "vacant", "unrented"] = "dated"
    """`vacant` is free now. `unrented` can be had, but the report does not say when or for how much."""


@dataclass(frozen=True)
class Renewal:
    tenant: str
    unit: str | None
    state: Literal["open", "signed", "ended"]
    term: Term | None = None
    rent: Decimal | None = None
    expires: date | None = None


Item = MemberEntry | CustomerEntry | Home | Renewal


@dataclass
class Export:
    table: Table
    items: list[tuple[Row, list[Item]]] = field(default_factory=list)
    """A row with no items is one that Clara has no use for, such as a past tenant."""
    rejected: list[tuple[Row, str]] = field(default_factory=list)


def _labels(**groups: str) -> dict[str, str]:
    return {label.strip(): meaning for meaning, labels in groups.items() for label in labels.split(",")}


_TENANCIES = _labels(here="current, notice, evict, future, active,", gone="past, former, inactive")
_UNITS = _labels(
    leased="current, occupied, leased, evict, future, vacant rented, notice rented",
    vacant="vacant unrented, vacant, available",
    notice="notice unrented, notice",
)
_LEADS = _labels(
    prospect="active, prequalified, pre qualified, waitlisted, cold, new,",
    applicant="applied, application completed, applied review, applied approved, converting",
    resident="converted",
    gone="inactive, applied denied, applied canceled",
)
_RENEWALS = _labels(
    open="pending, offered, offer sent, sent, out for signing,",
    signed="renewed, signed, completed",
    ended="did not renew, declined, canceled, cancelled, canceled by user, expired, month to month",
)
_ROLES = _labels(
    leasing_agent="leasing agent, leasing consultant, leasing",
    property_manager="property manager, community manager, manager",
    company_admin="company admin, admin, administrator",
)
_MANGLED = re.compile(r"#[A-Z/0]+[!?]|\d\.\d+E[+-]\d+")
_DAY_FIRST = re.compile(
    r"(?:1[3-9]|2\d|3[01])[/-](?:0?[1-9]|1[0-2])[/-]\d{4}\b|(?:1[3-9]|2\d|3[01])/\d\d?/\d\d\b"
)


def read_export(table: Table, rows: Iterable[Row]) -> Export:
    """`rows` are the table's, perhaps behind a progress bar."""
    export = Export(table)
    for row in rows:
        _refuse_day_first(table, row)
        try:
            if row.overflows:
                raise ValueError("it has more cells than the header; a value with a comma needs quotes")
            if _MANGLED.fullmatch(row["unit"]):
                raise ValueError(f"a spreadsheet has turned the unit into {row['unit']}; format it as text")
            export.items.append((row, _READERS[table.kind](row)))
        except ValidationError as error:
            first = error.errors()[0]
            cause = first["msg"].removeprefix("Value error, ")
            export.rejected.append((row, f"{first['loc'][0]}: {cause}"))
        except ValueError as error:
            export.rejected.append((row, str(error)))
    return export


def _refuse_day_first(table: Table, row: Row) -> None:
    for name in ("available", "lease_from", "lease_to", "respond_by"):
        if _DAY_FIRST.match(row[name]):
            raise ClaraError(
                f"{table.source}, row {row.number}: {row[name]!r} puts the day first, so the file's other "
                "dates are ambiguous. Save them as MM/DD/YYYY or YYYY-MM-DD."
            )


def _contact(row: Row) -> dict[str, object]:
    mobile = cells.mobile_in(row["mobile"]) or cells.mobile_in(row["phone"])
    return {
        "name": cells.name_in(row),
        "mobile": mobile,
        "email": next(iter(cells.emails_in(row["email"])), None),
    }


def _lease(row: Row) -> dict[str, object]:
    return {
        "role": "resident",
        "unit": row["unit"],
        "rent": cells.rent(row.best("rent", "current_rent")),
        "lease_ends": row["lease_to"],
    }


def _member(row: Row) -> list[Item]:
    emails = cells.emails_in(row["email"])
    member = {
        "name": cells.name_in(row),
        "role": cells.choice(row["role"], _ROLES, "role"),
        "email": next(iter(emails), None),
        "aliases": emails[1:],
        "mobile": cells.mobile_in(row["mobile"]),
        # Clara texts a work phone when there is no mobile, so that is the safe place for a bare "Phone".
        "work_phone": cells.optional(cells.phone, row["work_phone"]) or cells.mobile_in(row["phone"]),
        "admin": "yes" if row["admin"].lower() == "x" else row["admin"],
        "prefers": row["prefers"],
        "days_off": row["days_off"],
    }
    return [MemberEntry.model_validate(member)]


def _tenant(row: Row) -> list[Item]:
    tenant_type = "".join(words_of(row["tenant_type"]))
    if cells.choice(row["status"], _TENANCIES, "status") == "gone" or tenant_type in (
        "cosigner",
        "guarantor",
    ):
        return []
    lease = _lease(row) | ({"rent": None} if "occupant" in tenant_type else {})
    return [CustomerEntry.model_validate(_contact(row) | lease)]


def _rent_roll(row: Row) -> list[Item]:
    unstated = "leased" if row["tenant"] else "vacant"
    state = cells.choice(row["status"], {**_UNITS, "": unstated}, "status")
    if not (row["tenant"] or row["status"] or (row["unit"] and "status" not in row.cells)):
        raise ValueError("it has no tenant and no status")
    unit = UnitEntry.model_validate({"name": row["unit"] or _whole_property(row), **cells.size_in(row)})
    names = people_in(row["tenant"]) if row["tenant"] and state != "vacant" else []
    tenants = [CustomerEntry.model_validate({"name": n, **_lease(row)}) for n in names if n != "Vacant"]
    return [Home(unit, "dated" if state == "leased" else "unrented"), *tenants]


def _vacancy(row: Row) -> list[Item]:
    dated = {"": "notice"} if row["available"] else {}
    state = cells.choice(row["status"], _UNITS | dated, "status")
    if state == "notice" and not row["available"]:
        raise ValueError("the unit is on notice but has no Available On date")
    unit = {
        "name": row["unit"] or _whole_property(row),
        "rent": cells.rent(row.best("asking_rent", "new_rent", "rent", "market_rent")),
        "available": None if state == "leased" or row["available"].lower() == "now" else row["available"],
    }
    entry = UnitEntry.model_validate(unit | cells.size_in(row))
    return [Home(entry, "dated" if state == "leased" else "vacant")]


def _whole_property(row: Row) -> str:
    """A house has no unit number."""
    if not row["property"]:
        raise ValueError("the unit is missing")
    return row["property"].split(" - ")[0]


def _guest_card(row: Row) -> list[Item]:
    role = cells.choice(row["status"], _LEADS, "status")
    if role == "gone":
        return []
    contact = _contact(row)
    if not (contact["mobile"] or contact["email"]):
        raise ValueError("it has no phone number and no email address")
    applied = role == "prospect" and row["application"]
    return [CustomerEntry.model_validate({**contact, "role": "applicant" if applied else role})]


def _renewal(row: Row) -> list[Item]:
    if not row["tenant"]:
        raise ValueError("the tenant is missing")
    rent = cells.rent(row.best("offered_rent", "new_rent", "rent"))
    state, unit = cells.choice(row["status"], _RENEWALS, "status"), row["unit"] or None
    if state != "open":
        return [Renewal(row["tenant"], unit, "signed" if state == "signed" else "ended", rent=rent)]
    if not rent:
        raise ValueError("the offer has no rent")
    term = Term(months=cells.months_in(row), rent=rent)
    return [Renewal(row["tenant"], unit, "open", term, rent, cells.optional(values.day, row["respond_by"]))]


_READERS: dict[Kind, Callable[[Row], list[Item]]] = {
    "team list": _member,
    "tenant directory": _tenant,
    "rent roll": _rent_roll,
    "vacancies": _vacancy,
    "guest cards": _guest_card,
    "renewal offers": _renewal,
}
