"""Times of day as people write them, English and Spanish."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import time

from clara.words.days import Day
from clara.words.numerals import SMALL

_HOURS = {word: value for word, value in SMALL.items() if 1 <= value <= 12 and word not in ("un", "uno")}
_MINUTES = {
    "fifteen": 15, "thirty": 30, "forty-five": 45, "forty five": 45,
    "y cuarto": 15, "y quince": 15, "y media": 30, "y treinta": 30, "menos cuarto": -15,
}  # fmt: skip
_LEADS = {"half past": 30, "quarter past": 15, "quarter after": 15, "quarter to": -15, "quarter till": -15,
          "quarter til": -15, "quarter of": -15, "cuarto para las": -15}  # fmt: skip
_NAMED = {"noon": 12, "midday": 12, "mediodia": 12, "midnight": 0, "medianoche": 0}
_PARTS = {
    r"mornings?|(?:la|las|esta) mananas?": (time(8), time(12)),
    r"afternoons?|after lunch|(?:la|las|esta) tardes?": (time(12), time(17)),
    r"evenings?|tonight|tonite|(?:la|esta) noche": (time(17), time(21)),
}
_CLOCK = re.compile(
    r"(?:(?<=\dt)|(?<![\w$#/])(?<!\$ )(?<!\d[.,:]))"
    rf"(?:(?P<lead>{'|'.join(_LEADS)}) )?"
    rf"(?:(?:12(?::00)? )?(?P<named>{'|'.join(_NAMED)})|(?P<hour>\d\d?|{'|'.join(_HOURS)})"
    r"(?:(?P<mark>:|\.(?=\d\d ?[ap]\.?m\b)|)(?P<minute>[0-5]\d)(?::\d\d(?:z|[-+]\d\d:\d\d)?)?"
    rf"|[ -](?P<said>{'|'.join(_MINUTES)}))?)"
    r"(?P<sharp> o'? ?clock| en punto| ?-?ish)?"
    r"(?P<half> ?[ap]\. ?m\b\.?| ?[ap]m|(?<=\d)p| in the (?:morning|afternoon|evening)| at night"
    r"| de la (?:manana|tarde|noche)| del mediodia)?"
    r"(?![\w%/]|[.,:]\d)"
)
_LEADS_IN = re.compile(
    r"(?:\b(?:at|(?<!up )to|by|until|till?|from|around|after|before|between|las?|how about|what about"
    r"|make it|can do|could do|let'?s do)|@) ?$"
)
# After any other word a bare number counts something: "at 2 locations".
_LEADS_OUT = re.compile(
    r" *(?:$|[^\w\s-]|- )| +(?:on|at|to|and|or|if|is|for|in|with|works?|"
    r"would|will|instead|please|pls|then|but|so"
    r"|sharp|this|next|that|every|each|daily|weekdays|weekends|not|i|we|he|she|they|you|it|the|ok|okay|thanks"
    r"|thx|as|when|because|since|now|until|till?|el|del|y|o|a|en|con|por|para|si|esta|este|me|le|los|entre)\b"
)
_SUITS = re.compile(r" (?:works|is (?:fine|good|ok|okay|great|perfect|better)|it is|sounds|would work)\b")
_TO = re.compile(r" ?- ?| (?:to|until|till?|through|thru|a|a las?|hasta las?) ")


@dataclass(frozen=True)
class Clock:
    start: int
    end: int
    at: time
    until: time | None = None
    half_known: bool = True
    """Morning or afternoon was said, not assumed."""
    bare: bool = False
    """A plain number, which only its neighbours make a time."""
    part_of_day: bool = False


def find_clocks(folded: str, days: Sequence[Day]) -> list[Clock]:
    candidates = [
        clock
        for match in _CLOCK.finditer(folded)
        if not any(day.start <= match.start() < day.end for day in days) and (clock := _read(match))
    ]
    found: list[Clock] = []
    for clock, following in zip(candidates, [*candidates[1:], None], strict=False):
        if found and clock.start < found[-1].end:
            continue
        if following and _is_range(folded, clock, following, days):
            found.append(_range(clock, following))
        elif not clock.bare or _is_time(folded, clock, days) or _is_choice(folded, clock, following, found):
            found.append(clock)
    return sorted([*found, *_parts_of_day(folded, found)], key=lambda clock: clock.start)


def _read(match: re.Match[str]) -> Clock | None:
    word, half = match["hour"], (match["half"] or "").strip()
    hour = _NAMED[match["named"]] if match["named"] else int(word) if word.isdigit() else _HOURS[word]
    minutes = int(match["minute"] or 0) + _MINUTES.get(match["said"], 0) + _LEADS.get(match["lead"], 0)
    bare = not (match["named"] or match["mark"] or match["lead"] or match["sharp"] or half)
    if hour > 23 or (bare and not 1 <= hour <= 12) or (bare and minutes % 15):
        return None
    known = bool(half or match["named"] or hour > 12 or word.startswith("0"))
    if half and hour <= 12:
        morning = re.match(r"a\.? ?m|.*(morning|manana)", half) or (
            hour == 12 and re.search("night|noche", half)
        )
        hour = hour % 12 + (0 if morning else 12)
    elif not known and hour <= 7:
        hour += 12
    at = time(*divmod((hour * 60 + minutes) % (24 * 60), 60))
    return Clock(*match.span(), at, half_known=known, bare=bare)


def _beside_day(folded: str, clock: Clock, days: Sequence[Day]) -> tuple[bool, bool]:
    """Whether a day comes just before it, and just after it."""
    near = [day for day in days if abs(day.start - clock.start) < 60]
    return (
        any(
            re.fullmatch(r"[.,:]? (?:(?:morning|afternoon|evening) )?", folded[day.end : clock.start])
            for day in near
        ),
        any(re.fullmatch(r" (?:on |el )?", folded[clock.end : day.start]) for day in near),
    )


def _is_time(folded: str, clock: Clock, days: Sequence[Day]) -> bool:
    before, words = folded[max(0, clock.start - 16) : clock.start], folded[clock.start : clock.end]
    after_day, before_day = _beside_day(folded, clock, days)
    ends = before_day or bool(_LEADS_OUT.match(folded, clock.end))
    if re.search(r"\b(?:unit|apt|apartment|building|floor|room|number|suite|of)\.? $", before):
        return False
    if words in ("one", "once", "una") or (words.isdigit() and len(words) > 2):
        return ends and bool(
            re.search(r"\ba las? $" if words in ("once", "una") else r"(?:\bat|@) ?$", before)
        )
    if before_day or _SUITS.match(folded, clock.end):
        return True
    return ends and (after_day or bool(_LEADS_IN.search(before)))


def _is_choice(folded: str, clock: Clock, following: Clock | None, found: list[Clock]) -> bool:
    """The bare hour in "2 or 3pm" and in "at 2 or 3"."""
    between = r",? (?:or|o|not) |, "
    if following and not following.bare and re.fullmatch(between, folded[clock.end : following.start]):
        return True
    joined = bool(found) and re.fullmatch(between, folded[found[-1].end : clock.start])
    return bool(joined and _LEADS_OUT.match(folded, clock.end))


def _is_range(folded: str, first: Clock, second: Clock, days: Sequence[Day]) -> bool:
    before, gap = folded[max(0, first.start - 40) : first.start], folded[first.end : second.start]
    between = re.search(r"\b(?:between|entre(?: las?)?) $", before) and re.fullmatch(
        r" (?:and|y|y las?) ", gap
    )
    if not (between or _TO.fullmatch(gap)):
        return False
    if not second.bare:
        return not first.bare or first.end - first.start < 3 or not folded[first.start].isdigit()
    after_day, before_day = _beside_day(folded, replace(first, end=second.end), days)
    ends = before_day or bool(_LEADS_OUT.match(folded, second.end))
    led = re.search(
        r"\b(?:from|between|open|hours|are|here|de|las?|entre|weekdays|weekends|daily):? $", before
    )
    short = all(
        len(folded[each.start : each.end]) != 3 or not folded[each.start].isdigit()
        for each in (first, second)
    )
    return (
        ends
        and short
        and bool(
            not first.bare or led or after_day or before_day or first.at.hour % 12 > second.at.hour % 12 > 0
        )
    )


def other_half(at: time) -> time:
    return at.replace(hour=(at.hour + 12) % 24)


def _range(first: Clock, second: Clock) -> Clock:
    at, until = first.at, second.at
    if not second.half_known and until <= at < other_half(until):
        until = other_half(until)
    elif not first.half_known and (other_half(at) < until <= at or at < other_half(at) < until):
        at = other_half(at)
    known = first.half_known or second.half_known
    return Clock(first.start, second.end, at, until, known, bare=first.bare and second.bare)


def _parts_of_day(folded: str, clocks: list[Clock]) -> list[Clock]:
    return [
        Clock(*match.span(), at, until, part_of_day=True)
        for words, (at, until) in _PARTS.items()
        for match in re.finditer(rf"\b(?<!good )(?:{words})\b", folded)
        if not any(clock.start <= match.start() < clock.end for clock in clocks)
        and not (match.start() == 0 and re.match(r"(?:morning|afternoon|evening)(?:[,!]| clara)", folded))
    ]
