"""Days as people name them, English and Spanish."""

import calendar
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta

from clara.words.numerals import SMALL


def _numbered(*lines: str, start: int) -> dict[str, int]:
    return {
        name: number
        for line in lines
        for number, names in enumerate(line.split(), start)
        for name in names.split("/")
    }


_MONTHS = _numbered(
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sept/sep"
    " october/oct november/nov december/dec",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    start=1,
)
_WEEKDAYS = _numbered(
    "monday/mon tuesday/tues/tue wednesday/weds/wed thursday/thurs/thur/thu friday/fri saturday/sat"
    " sunday/sun",
    "lunes martes miercoles jueves viernes sabado domingo",
    start=0,
)
_ORDINALS = _numbered(
    "first/primero second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
    " fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first twenty-second"
    " twenty-third twenty-fourth twenty-fifth twenty-sixth twenty-seventh twenty-eighth twenty-ninth"
    " thirtieth thirty-first",
    start=1,
)
_NEAR = {
    r"(?:the )?day after tomorrow|pasado manana": 2,
    r"tomorrow|tomorow|tommorr?ow|tmrw|tmr|tmw|(?<!la )(?<!esta )(?<!cada )manana": 1,
    r"today|hoy|tonight|tonite|this (?:morning|afternoon|evening)|esta (?:manana|tarde|noche)": 0,
    r"yesterday|last night|ayer|anoche": -1,
}
# "How can I help you today?" names no day.
_COURTESY = re.compile(r"\b(?:help|assist|do for|ayudar\w*)(?: you| with| anything| else)* (?:today|hoy)$")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\b"
_WEEKDAY = rf"(?P<weekday>{'|'.join(_WEEKDAYS)})(?P<plural>(?<=day)s|(?<=[dg]o)s)?\b"
_ORDINAL = "|".join(name.replace("-", "[- ]") for name in _ORDINALS)
_NTH = rf"(?P<nth>\d\d?(?:st|nd|rd|th|ro)?|{_ORDINAL})\b"
_YEAR = r"(?:(?:,| del?|,? of)? (?P<year>20\d\d)\b)?"
_COUNT = rf"(?P<count>\d\d?|an?|{'|'.join(SMALL)})"
_NO_CLOCK = r"(?![:,.]\d| ?(?:[ap]\.?m\b|%|months?\b|bed|br\b))"
# What may follow a date. After any other word the ordinal counts something: "the second floor".
_THEN = (
    r"(?= *(?:$|[^\w\s])| +(?:at|and|or|if|is|was|to|through|thru|until|till|works?|would|will|for|from|in|on"
    r"|instead|please|pls|but|so|then|this|next|each|every|with|without|around|after|before|by|as|you|i|we"
    r"|it|the|a|de|y|o|por|para|when|because|since|ok|okay|no|not|rent|there|that|\d+"
    r"|of (?:each|every|the month|the following|this|next))\b)"
)


@dataclass(frozen=True)
class Day:
    start: int
    end: int
    readings: tuple[date, ...]
    """Each day that the words could mean, the likeliest first."""
    last: date | None = None
    weekday: int | None = None
    dated: bool = False
    counted: bool = False
    at_odds: bool = False
    said: frozenset[str] = frozenset()
    """What the words themselves fix, whatever today is: "weekday 4", "month 3", "day 9", "ahead 1"."""


def find_days(folded: str, today: date) -> list[Day]:
    found: list[Day] = []
    for pattern, read in _SPELLINGS:
        for match in pattern.finditer(folded):
            if any(match.start() < day.end and day.start < match.end() for day in found):
                continue
            if day := read(match, today):
                found.append(day)
    return _merged(sorted(found, key=lambda day: day.start), folded)


def _merged(days: list[Day], folded: str) -> list[Day]:
    """ "Tomorrow, Friday, April 30" names one day, and its parts must agree."""
    merged: list[Day] = []
    for day in days:
        before = merged[-1] if merged else None
        gap = folded[before.end : day.start] if before else ""
        if before is None or not re.fullmatch(r"\.?,? ?\(?(?:on |el )?", gap) or not _one_day(before, day):
            merged.append(day)
            continue
        firm, loose = sorted((before, day), key=lambda each: (not each.dated, each.weekday is not None))
        agreed = tuple(each for each in firm.readings if _allows(loose, each))
        merged[-1] = replace(
            firm,
            start=before.start,
            end=day.end,
            readings=agreed or firm.readings,
            weekday=firm.weekday if loose.last else None,
            at_odds=before.at_odds or not agreed,
            said=before.said | day.said,
        )
    return merged


