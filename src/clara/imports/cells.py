"""What one cell of a report holds. Each raises ValueError with the cause."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import TypeVar

from clara.imports import values
from clara.imports.names import first_name_first
from clara.imports.spreadsheets import Row
from clara.words.contacts import email_address, phone_number, words_of

T = TypeVar("T")

_LABEL = re.compile(r"([A-Za-z]+) ?:")
_TEXTABLE = ("mobile", "cell", "", "phone", "home", "other")
_SIZE = re.compile(r"(studio|\d+|-+)(?:[.,]0+)? ?(?:bd|br|beds?)? ?[/x] ?([\d.,]+|-+) ?(?:ba|baths?)?")


def optional(parse: Callable[[str], T], text: str) -> T | None:
    return parse(text) if text else None


def name_in(row: Row) -> str:
    name = row["tenant"] or row["name"] or f"{row['first_name']} {row['last_name']}".strip()
    if not words_of(name):
        raise ValueError("the name is missing")
    return first_name_first(name)


def choice(text: str, meanings: dict[str, T], what: str) -> T:
    """What one of a report's fixed labels stands for."""
    key = " ".join(words_of(text))
    if key not in meanings:
        known = ", ".join(filter(None, meanings))
        raise ValueError(f"the {what} {text!r} is not one of: {known}" if text else f"the {what} is missing")
    return meanings[key]


def phone(text: str) -> str:
    if re.search(r"\d[eE]\+?\d", text):
        raise ValueError(f"a spreadsheet has rounded the phone number to {text}; format the column as text")
    return phone_number(re.sub(r"^(\d{10,})\.0$", r"\1", text))


def mobile_in(text: str) -> str | None:
    """From a list such as "Office: (555) 010-0001, Mobile: (555) 010-0002". Never an office or a fax."""
    parts = ["", *_LABEL.split(text)]
    labelled = [
        (_TEXTABLE.index(label.lower()), number.strip())
        for label, numbers in zip(parts[::2], parts[1::2], strict=True)
        for number in re.split(r"[,;]| / ", numbers)
        if label.lower() in _TEXTABLE and number.strip()
    ]
    return phone(min(labelled, key=lambda pair: pair[0])[1]) if labelled else None


def emails_in(text: str) -> list[str]:
    addresses = re.findall(r"<(.+?)>", text) or re.split(r"[,;] ?|(?<=\w) (?=\S+@)", text)
    return [email_address(address.removeprefix("mailto:")) for address in addresses if address]


def rent(text: str) -> Decimal | None:
    """A report writes 0.00 for no rent."""
    return optional(values.money, text) or None


def size_in(row: Row) -> dict[str, str]:
    bedrooms, bathrooms = row["bedrooms"].lower(), row["bathrooms"]
    if row["size"]:
        if not (found := _SIZE.fullmatch(row["size"].lower().replace(" / ", "/"))):
            raise ValueError(f"{row['size']!r} is not bedrooms and bathrooms; write it like 2/1.00")
        bedrooms, bathrooms = found[1].strip("-"), found[2].strip("-")
    return {"bedrooms": bedrooms.replace("studio", "0"), "bathrooms": bathrooms.replace(",", ".")}


def months_in(row: Row) -> int:
    term = row["term"].lower()
    if found := re.fullmatch(r"(\d+)(?:[.,]0+)?[ -]?(?:(years?|yrs?)|months?|mos?)?\.?", term):
        return int(found[1]) * (12 if found[2] else 1)
    if not re.search(r"\d", term) and row["lease_from"] and row["lease_to"]:
        return round(((values.day(row["lease_to"]) - values.day(row["lease_from"])).days + 1) / 30.44)
    raise ValueError(f"the term {row['term']!r} is not a number of months")
