"""Recognise Clara's own words in a reply, however they were quoted."""

from collections.abc import Sequence


def without_own_words(text: str, sent: Sequence[str]) -> str:
    raise NotImplementedError
