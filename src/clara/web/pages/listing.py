"""Paging through rows, and searching them for what a person typed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from sqlalchemy import ColumnElement, Select, SQLColumnExpression, and_, or_
from sqlalchemy.orm import Session

T = TypeVar("T")
PAGE_SIZE = 25
MOST_WORDS = 6
LONGEST_SEARCH = 200


@dataclass(frozen=True)
class Page(Generic[T]):
    rows: Sequence[T]
    previous: str
    next: str
    """The neighbouring pages' addresses, or empty."""
    number: int


def page_of(db: Session, query: Select[Any], number: int, **kept: str) -> Page[Any]:
    """`kept` is the rest of the page's address. There is no total, which would cost a second search."""
    rows = db.scalars(query.offset((number - 1) * PAGE_SIZE).limit(PAGE_SIZE + 1)).all()

    def address(page: int) -> str:
        return "?" + urlencode({**{name: value for name, value in kept.items() if value}, "page": page})

    previous = address(number - 1) if number > 1 else ""
    return Page(rows[:PAGE_SIZE], previous, address(number + 1) if rows[PAGE_SIZE:] else "", number)


def tidied(search: str) -> str:
    return " ".join(search[:LONGEST_SEARCH].split()[:MOST_WORDS])


def holds(text: SQLColumnExpression[str], search: str) -> ColumnElement[bool]:
    """The text holds each word of a search that is not empty, in any case."""
    return and_(
        *(or_(*(text.icontains(form, autoescape=True) for form in _forms(word))) for word in search.split())
    )


def _forms(word: str) -> set[str]:
    # SQLite folds the case of ASCII letters only.
    return {word} if word.isascii() else {word, word.lower(), word.capitalize(), word.upper()}
