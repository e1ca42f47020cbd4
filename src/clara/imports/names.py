"""People's and units' names as reports write them, and when two are the same."""

import re
from functools import lru_cache

from clara.words.contacts import words_of

_COMPANY = re.compile(r"(?:l\.?l\.?[cp]|l\.?p|inc|ltd|corp|co|pllc|p\.?c)\.?", re.IGNORECASE)
_SUFFIXES = ("jr", "sr", "ii", "iii", "iv")


def key_of(name: str) -> str:
    """The same whatever the case and spacing."""
    return " ".join(name.casefold().split())


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """One report has "Dana M. Whitfield" where another has "Dana Whitfield"."""
    words = words_of(name)
    middle = [word for word in words[1:-1] if len(word) > 1]
    return " ".join([*words[:1], *middle, *words[1:][-1:]]) or key_of(name)


def unit_key(name: str) -> str:
    """A spreadsheet saves unit 010 as 10, and people write "#10" or "Apt 10"."""
    bare = re.sub(r"^(?:(?:unit|apt)\b\.? ?)?#? ?", "", key_of(name)) or key_of(name)
    return str(int(number[1])) if (number := re.fullmatch(r"(\d+)(?:\.0)?", bare)) else bare


def first_name_first(text: str) -> str:
    """From "Whitfield, Dana M.". A company keeps its comma, as in "Acme Holdings, LLC"."""
    parts = [part.strip() for part in text.split(",") if part.strip()]
    if len(parts) > 1 and _COMPANY.fullmatch(parts[-1]):
        return text
    suffixes = [part for part in parts[1:] if _is_suffix(part)]
    names = [part for part in parts if part not in suffixes]
    name = " ".join([*(reversed(names) if len(names) == 2 else [", ".join(names)]), *suffixes])
    return name.title() if name.isupper() or name.islower() else name


def people_in(text: str) -> list[str]:
    """From a report that writes first names first, and may list a household in one cell."""
    parts = [part.strip() for part in re.split(r"[,;]", text)]
    several = len(parts) > 1 and all(len(part.split()) > 1 for part in parts)
    return [first_name_first(part) for part in (parts if several else [text])]


def _is_suffix(part: str) -> bool:
    return part.lower().rstrip(".") in _SUFFIXES
