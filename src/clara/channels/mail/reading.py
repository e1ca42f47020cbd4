"""Turn one received email into what Clara needs from it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


class SetAside(Exception):
    """The mail is not read; the message says why."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True)
class Lead:
    name: str
    email: str
    phone: str
    text: str


@dataclass(frozen=True)
class Mail:
    kind: Literal["human", "auto_reply", "bounce", "receipt"]
    text: str
    subject: str = ""
    sender: str = ""
    sender_name: str = ""
    reply_to: str = ""
    recipients: tuple[str, ...] = ()
    message_id: str = ""
    """Like every id here, with its angle brackets."""
    replies_to: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    authenticated: bool = False
    bulk: bool = False
    failed: tuple[str, ...] = ()
    attachments: tuple[str, ...] = ()
    lead: Lead | None = None


def read_mail(raw: bytes, authserv_id: str = "") -> Mail:
    raise NotImplementedError


def read_file(path: Path) -> Mail:
    raise NotImplementedError
