"""Where a draft's sentences end, and when two texts are the same words."""

import re

from clara.words.numerals import fold

_BREAK = re.compile(r"(?<=[.!?])\s+(?![\sa-z])|\s*\n\s*")
_ABBREVIATION = re.compile(
    r"\b(?:mr|mrs|ms|dr|sr|sra|st|apt|bldg|sq|approx|vs|[a-z]\.[a-ln-z])\.$", re.IGNORECASE
)
_BEFORE_A_NUMBER = re.compile(
    r"\b(?:no|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?|wed|thu(?:rs)?|fri|sat|sun)\.$",
    re.IGNORECASE,
)


def split_sentences(text: str) -> list[str]:
    sentences, start = [], 0
    for gap in _BREAK.finditer(text):
        before, after = text[start : gap.start()], text[gap.end() : gap.end() + 12]
        if "\n" in gap[0] or not _runs_on(before, after):
            sentences.append(before)
            start = gap.end()
    return [sentence.strip() for sentence in (*sentences, text[start:]) if sentence.strip()]


def _runs_on(before: str, after: str) -> bool:
    if re.search(r"[ap]\.m\.$", before, re.IGNORECASE):
        return bool(re.match(r"[A-Z][a-z]+day\b(?! is| we)", after))
    return bool(_ABBREVIATION.search(before) or (_BEFORE_A_NUMBER.search(before) and after[:1].isdigit()))


def same_words(one: str, other: str) -> bool:
    """Apart from case, spacing and punctuation. The marks inside a number count: $1.50 is not $150."""
    return _words(one) == _words(other)


def _words(text: str) -> list[str]:
    return re.findall(r"\d+(?:[.,:/-]\d+)*|[^\W\d_]+|[$%]", fold(text).replace("'", ""))
