"""Running the installation: alerts, bookmarks, model use and sign-ins."""

from datetime import date, datetime
from typing import Any, Literal

from sqlalchemy import BigInteger, Text
from sqlalchemy.orm import Mapped, mapped_column

from clara.store.columns import CompanyRow, Row


class Alert(Row):
    """Clara failed closed, and the operator should know. It never quotes a message."""

    __tablename__ = "alerts"

    id: Mapped[str] = mapped_column(primary_key=True)
    company_id: Mapped[str | None]
    at: Mapped[datetime]
    text: Mapped[str]
    matter_id: Mapped[str | None]
    reported: Mapped[bool] = mapped_column(default=False, index=True)


class Bookmark(Row):
    """How far a mailbox or a sync has been read."""

    __tablename__ = "bookmarks"

    id: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[dict[str, Any]]


class ModelUse(Row):
    __tablename__ = "model_use"

    day: Mapped[date] = mapped_column(primary_key=True)
    calls: Mapped[int] = mapped_column(default=0)
    tokens: Mapped[int] = mapped_column(BigInteger, default=0)


class SignIn(CompanyRow):
    """An emailed link, or the browser session that it became. Its id is a hash of the secret."""

    __tablename__ = "sign_ins"

    member_id: Mapped[str] = mapped_column(index=True)
    kind: Mapped[Literal["link", "session"]] = mapped_column(Text)
    created_at: Mapped[datetime]
    expires_at: Mapped[datetime]
