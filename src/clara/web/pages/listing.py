"""Paging through rows, and searching them for what a person typed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from sqlalchemy import ColumnElement, Select, SQLColumnExpression, and_, or_
from sqlalchemy.orm import Session
from sqlalchemy.sql import operators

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


def holds(db: Session, search: str, *texts: SQLColumnExpression[Any]) -> ColumnElement[bool]:
    """Each word of a search that is not empty is in one of the texts, in any case."""
    # SQLite's LIKE already ignores case, at half the cost of lowering every row.
    like = operators.like_op if db.get_bind().dialect.name == "sqlite" else operators.ilike_op
    return and_(
        *(
            or_(*(like(text, pattern, escape="/") for text in texts for pattern in _patterns(word)))
            for word in search.split()
        )
    )


def _patterns(word: str) -> Iterable[str]:
    """One for each usual casing that differs outside ASCII, the only letters whose case SQLite folds."""
    word = re.sub(r"[/%_]", r"/\g<0>", word)
    forms = (word, word.lower(), word.capitalize(), word.upper())
    return {form.encode().lower(): f"%{form}%" for form in forms}.values()
