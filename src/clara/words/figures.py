"""Amounts, terms and quantities in any spelling, English and Spanish."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from typing import Literal

from clara.words.clocks import find_clocks, other_half
from clara.words.days import find_days
from clara.words.numerals import Numeral, find_numerals, fold
from clara.words.times import When, find_whens

Unit = Literal[
    "money", "percent", "months", "days", "hours", "minutes", "bedrooms", "bathrooms", "times", "pounds",
    "square_feet", "number",
]  # fmt: skip

_DOLLARS = r"dollars?|bucks?|usd|dolar(?:es)?|dlls?|us\$|\$(?! ?\d)"
_UNITS: list[tuple[str, Unit, str]] = [
    (_DOLLARS, "money", "1"),
    (r"cents?|centavos?", "money", "0.01"),
    (r"%|percent|per cent|pct|por ?ciento", "percent", "1"),
    (r"months?|mos?|mths?|mes(?:es)?", "months", "1"),
    (r"years?|yrs?|anos?", "months", "12"),
    (r"days?|nights?|dias?|noches?", "days", "1"),
    (r"weeks?|wks?|semanas?", "days", "7"),
    (r"hours?|hrs?|h|horas?", "hours", "1"),
    (r"minutes?|mins?|minutos?", "minutes", "1"),
    (
        r"bed ?rooms?|beds?|bdrms?|bds?|brs?|recamaras?|habitacion(?:es)?|dormitorios?|cuartos?",
        "bedrooms",
        "1",
    ),
    (r"bath ?rooms?|baths?|ba|banos?", "bathrooms", "1"),
    (r"times|x|veces", "times", "1"),
    (r"pounds?|lbs?|libras?", "pounds", "1"),
    (r"sq\.? ?f(?:ee)?t|sf|square[ -]f(?:ee|oo)t|pies cuadrados", "square_feet", "1"),
]
_BETWEEN = r"(?:\+? ?|-| - )(?:(?:business|calendar|consecutive|straight|full|more|extra|whole|de|us) )?"
_UNIT_AFTER = [
    (re.compile(rf"{_BETWEEN}(?:{words})(?![a-z])"), unit, Decimal(scale)) for words, unit, scale in _UNITS
]
_SIGN_BEFORE = re.compile(r"(?:\$|\busd) ?$")
_FIELD_BEFORE = re.compile(r"(beds|bedrooms|baths|bathrooms|rent|price)\"?(?: ?[:=] ?| is )\"?$")
_FIELDS: dict[str, Unit] = {"bed": "bedrooms", "bat": "bathrooms"}
_ONLY_ONE = re.compile(
    r"\b(?:just|only|up to|maximum of|limit of|limit is|limited to) one\b"
    r"(?! (?:of|more|moment|sec|thing|that|who))"
)
_RATE_AFTER = re.compile(
    r" ?/ ?(?:mo|month|mes|yr|year)\b| (?:a|per|each|al|por) (?:month|mo|mes)\b| monthly| mensuales"
)
_CENTS_AFTER = re.compile(r" (?:and |y |con )?")
_HALF_AFTER = re.compile(r"[ -](?:and[ -]a[ -]half|y medi[oa]|1/2)| ?½")
_PHRASES: list[tuple[str, Unit, str]] = [
    (r"half an? year|medio ano", "months", "6"),
    (r"(?:a|one) year and a half|(?:un )?ano y medio", "months", "18"),
    (r"half an hour|(?:a )?half[ -]hour|media hora", "minutes", "30"),
    (
        r"(?:another|a full|a whole|for a|otro) (?:year|ano)|(?:a )?year-?long|a year(?= lease| term| at\b)",
        "months",
        "12",
    ),
    (r"(?<=within )a week|(?<=for )a week|(?<=about )a week|(?<=to )a week|a week(?='s)", "days", "7"),
    (r"(?<=within )an hour|(?<=about )an hour|(?<=for )an hour|(?<=to )an hour", "hours", "1"),
    (r"a (?:cool )?grand(?! [a-z]*(?:ing|room|tour|piano))", "money", "1000"),
    (r"twice|double(?= the| your)|el doble", "times", "2"),
    (r"triple(?= the| your)|el triple", "times", "3"),
    (r"studios?|estudios?", "bedrooms", "0"),
    (r"a dozen", "number", "12"),
]
_PHONE = re.compile(
    r"(?<![\d$])(?:\+?1[ .-]?)?(?:\(\d{3}\) ?|\d{3}[ .-]?)\d{3}[ .-]?\d{4}(?!\d)|(?<![\d$-])555[.-]\d{4}\b"
)
_LABEL = re.compile(
    r"(?:(?:\b(?:unit|apt|apartment|apartamento|unidad|suite|building|bldg)\.? #?|# ?)"
    r"(?P<named>[a-z]?-?\d+[a-z]?(?:-\d+[a-z]?)?)|(?<![$\w.,])(?P<alone>\d+[a-gj]|[a-z]-?\d+[a-z]?))(?![\w%]|[.,]\d)"
)
_FLOORS = {"ground": 1, "first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6}
_FLOOR = re.compile(rf"\b(\d\d?(?:st|nd|rd|th)|{'|'.join(_FLOORS)})[ -]floor\b")
_ALWAYS = re.compile(r"\b24/7\b|\b24 ?x ?7\b")
_ANY_DAY = datetime(2028, 1, 1)  # A leap year, so that every date is real.


@dataclass(frozen=True)
class Figure:
    value: Decimal
    unit: Unit
    start: int
    end: int

    def equals(self, other: "Figure") -> bool:
        """The same quantity. A plain number may stand for any unit: staff write "carports 35"."""
        if self.unit == other.unit or "number" in (self.unit, other.unit):
            return self.value == other.value
        minutes = {"minutes": 1, "hours": 60, "days": 24 * 60}
        if self.unit in minutes and other.unit in minutes:
            return self.value * minutes[self.unit] == other.value * minutes[other.unit]
        days = {each.unit: each.value for each in (self, other)}
        return days.keys() == {"days", "months"} and days["days"] == days["months"] * 30


@dataclass(frozen=True)
class Label:
    """Digits that name rather than count: a phone number, a floor, or a unit such as 5A."""

    name: str
    start: int
    end: int


def find_labels(text: str) -> list[Label]:
    folded = fold(text)
    phones = [Label(re.sub(r"\D", "", match[0])[-10:], *match.span()) for match in _PHONE.finditer(folded)]
    units = [
        Label((match["named"] or match["alone"]).replace("-", ""), *match.span(match.lastgroup or 0))
        for match in _LABEL.finditer(folded)
        if not any(pattern.match(folded, match.end()) for pattern, _, _ in _UNIT_AFTER[3:]) or match["alone"]
    ]
    floors = [
        Label(f"floor{_FLOORS.get(match[1], match[1][:-2])}", *match.span())
        for match in _FLOOR.finditer(folded)
    ]
    return sorted(phones + units + floors, key=lambda label: label.start)


def find_figures(text: str) -> list[Figure]:
    """In order of mention. Digits in dates, clock times, phone numbers and unit names are not figures."""
    folded = fold(text)
    days = find_days(folded, _ANY_DAY.date())
    taken = [(each.start, each.end) for each in find_labels(text)]
    taken += [(day.start, day.end) for day in days if not day.counted]
    taken += [(clock.start, clock.end) for clock in find_clocks(folded, days)]
    phrases = [Figure(Decimal(24), "hours", *match.span()) for match in _ALWAYS.finditer(folded)]
    phrases += [
        Figure(Decimal(value), unit, *match.span())
        for words, unit, value in _PHRASES
        for match in re.finditer(rf"\b(?:{words})\b", folded)
    ]
    found: list[Figure] = []
    counted = [figure for numeral in find_numerals(folded) if (figure := _figure(folded, numeral))]
    for figure in sorted(phrases + counted, key=lambda each: (each.start, -each.end)):
        if any(figure.start < end and start < figure.end for start, end in taken):
            continue
        if not found or found[-1].end <= figure.start:
            found.append(figure)
    return _joined(folded, found)


def _figure(folded: str, numeral: Numeral) -> Figure | None:
    value, start, end = numeral.value, numeral.start, numeral.end
    words = folded[start:end]
    if half := _HALF_AFTER.match(folded, end):
        value, end = value + Decimal("0.5"), half.end()
    if sign := _SIGN_BEFORE.search(folded, max(0, start - 4), start):
        dollars = _UNIT_AFTER[0][0].match(folded, end)
        return Figure(value, "money", sign.start(), dollars.end() if dollars else end)
    if (
        re.match("un|once", words)
        and value in (1, 11)
        and re.match(r" (?:a|per|cuarto de)\b", folded[end : end + 11])
    ):
        return None
    for pattern, unit, scale in _UNIT_AFTER:
        if match := pattern.match(folded, end):
            return Figure(value * scale, unit, start, match.end())
    if field := _FIELD_BEFORE.search(folded, max(0, start - 16), start):
        return Figure(value, _FIELDS.get(field[1][:3], "money"), start, end)
    if words.endswith("grand") or (_RATE_AFTER.match(folded, end) and value >= 5):
        return Figure(value, "money", start, end)
    counts = any(match.end() == end for match in _ONLY_ONE.finditer(folded, max(0, start - 12), end + 8))
    if words in ("one", "un", "una", "uno", "once") and not (half or counts):
        return None  # Far more often a pronoun or an article than a count.
    return Figure(value, "number", start, end)


def _joined(folded: str, figures: list[Figure]) -> list[Figure]:
    """Dollars take their cents, and in "6 or 12 months" both numbers take the unit."""
    joined: list[Figure] = []
    for figure in figures:
        last = joined[-1] if joined else None
        gap = folded[last.end : figure.start] if last else ""
        if last and last.unit == figure.unit == "money" and figure.value < 1 and _CENTS_AFTER.fullmatch(gap):
            joined[-1] = replace(last, value=last.value + figure.value, end=figure.end)
            continue
        if last and _are_cents(folded, last, figure):
            joined[-1] = replace(last, value=last.value + figure.value / 100, end=figure.end)
            continue
        if last and last.unit == "number" and re.fullmatch(r"-? ?(?:-|to|or|and|o|a) ?", gap):
            own = find_numerals(folded[figure.start : figure.end])
            if own and last.value < own[0].value and folded[figure.start] != "$":
                joined[-1] = replace(last, value=last.value * figure.value / own[0].value, unit=figure.unit)
        joined.append(figure)
    return joined


def _are_cents(folded: str, dollars: Figure, after: Figure) -> bool:
    """The end of "thirteen dollars forty-five"."""
    if dollars.unit != "money" or after.unit != "number" or not 10 <= after.value < 100:
        return False
    said = folded[dollars.end - 1].isalpha() and _CENTS_AFTER.fullmatch(folded, dollars.end, after.start)
    return bool(said) and folded[after.end : after.end + 1] in ("", ".")


def figures_missing(text: str, source: str) -> list[str]:
    """Each figure, date, time, phone number and unit name in `text` that `source` holds in no spelling."""
    figures, labels, whens = find_figures(source), find_labels(source), find_whens(source, _ANY_DAY)
    plain = {str(figure.value) for figure in figures if figure.unit == "number"}
    names = {label.name for label in labels}
    hours = {str(clock.hour % 12 or 12) for when in whens if when.bare for clock in when.clocks}
    missing = [
        (figure.start, figure.end)
        for figure in find_figures(text)
        if not any(map(figure.equals, figures)) and str(figure.value) not in names | hours
    ]
    missing += [(label.start, label.end) for label in find_labels(text) if label.name not in names | plain]
    missing += [
        (when.start, when.end) for when in find_whens(text, _ANY_DAY) if not _held(when, whens, plain)
    ]
    return [text[start:end] for start, end in sorted(set(missing))]


def _held(when: When, whens: list[When], plain: set[str]) -> bool:
    known = {clock for other in whens for clock in other.clocks}
    named = [] if when.part_of_day else [clock for clock in (when.clock, when.until) if clock is not None]
    return (not when.said or any(when.said <= other.said for other in whens)) and all(
        clock in known
        or (not when.half_known and other_half(clock) in known)
        or (not clock.minute and str(clock.hour % 12 or 12) in plain)
        for clock in named
    )
