"""Replaces names, phones, emails, links and street addresses, each always by the same stand-in."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

from clara.words.contacts import words_of

_FIRST = "Avery Blair Casey Devon Emery Finley Harper Jordan Kendall Logan Morgan Noel Quinn Riley Sasha"
_LAST = "Abbott Barlow Calloway Dunning Ellery Fairley Garland Hollis Ingram Jessup Keating Lowell Mercer"
_PLACES = "Alder Birch Cypress Dogwood Elmwood Fernhill Hawthorn Ironwood Larch Magnolia"

# Names that are also everyday words. These are taken for names only with a capital.
_EVERYDAY = re.compile(
    r"april|art|bill|black|brown|chase|dawn|day|del|don|drew|fee|grace|grant|gray|green|hall|hope|house|june|"
    r"key|king|lane|las|long|los|luz|mark|max|may|miles|park|pat|price|rich|rob|rose|short|son|sue|summer|"
    r"the|van|wall|white|will|wood|young"
)
_MONTHS = ("april", "may", "june", "august")
_WORD = r"[^\W\d_]+"
_STREET = (
    "street|st|avenue|ave|road|rd|boulevard|blvd|drive|dr|lane|ln|court|ct|place|pl|way|circle|cir|terrace|"
    "trail|parkway|pkwy|highway|hwy"
)
# "10 minute drive" and "2 bedroom place" are no addresses.
_NOT_A_STREET = (
    "a|the|my|your|our|in|on|at|to|for|per|of|and|or|is|am|pm|with|month|months|min|mins|minute|minutes|"
    "hour|hr|mile|miles|block|blocks|bed|bedroom|br|car"
)
_ONLINE = {
    "email": r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)+",
    "link": r"\b(?:https?://|www\.)\S*[^\s.,;!?)]",
}
_CONTACTS = {
    "phone": (
        r"(?<![\d$])(?:(?:\+?1[ .-]?)?\(?\d{3}\)?[ ./–-]{0,3}\d{3}[ .–-]{0,3}\d{4}"
        r"|\+\d(?:[ ().-]{0,2}\d){7,14})(?!\d)"
    ),
    "local": r"(?<![\d$])\d{3}[ .-]?\d{4}(?!\d)",
    "street": (
        rf"(?<![\w$,:])\d{{1,6}}[a-z]? (?:(?!(?:{_NOT_A_STREET})\b)[\w'’]+\.? ){{1,4}}(?:{_STREET})\b"
        r"(?:\.?,? (?-i:(?:[A-Z][\w.]+ ){0,2}[A-Z]\w+,? [A-Z]{2}\b(?: \d{5}(?:-\d{4})?)?))?"
        r"|\bp\.? ?o\.? box \d+"
    ),
}


def _key(text: str) -> str:
    return " ".join(words_of(text))


class Scrubber:
    """Tell it who and what is known, then pass every text through `scrub`."""

    def __init__(self, real: Iterable[str]) -> None:
        """`real` is all that will be scrubbed, so that no stand-in is a word already in it."""
        self._taken = {word for text in real for word in words_of(text)}
        self._firsts, self._lasts, self._places = (self._unused(pool) for pool in (_FIRST, _LAST, _PLACES))
        self._words: dict[str, str] = {}
        self._capital_only: set[str] = set()
        self._phrases: dict[str, tuple[str, str]] = {}
        self._numbers: dict[str, dict[str, int]] = defaultdict(dict)

    def _unused(self, pool: str) -> Iterator[str]:
        names = (name + "e" * round_ for round_ in count() for name in pool.split())
        return (name for name in names if name.lower() not in self._taken)

    def person(self, name: str, *, bystander: bool = False) -> str:
        """Their stand-in, whose first name is nobody else's. A bystander is known only by a capital."""
        parts = words_of(name)
        fake = [next(self._firsts), *(self._words.get(part) or next(self._lasts) for part in parts[1:][-1:])]
        for place, part in enumerate(parts):
            if len(part) > 1 and part not in self._words:
                self._words[part] = fake[min(place, len(fake) - 1)]
                if bystander or len(part) < 3 or _EVERYDAY.fullmatch(part):
                    self._capital_only.add(part)
        if len(parts) > 1:
            self._phrase(name, " ".join(fake))
        return " ".join(fake)

    def place(self, name: str, kind: str) -> str:
        """A stand-in for a company or a property, which people also call by its first word."""
        fake, parts = next(self._places), [part for part in words_of(name) if part != "the"]
        if parts and len(parts[0]) > 3 and parts[0] not in self._words:
            self._words[parts[0]] = fake
            self._capital_only.add(parts[0])
        return self._phrase(name, f"{fake} {kind}")

    def address(self, address: str) -> str:
        street = address.split(",")[0]
        fake = self._street(street)
        self._phrase(street, fake)
        return self._phrase(address, fake)

    def phone(self, number: str) -> str:
        # 555-0100 to 555-0199 are kept for fiction in every area code.
        area, line = divmod(self._number("phone", re.sub(r"\D", "", number)[-10:]), 100)
        return f"({202 + area}) 555-01{line:02}"

    def email(self, address: str) -> str:
        return f"person{self._number('email', address.lower())}@mail.example"

    def _street(self, address: str) -> str:
        return f"{100 + self._number('street', ' '.join(words_of(address)[:2]))} Example Street"

    def _number(self, kind: str, real: str) -> int:
        return self._numbers[kind].setdefault(real, len(self._numbers[kind]) + 1)

    def _phrase(self, real: str, fake: str) -> str:
        words = re.findall(r"\w+", unicodedata.normalize("NFC", real))
        if not words:
            return fake
        return self._phrases.setdefault(_key(real), (r"\W{1,3}".join(words), fake))[1]

    def scrub(self, text: str) -> str:
        """One pass, so that a stand-in is never replaced in its turn."""
        phrases = sorted((pattern for pattern, _ in self._phrases.values()), key=len, reverse=True)
        known = rf"\b(?:{'|'.join(phrases) or '(?!)'})\b"
        kinds = {**_ONLINE, "phrase": known, **_CONTACTS, "word": _WORD}
        pattern = "|".join(f"(?P<{kind}>{each})" for kind, each in kinds.items())
        return re.sub(pattern, self._replace, unicodedata.normalize("NFC", text), flags=re.IGNORECASE)

    def _replace(self, match: re.Match[str]) -> str:
        found = match.group()
        match match.lastgroup:
            case "email":
                return self.email(found)
            case "link":
                return f"https://link.example/{self._number('link', found)}"
            case "phone":
                return self.phone(found)
            case "local":
                # Seven digits may be a range of rents, so they count only as the end of a known number.
                digits = re.sub(r"\D", "", found)
                whole = next((number for number in self._numbers["phone"] if number.endswith(digits)), None)
                return self.phone(whole)[-8:] if whole else found
            case "street":
                return self._street(found)
            case "phrase":
                return self._phrases[_key(found)][1]
            case _:
                return self._name(found, match.string[match.end() : match.end() + 4])

    def _name(self, word: str, after: str) -> str:
        key = _key(word)
        is_date = key in _MONTHS and re.match(r" \d", after)
        if key not in self._words or is_date or (key in self._capital_only and not word[0].isupper()):
            return word
        return self._words[key]
