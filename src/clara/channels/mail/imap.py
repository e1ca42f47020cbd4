"""Fetch new mail over IMAP."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from clara.channels.mail.settings import MailSettings
from clara.channels.mail.sign_in import MailboxUnavailable

__all__ = ["Cursor", "Fetched", "Mailbox", "MailboxUnavailable"]


@dataclass(frozen=True)
class Cursor:
    uidvalidity: int
    last_uid: int
    since: datetime


@dataclass(frozen=True)
class Fetched:
    cursor: Cursor
    raw: bytes | None
    set_aside: str = ""


class Mailbox:
    def __init__(self, settings: MailSettings) -> None:
        self._settings = settings

    def fetch_new(self, cursor: Cursor | None) -> Iterator[Fetched]:
        raise NotImplementedError

    def check(self) -> None:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError
