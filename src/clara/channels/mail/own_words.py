"""Recognise Clara's own words in a reply, however they were quoted."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

QUOTE_WORDS = 12
"""This many of her words, in her order and in whole sentences, are a quote and not an echo."""
SENTENCE_WORDS = 4

# Mail programs add a link's target in brackets, and scanners rewrite links, so all links are alike.
_TOKEN = re.compile(r"(?P<added><(?:https?|mailto|tel):[^>\s]*>)|(?P<link>https?://[^\s<>]+)|[^\W_]+")
_BREAK = re.compile(r"\n|[.!?:][\"'”’)*]*\s")
_CLOSING = re.compile(r"(?:<(?:https?|mailto|tel):[^>\s]*>|[.!?:,;\"'”’)\]*_…%])*")
_MARKS = " \t>|*_-•\"'“‘([¿¡$#"


class _Word(NamedTuple):
    key: str
    start: int
    end: int
    opens: bool
    """It starts a line or a sentence."""
    after: str


class _Quote(NamedTuple):
    start: int
    end: int
    first: int
    last: int
    """`first` and `last` index her words; `start` and `end` the reply's characters."""
    asks: bool


def without_own_words(text: str, sent: Sequence[str], quoted: str = "") -> str:
    """`text` less what Clara `sent`, plus any answers typed into her message in `quoted`."""
    messages = [words for message in dict.fromkeys(sent) if (words := _words(message))]
    # Longest first: a reminder repeats part of the question, and would leave the rest in scraps.
    for hers in sorted(messages, key=len, reverse=True):
        for _ in range(5):
            if not (quotes := _quotes(text, hers)):
                break
            for quote in reversed(quotes):
                text = text[: quote.start].rstrip(_MARKS) + "\n" + text[quote.end :].lstrip(" \t")
            text = re.sub(r"(?m)^[ \t>|]+$", "", text)
    typed_in = _typed_into(quoted, messages, with_ending=not text.strip())
    return re.sub(r"\n{3,}", "\n\n", "\n".join([text.strip(), *typed_in])).strip()


def _typed_into(quoted: str, messages: list[list[_Word]], with_ending: bool) -> list[str]:
    """What stands between her sentences in a copy of her whole message: Outlook's way to answer inline."""
    copies = [(quotes, hers) for hers in messages if (quotes := _quotes(quoted, hers))]
    if not copies:
        return []
    quotes, hers = max(copies, key=lambda copy: _count(copy[0]))
    if _count(quotes) < 0.8 * len(hers):
        return []
    gaps = [quoted[one.end : two.start] for one, two in pairwise(quotes) if one.last + 1 == two.first]
    # Below her message there is usually a disclaimer; it is the answer only when nothing else is.
    if with_ending and not gaps and quotes[-1].last == len(hers) - 1:
        gaps = [quoted[quotes[-1].end :]]
    return [answer for gap in gaps if (answer := gap.rstrip(_MARKS + "\n").strip())]


def _quotes(text: str, hers: list[_Word]) -> list[_Quote]:
    theirs = _words(text)
    their_keys, her_keys = [word.key for word in theirs], [word.key for word in hers]
    # Aligning is slow, and most of what she sent has not one phrase in the reply.
    if _phrases(her_keys).isdisjoint(_phrases(their_keys)):
        return []
    matcher = SequenceMatcher(None, their_keys, her_keys, autojunk=False)
    runs = (_whole_sentences(text, theirs, hers, *block) for block in matcher.get_matching_blocks())
    found = [quote for quote in runs if quote]
    count = _count(found)
    if count >= QUOTE_WORDS or (count == len(hers) and count > SENTENCE_WORDS + 1):
        # A stray "Thanks" or "Yes" is hers only where it carries on from her other words.
        edges = {edge for quote in found for edge in (quote.first - 1, quote.last + 1)}
        return [q for q in found if _count([q]) >= SENTENCE_WORDS or {q.first, q.last} & edges]
    return [quote for quote in found if quote.asks and _count([quote]) >= SENTENCE_WORDS]


def _whole_sentences(
    text: str, theirs: list[_Word], hers: list[_Word], at: int, her_at: int, length: int
) -> _Quote | None:
    """Trim a run of shared words, so that no sentence of the writer's own loses its middle."""
    pairs = list(zip(theirs[at : at + length], hers[her_at : her_at + length], strict=True))
    first = next((i for i, (their, her) in enumerate(pairs) if their.opens and her.opens), length)
    for last in range(length - 1, first - 1, -1):
        their, her = pairs[last]
        her_end = her is hers[-1] or _BREAK.search(her.after)
        # "Is it free?" answered with "Is it free." or "Is it free, yes" is not her sentence.
        same_end = ("?" in her.after) == ("?" in their.after) and (
            their is theirs[-1] or _BREAK.search(their.after) or not re.search("[.!?]", her.after)
        )
        cut_short = last - first >= QUOTE_WORDS and re.match(r"\s*(?:…|\.\.\.|\[)", their.after)
        if (her_end and same_end) or cut_short:
            closing = _CLOSING.match(text, their.end)
            end = closing.end() if closing else their.end
            asks = "?" in her.after
            return _Quote(pairs[first][0].start, end, her_at + first, her_at + last, asks)
    return None


def _phrases(keys: list[str]) -> set[tuple[str, ...]]:
    return set(zip(*(keys[skip:] for skip in range(SENTENCE_WORDS)), strict=False))


def _count(quotes: list[_Quote]) -> int:
    return sum(quote.last - quote.first + 1 for quote in quotes)


def _words(text: str) -> list[_Word]:
    tokens = [token for token in _TOKEN.finditer(text) if not token["added"]]
    words = []
    opens = True
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        after = text[token.end() : following.start() if following else len(text)]
        after = re.sub(r"<[^>\s]*>", "", after)
        key = "://" if token["link"] else token[0].casefold()
        words.append(_Word(key, token.start(), token.end(), opens, after))
        opens = bool(_BREAK.search(after))
    return words
