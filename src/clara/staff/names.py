"""Whom a staff message names."""

import re
from collections.abc import Mapping

from clara.words.contacts import words_of

# First names that are everyday words too count only with a capital, in mid-sentence or alone.
_WORDLIKE = (
    "will may bill mark pat sue rob art grant chase hope joy page rich max drew miles summer april june "
    "august park rose sky sunny ray guy don van penny key king long young white brown green price hall "
    "day lane bell west luz sol mar paz"
)
_ALSO_WORDS = frozenset(_WORDLIKE.split())


def named_in(text: str, names: Mapping[str, str], *, besides: frozenset[str] = frozenset()) -> list[str]:
    """The keys of the people named. A full name outranks a first or last name alone.

    `besides` holds words that must not count alone, such as the writer's own signature.
    """
    said = words_of(text)
    line = f" {' '.join(said)} "
    loose = {word for word in said if word not in _ALSO_WORDS or _stands_as_a_name(text, word)} - besides
    hits = {key: words for key, name in names.items() if set(words := words_of(name)) & set(said)}
    whole = {key: words for key, words in hits.items() if len(words) > 1 and f" {' '.join(words)} " in line}
    loose -= {word for words in whole.values() for word in words}
    return [key for key, words in hits.items() if key in whole or {words[0], words[-1]} & loose]


def _stands_as_a_name(text: str, word: str) -> bool:
    return len(words_of(text)) == 1 or bool(re.search(rf"[\w,] {word.capitalize()}\b", text))
