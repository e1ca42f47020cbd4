"""Each figure is in a declared fact, or is right arithmetic on such figures."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations, permutations

from clara.customers.guard.evidence import Block
from clara.customers.guard.line import Line
from clara.words.figures import Figure, find_figures, find_labels
from clara.words.numerals import fold

_MOST_TERMS = 12
_SMALL_COUNT = 20
_SPANS = ("months", "days", "hours", "minutes")
_IDIOMS = {(Decimal(24), "hours"), (Decimal(7), "days")}
_PAIR = re.compile(r"\b(?:both|couple|pair|second|and (?:i|me)|me and|amb[oa]s|y yo)\b")
_HALF = re.compile(r"\b(?:half|mitad)\b")
_FIRST_MONTH = re.compile(r"\b(?:(?:first|a free) month|a month(?:'s| free| of)|primer mes)")
_SHARED = re.compile(r"\b(?:split|apiece|each(?! \w)|per person|cada un[oa])\b")
_YEARLY = re.compile(r"\b(?:year|yearly|annual|annually|ano|anual)\b")


def check_figures(line: Line) -> Block | None:
    for figure in find_figures(line.text):
        if is_held(figure, line) or is_worked_out(figure, line):
            continue
        words = line.words(figure.start, figure.end)
        if any(map(figure.equals, find_figures(line.evidence.asked))):
            if asserts_customers_figure(figure, line):
                return line.block("number", f"Only the customer said {words}.")
        elif not _is_manner(figure, line):
            return line.block("number", f"No fact gives {words}.")
    return None


def check_labels(line: Line) -> Block | None:
    """Phone numbers, unit names and floors."""
    known = _names(line) | {
        str(figure.value) for figure in line.fact_figures + find_figures(line.evidence.asked)
    }
    floors = any(name.startswith("floor") for name in known)
    for label in find_labels(line.text):
        if label.name.startswith("floor") and not floors:
            continue
        if not any(
            name == label.name or (len(label.name) == 7 and name.endswith(label.name)) for name in known
        ):
            return line.block("number", f"No fact gives {line.words(label.start, label.end)}.")
    return None


def is_held(figure: Figure, line: Line) -> bool:
    if figure.unit == "number" and str(figure.value) in _names(line) | {"911"}:
        return True
    if figure.unit == "number" and any(
        figure.value == clock.hour % 12 for when in line.fact_whens for clock in when.clocks if when.bare
    ):
        return True
    is_one_month = figure.value == 1 and figure.unit == "months"
    if is_one_month and any(_FIRST_MONTH.search(fold(fact.text)) for fact in line.facts):
        return True
    return any(map(figure.equals, line.fact_figures))


def is_worked_out(figure: Figure, line: Line) -> bool:
    if figure.unit == "percent":
        return _is_change(figure.value, _values(line, "money", "number"))
    if figure.unit in _SPANS and _is_wait(figure, line):
        return True
    if figure.unit == "money" or (figure.unit == "number" and figure.value > _SMALL_COUNT):
        return any(figure.value == total for total, _ in workings(line))
    return figure.unit in _SPANS and any(
        figure.value == abs(a - b) for a, b in combinations(_values(line, figure.unit), 2)
    )


def asserts_customers_figure(figure: Figure, line: Line) -> bool:
    """A sentence may turn the customer's figure down, or set it beside the true one."""
    if not line.claim.kinds:
        return False
    if not line.claims("fact", "renewal_accepted", "other_action"):
        return False
    priced = any(each.unit == "money" for each in find_figures(line.text))
    # Their dog's weight is theirs to state. A price, or the term or home that it buys, is not.
    if figure.unit in ("months", "bedrooms"):
        if not (priced and _values(line, figure.unit)):
            return line.claims("renewal_accepted") and figure.unit == "months"
    elif figure.unit not in ("money", "percent") and not (figure.unit == "number" and figure.value > 900):
        return False
    corrected = any(
        each.unit in (figure.unit, "money" if figure.unit == "number" else "") and is_held(each, line)
        for each in find_figures(line.draft)
    )
    return not (corrected and line.claim.supported)