def _one_day(first: Day, second: Day) -> bool:
    """Two weekdays or two dates side by side are a list."""
    return (first.dated, first.weekday is None, first.last is None) != (
        second.dated,
        second.weekday is None,
        second.last is None,
    )


def _allows(day: Day, other: date) -> bool:
    if day.last:
        return day.readings[0] <= other <= day.last
    return other in day.readings if day.weekday is None else other.weekday() == day.weekday


def _real(year: int, month: int, nth: int) -> list[date]:
    year, month = year + (month - 1) // 12, (month - 1) % 12 + 1
    return [date(year, month, nth)] if 1 <= nth <= calendar.monthrange(year, month)[1] else []


def _forward(days: list[date], today: date) -> tuple[date, ...]:
    """The next such day, then the last one unless it is long past."""
    coming, past = [day for day in days if day >= today][:1], [day for day in days if day < today][-1:]
    return (*coming, *(day for day in past if not coming or (today - day).days < 330))


def _number(word: str) -> int:
    return int(word.rstrip("stndrho")) if word[0].isdigit() else _ORDINALS[word.replace(" ", "-")]


def _date(match: re.Match[str], today: date) -> Day | None:
    parts = match.groupdict()
    month, nth = _MONTHS.get(parts["month"]) or int(parts["month"]), _number(parts["nth"])
    if not 1 <= month <= 12:
        return None
    years = [int(parts["year"]) % 100 + 2000] if parts["year"] else range(today.year - 1, today.year + 2)
    if parts["year"] and len(parts["year"]) == 4:
        years = [int(parts["year"])]
    readings = _forward([day for year in years for day in _real(year, month, nth)], today)
    if not readings:
        return None
    said = {f"month {month}", f"day {nth}"}
    if parts["year"]:
        said |= {f"weekday {readings[0].weekday()}", f"year {readings[0].year}"}
    lasts = _real(readings[0].year, month, _number(parts["last"])) if parts.get("last") else []
    if parts.get("last") and not (lasts and lasts[0] > readings[0]):
        return Day(match.start(), match.end("nth"), readings, dated=True, said=frozenset(said))
    return Day(*match.span(), readings, last=lasts[0] if lasts else None, dated=True, said=frozenset(said))


def _day_of_month(match: re.Match[str], today: date) -> Day | None:
    which = match.groupdict().get("which")
    ahead = {"this": [0], "next": [1]}.get(which or "", [-1, 0, 1, 2])
    days = [day for each in ahead for day in _real(today.year, today.month + each, _number(match["nth"]))]
    said = frozenset({f"day {_number(match['nth'])}"})
    return Day(*match.span(), _forward(days, today), dated=True, said=said) if days else None


def _whole_month(match: re.Match[str], today: date) -> Day:
    parts = match.groupdict()
    if parts["month"]:
        month = _MONTHS[parts["month"]]
        year = int(parts["year"] or today.year + (month < today.month))
    else:
        month, year = today.month + ("next" in match[0]), today.year
    first = _real(year, month, 1)[0]
    last = _real(year, month + 1, 1)[0] - timedelta(days=1)
    said = frozenset({f"month {month}"} if parts["month"] else ())
    if parts.get("end"):
        return Day(*match.span(), (last,), said=said)
    return Day(*match.span(), (first,), last=last, said=said)


def _weekday(match: re.Match[str], today: date) -> Day | None:
    name, words = match["weekday"], match[0]
    if name in ("sat", "sun") and _is_no_weekday(match):
        return None
    weekday, week = _WEEKDAYS[name], timedelta(days=7)
    coming = today + timedelta(days=(weekday - today.weekday()) % 7)
    in_next_week = today + timedelta(days=7 + weekday - today.weekday())
    if re.search("next week|semana", words):
        readings = [in_next_week]
    elif re.search("next|proximo|viene", words):
        readings = [coming if coming > today else coming + week, in_next_week]
    elif re.search("last|pasado", words):
        readings = [coming - week]
    elif coming == today and re.search(r"\b(?:until|till?|hasta el|back) $", match.string[: match.start()]):
        readings = [coming + week, coming]
    else:
        readings = [coming, coming + week] if coming == today and "this" not in words else [coming]
    return Day(
        *match.span(), tuple(dict.fromkeys(readings)), weekday=weekday, said=frozenset({f"weekday {weekday}"})
    )


def _is_no_weekday(match: re.Match[str]) -> bool:
    before, after = match.string[: match.start()], match.string[match.end() :]
    return bool(
        re.search(r"\b(?:the|i|we|he|she|it|they|has|have|of|morning|afternoon|full) $", before[-12:])
        or re.match(r" (?:deck|room|down|there|empty|vacant|exposure)\b", after)
    )


