"""Numbers in digits or words, English and Spanish, before anything is known of what they count."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal


def _counted(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * place for place, word in enumerate(words.split())}


SMALL = {
    **_counted("zero one two three four five six seven eight nine ten eleven twelve", 0),
    **_counted("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 13),
    **_counted("cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce", 0),
    **_counted("quince dieciseis diecisiete dieciocho diecinueve", 15),
    **_counted("veintiuno veintidos veintitres veinticuatro veinticinco veintiseis veintisiete", 21),
    **_counted("veintiocho veintinueve", 28),
    "veintiun": 21,
    "un": 1,
    "una": 1,
}
TENS = {
    **_counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
    **_counted("veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa", 20, 10),
}
_HUNDREDS = {
    **_counted("ciento doscientos trescientos cuatrocientos quinientos seiscientos", 100, 100),
    **_counted("setecientos ochocientos novecientos", 700, 100),
    **_counted("cien doscientas trescientas cuatrocientas quinientas", 100, 100),
}
_SCALES = {
    **dict.fromkeys(("thousand", "grand", "mil", "k"), 10**3),
    **dict.fromkeys(("million", "millon", "millones"), 10**6),
    **dict.fromkeys(("billion", "billones"), 10**9),
}
_TOKEN = re.compile(
    r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d{1,3}(?:\.\d{3})+(?!\d)(?:,\d\d?)?"
    r"|\d{1,15}(?:\.\d{1,6}|,\d\d?(?![\d,]))?|[a-z]+"
)
_JOINERS = ("and", "y")
_ARTICLES = ("un", "una")
_PLAIN = {"’": "'", "‘": "'", "–": "-", "—": "-", "‑": "-", "\u00a0": " ", "\u202f": " "}


@dataclass(frozen=True)
class Numeral:
    value: Decimal
    start: int
    end: int
    spelled: bool


def fold(text: str) -> str:
    """Lower case without accents, one character for each, so that positions still hold."""
    return "".join(_PLAIN.get(each) or unicodedata.normalize("NFD", each)[0].lower()[0] for each in text)


def find_numerals(folded: str) -> list[Numeral]:
    tokens = list(_TOKEN.finditer(folded))
    found, at = [], 0
    while at < len(tokens):
        value, used = _read(_run(folded, tokens, at))
        if used:
            first = tokens[at]
            found.append(Numeral(value, first.start(), tokens[at + used - 1].end(), first[0].isalpha()))
        at += used or 1
    return found


def _run(folded: str, tokens: list[re.Match[str]], at: int) -> list[str]:
    """The words from here on that no punctuation parts."""
    run = [tokens[at]]
    for token in tokens[at + 1 : at + 12]:
        if folded[run[-1].end() : token.start()] not in ("", " ", "-"):
            break
        run.append(token)
    return [token[0] for token in run]


def _read(words: list[str]) -> tuple[Decimal, int]:
    """The number that opens these words, and how many of them it takes."""
    if words[0][0].isdigit():
        return _scaled(_digits(words[0]), words)
    if words[0] == "a" and words[1:2] in (["hundred"], ["thousand"], ["million"]):
        words = ["one", *words[1:]]
    total, group, used, room = 0, 0, 0, 1000
    for place, word in enumerate(words):
        value = SMALL.get(word, TENS.get(word, _HUNDREDS.get(word)))
        if value is not None and value < room and not (used and word in _ARTICLES and room > 10):
            group += value
            room = 100 if word in _HUNDREDS else 10 if word in TENS else 0
        elif (
            value is not None
            and 10 <= value < 100
            and 0 < group < 100
            and not total
            and _said_as_price(words, place)
        ):
            group, room = group * 100 + value, 10 if word in TENS else 0
        elif word == "hundred" and 0 < group < 100:
            group, room = group * 100, 100
        elif word in _SCALES and (used or word == "mil"):
            scale = _SCALES[word]
            total = (total + group) * scale if 0 < total < scale else total + (group or 1) * scale
            group, room = 0, 1000
        elif word in _JOINERS and used == place > 0 and room >= (100 if word == "and" else 10):
            continue
        else:
            break
        used = place + 1
    return Decimal(total + group), used


def _said_as_price(words: list[str], place: int) -> bool:
    """ "Seventeen fifty" is 1750, but "two twelve-month leases" and "twenty-four seven" are no price."""
    return words[place - 1] not in (*_JOINERS, *_ARTICLES, "once") and words[place + 1 : place + 2] not in (
        ["month"], ["day"], ["minute"], ["hour"], ["pound"], ["dollar"], ["year"]
    )  # fmt: skip


def _scaled(value: Decimal, words: list[str]) -> tuple[Decimal, int]:
    used = 1
    for word in words[1:3]:
        if word not in _SCALES and word != "hundred":
            break
        value, used = value * _SCALES.get(word, 100), used + 1
    return value, used


def _digits(token: str) -> Decimal:
    if re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+(,\d\d?)?|\d+,\d\d?", token):
        return Decimal(token.replace(".", "").replace(",", "."))
    whole, point, rest = token.replace(",", "").partition(".")
    return Decimal(whole + point + rest.replace(".", ""))