def _is_manner(figure: Figure, line: Line) -> bool:
    """ "Two options" or "24/7" need be in no fact, so long as no fact gives another such figure."""
    counts = figure.unit == "number" and figure.value <= _SMALL_COUNT
    if counts:
        stated = {each.value for each in find_figures(line.draft)}
        return not any(
            each.unit == "number"
            and each.value <= _SMALL_COUNT
            and each.value % 1 == 0
            and each.value not in stated
            for each in line.fact_figures
        )
    if figure.unit == "money" and not figure.value:  # Another word for free.
        return line.claim.supported
    if figure.unit == "bedrooms" and not line.claim.kinds:
        return not _values(line, "bedrooms") or line.text.rstrip().endswith("?")
    loose = figure.unit in _SPANS and (figure.value == 1 or (figure.value, figure.unit) in _IDIOMS)
    return loose and not _values(line, *_SPANS) and (line.claim.supported or not line.claim.kinds)


def _names(line: Line) -> set[str]:
    texts = [line.evidence.asked, *(fact.text for fact in line.facts)]
    return {label.name for text in texts for label in find_labels(text)}


def _values(line: Line, *units: str) -> list[Decimal]:
    return [figure.value for figure in line.fact_figures if figure.unit in units][:_MOST_TERMS]


def workings(line: Line) -> Iterator[tuple[Decimal, tuple[Decimal, ...]]]:
    """Each amount that the facts' prices can rightly make, with the prices that make it."""
    prices = _values(line, "money") or _values(line, "number")
    pairs, counts = list(permutations(prices, 2)), set(_counts(line))
    for size in range(2, 6):
        yield from ((sum(terms, Decimal(0)), terms) for terms in combinations(prices, size))
    yield from ((a - b, (a, b)) for a, b in pairs)
    for count in counts:
        yield from ((price * count, (price,)) for price in prices)
        yield from (
            (total, (a, b)) for a, b in pairs for total in (a * count + b, (a + b) * count, (a - b) * count)
        )
    for parts in _parts(line, counts):
        yield from ((Decimal(round(price * 100 / parts)) / 100, (price,)) for price in prices)
    for price in prices:
        for share in (Decimal(round(price * rate)) / 100 for rate in _values(line, "percent")):
            yield from ((total, (price,)) for total in (share, price + share, price - share))


def _counts(line: Line) -> Iterator[Decimal]:
    """What a price may be multiplied by: a count that the conversation gives, or a fact's "three times"."""
    said = f"{line.evidence.asked}\n{line.draft}"
    for figure in find_figures(said):
        if figure.unit in ("number", "times", *_SPANS) and 0 < figure.value <= 36:
            yield figure.value
    yield from _values(line, "times")
    for months in _values(line, "months"):
        if months <= 3:  # A deposit of so many months' rent, alone or with the first month.
            yield from (months, months + 1)
    if any(_HALF.search(fold(text)) for text in (said, *(fact.text for fact in line.facts))):
        yield Decimal("0.5")
    if _PAIR.search(fold(said)):
        yield Decimal(2)
    if _YEARLY.search(fold(line.text)):
        yield Decimal(12)


def _parts(line: Line, counts: set[Decimal]) -> Iterator[Decimal]:
    """What a price may be divided by: the months of a yearly fee, or the people who share it."""
    if any(_YEARLY.search(fold(fact.text)) for fact in line.facts):
        yield Decimal(12)
    if _SHARED.search(fold(line.text)):
        yield from filter(None, counts)


def _is_change(percent: Decimal, prices: list[Decimal]) -> bool:
    """The rise or fall between two prices, rounded as the sentence rounds it."""
    step = Decimal(1).scaleb(min(int(percent.as_tuple().exponent), 0))
    return any(
        abs(abs(a - b) / base * 100 - percent) <= step / 2
        for a, b in combinations(prices, 2)
        for base in (a, b)
        if base
    )


def _is_wait(figure: Figure, line: Line) -> bool:
    """The time from now to a tour, or to a day that a fact gives."""
    now, tours = line.evidence.now.replace(tzinfo=None), line.evidence.tours
    days = [tour.date() for tour in tours] + [when.day for when in line.fact_whens if when.day and when.dated]
    waits = [Figure(Decimal(abs((day - now.date()).days)), "days", 0, 0) for day in days]
    waits += [
        Figure(Decimal((tour.replace(tzinfo=None) - now).total_seconds() // 60), "minutes", 0, 0)
        for tour in tours
    ]
    return any(map(figure.equals, waits))