def _near(match: re.Match[str], today: date) -> Day | None:
    if _COURTESY.search(match.string, max(0, match.start() - 40), match.end()):
        return None
    ahead = next(days for words, days in _NEAR.items() if re.fullmatch(words, match[0]))
    return Day(*match.span(), (today + timedelta(days=ahead),), said=frozenset({f"ahead {ahead}"}))


def _counted(match: re.Match[str], today: date) -> Day:
    count = int(match["count"]) if match["count"].isdigit() else SMALL.get(match["count"], 1)
    origin = match.groupdict().get("origin")
    since = find_days(origin, today) if origin else []
    days = count * (1 if match["span"].startswith("d") else 7)
    day = (since[0].readings[0] if since else today) + timedelta(days=days)
    return Day(*match.span(), (day,), counted=not origin)


def _week(match: re.Match[str], today: date) -> Day:
    words = match[0]
    monday = today - timedelta(days=today.weekday() - 7 * bool(re.search("next|proxim|viene", words)))
    if words.startswith("end"):
        return Day(*match.span(), (max(today, monday + timedelta(days=4)),))
    first = monday + timedelta(days=5 if re.search("weekend|fin de", words) else 0)
    return Day(*match.span(), (max(first, today),), last=monday + timedelta(days=6))


_SPAN = r"(?P<span>days?|weeks?|dias?|semanas?)"
_LAST = rf"(?:(?: ?- ?| to | through | thru )(?P<last>\d\d?(?:st|nd|rd|th)?)\b{_NO_CLOCK})?"
_READERS: list[tuple[str, Callable[[re.Match[str], date], Day | None]]] = [
    (r"(?P<year>(?:19|20)\d\d)-(?P<month>\d\d)-(?P<nth>\d\d)(?!\d)", _date),
    (r"(?P<month>\d\d?)[-/](?P<nth>\d\d?)[-/](?P<year>(?:19|20)\d\d|\d\d)\b", _date),
    (rf"(?:the )?(?<![:/]){_NTH} (?:of|de) {_MONTH}{_YEAR}", _date),
    (rf"{_MONTH}\.? ?(?:the )?{_NTH}{_NO_CLOCK}{_LAST}{_YEAR}", _date),
    (rf"(?<![:/]){_NTH} (?!may ){_MONTH}{_YEAR}", _date),
    (
        r"(?<![/$.])(?<!\d )(?P<month>\d\d?)/(?P<nth>\d\d?)(?P<year>)\b"
        r"(?!/| ?(?:bath|ba\b|off|of\b|month|mile|hour|price|inch|the\b))",
        _date,
    ),
    (rf"(?:the )?{_NTH} of (?P<which>this|next) month", _day_of_month),
    (rf"(?:the |(?=\d\d?[snrt]))(?=\d\d?[a-z]|[a-z]){_NTH}{_THEN}", _day_of_month),
    (rf"(?:el dia|el|del|al|los dias|dia) {_NTH}{_NO_CLOCK}(?! por ciento){_THEN}", _day_of_month),
    (
        rf"(?:(?<=day )|(?<=[nter]es )|(?<=ves )|(?<=oles )|(?<=bado )|(?<=mingo ))"
        rf"{_NTH}(?=,? (?:at|a las?) )",
        _day_of_month,
    ),
    (
        rf"(?P<end>end of|fin(?:al|ales|es)? del?) "
        rf"(?:{_MONTH}{_YEAR}|(?:the |this |next |este )?(?:month|mes)\b)",
        _whole_month,
    ),
    (rf"{_COUNT} {_SPAN} from (?P<origin>today|now|tomorrow|[a-z]+day)\b", _counted),
    (rf"(?:in|en|dentro de) {_COUNT} {_SPAN}\b", _counted),
    (
        rf"(?:next week,? (?:on )?|(?:this coming|this|coming|next|last|este|proximo) )?{_WEEKDAY}"
        r"(?:,? (?:of )?(?:next|this) week\b| de la (?:proxima semana|semana que viene)"
        r"| que viene| proximo| pasado\b)?",
        _weekday,
    ),
    (rf"(?:{'|'.join(_NEAR)})\b", _near),
    (
        r"(?:end of (?:the |this |next )?week|(?:this|next) week(?:end)?|(?:este|proximo) fin de semana"
        r"|(?:esta|proxima) semana|semana que viene)\b",
        _week,
    ),
    (
        rf"(?:(?<=through )|(?<=thru )|(?<=until )|(?<=hasta )|(?<=\bin )|(?<=\ben )){_MONTH}{_YEAR}",
        _whole_month,
    ),
]
_SPELLINGS = [(re.compile(rf"\b(?:{pattern})"), read) for pattern, read in _READERS]
