"""Fetch new mail over IMAP, leaving the mailbox exactly as it was."""

import imaplib
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

import imap_tools

from clara.channels.mail.limits import MAX_BYTES
from clara.channels.mail.settings import MailSettings
from clara.channels.mail.sign_in import AccessTokens, MailboxUnavailable, how_to_sign_in, tls_context

__all__ = ["Cursor", "Fetched", "Mailbox", "MailboxUnavailable"]

DOWNLOAD_ATTEMPTS = 5

_BROKEN = (OSError, UnicodeError, imaplib.IMAP4.error, imap_tools.ImapToolsError)


@dataclass(frozen=True)
class Cursor:
    uidvalidity: int
    last_uid: int
    since: datetime
    """Mail that arrived earlier has been dealt with. Used only when the server renumbers."""


@dataclass(frozen=True)
class Fetched:
    cursor: Cursor
    raw: bytes | None
    set_aside: str = ""


@dataclass(frozen=True, order=True)
class _Listed:
    uid: int
    size: int
    arrived: datetime


class Mailbox:
    """Keeps its connection between polls. Use it from one thread at a time."""

    def __init__(self, settings: MailSettings) -> None:
        self._settings = settings
        self._tokens = AccessTokens(settings)
        self._box: imap_tools.BaseMailBox | None = None
        self._refusals: Counter[tuple[int, int]] = Counter()

    def fetch_new(self, cursor: Cursor | None) -> Iterator[Fetched]:
        """Store each cursor after its mail: an interruption then repeats a mail and never skips one."""
        with self._explained():
            client, validity, is_empty = self._open()
            if cursor is None:
                yield Fetched(_start(validity, [] if is_empty else _list(client, "*")), None)
                return
            since = cursor.since if cursor.since.tzinfo else cursor.since.replace(tzinfo=UTC)
            if cursor.uidvalidity == validity:
                # "n:*" names the last mail even when that is older than n.
                listed = [] if is_empty else _list(client, f"{cursor.last_uid + 1}:*")
                for mail in (mail for mail in listed if mail.uid > cursor.last_uid):
                    since = _later(since, mail)
                    yield self._download(client, validity, mail, Cursor(validity, mail.uid, since))
                return
            # New numbers need not follow arrival, so the old cursor stands until the rescan is whole.
            listed = [] if is_empty else _list(client, "1:*")
            for mail in [mail for mail in listed if mail.arrived >= since]:
                since = _later(since, mail)
                yield self._download(client, validity, mail, cursor)
            yield Fetched(Cursor(validity, listed[-1].uid if listed else 0, since), None)

    def check(self) -> None:
        try:
            with self._explained():
                self._open()
        finally:
            self.close()

    def close(self) -> None:
        box, self._box = self._box, None
        if box is not None:
            with suppress(*_BROKEN):
                box.client.shutdown()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        settings = self._settings
        try:
            yield
        except MailboxUnavailable:
            self.close()
            raise
        except _BROKEN as error:
            self.close()
            raise MailboxUnavailable(
                f"Cannot use IMAP at {settings.imap_host}:{settings.imap_port} ({error}). Check "
                "CLARA_MAIL_IMAP_HOST, CLARA_MAIL_IMAP_PORT and CLARA_MAIL_IMAP_SECURITY."
            ) from error

    def _open(self) -> tuple[imaplib.IMAP4, int, bool]:
        if self._box is not None:
            # Servers drop a connection when it idles or its token expires.
            with suppress(MailboxUnavailable, *_BROKEN):
                return self._examine(self._box)
            self.close()
        self._box = self._connect()
        self._sign_in(self._box)
        return self._examine(self._box)

    def _connect(self) -> imap_tools.BaseMailBox:
        settings = self._settings
        if not settings.imap_host:
            raise MailboxUnavailable("Set CLARA_MAIL_PROVIDER or CLARA_MAIL_IMAP_HOST.")
        where = (settings.imap_host, settings.imap_port, settings.timeout)
        if settings.imap_security == "none":
            return imap_tools.MailBoxUnencrypted(*where)
        kind = imap_tools.MailBox if settings.imap_security == "tls" else imap_tools.MailBoxStartTls
        return kind(*where, ssl_context=tls_context(settings))

    def _sign_in(self, box: imap_tools.BaseMailBox) -> None:
        settings = self._settings
        try:
            if settings.oauth_client_id:
                # A refusal comes as a second challenge, which wants an empty answer.
                answers = iter([f"user={settings.user}\1auth=Bearer {self._tokens.get()}\1\1".encode()])
                box.client.authenticate("XOAUTH2", lambda _: next(answers, b""))
            else:
                box.login(settings.user, settings.password.get_secret_value(), initial_folder=None)
        except imaplib.IMAP4.abort:
            raise
        except (imaplib.IMAP4.error, imap_tools.MailboxLoginError) as error:
            self._tokens.forget()
            raise MailboxUnavailable(
                f"{settings.imap_host} refused the IMAP sign-in. {how_to_sign_in(settings)}"
            ) from error

    def _examine(self, box: imap_tools.BaseMailBox) -> tuple[imaplib.IMAP4, int, bool]:
        try:
            _, counts = box.folder.set(self._settings.folder, readonly=True)
        except imap_tools.MailboxFolderSelectError as error:
            raise MailboxUnavailable(
                f"Cannot open the folder {self._settings.folder!r}. Check CLARA_MAIL_FOLDER."
            ) from error
        _, validity = box.client.response("UIDVALIDITY")
        return box.client, int(validity[-1] or 0), int(counts[-1] or 0) == 0

    def _download(self, client: imaplib.IMAP4, validity: int, mail: _Listed, cursor: Cursor) -> Fetched:
        which = f"the mail that arrived {mail.arrived:%Y-%m-%d %H:%M} UTC"
        if mail.size > MAX_BYTES:
            return Fetched(cursor, None, f"{which} has {mail.size:,} bytes, over the limit of {MAX_BYTES:,}")
        # Dovecot hangs up on a mail that it cannot read, so a broken connection counts as a refusal.
        with suppress(*_BROKEN):
            status, lines = client.uid("FETCH", str(mail.uid), "(BODY.PEEK[])")
            raw = next((line[1] for line in lines if isinstance(line, tuple)), None)
            if status == "OK" and raw is not None:
                return Fetched(cursor, raw)
            client.noop()
            if not _list(client, str(mail.uid)):
                return Fetched(cursor, None)  # Someone has just deleted it.
        self._refusals[validity, mail.uid] += 1
        if self._refusals[validity, mail.uid] < DOWNLOAD_ATTEMPTS:
            raise MailboxUnavailable(f"The IMAP server would not hand over {which}. Clara will ask again.")
        return Fetched(cursor, None, f"the IMAP server would not hand over {which}")


def _start(validity: int, newest: list[_Listed]) -> Cursor:
    now = datetime.now(UTC).replace(microsecond=0)
    # Arrival times are in whole seconds, and the newest old mail may share this one.
    crowded = any(mail.arrived >= now for mail in newest)
    return Cursor(validity, newest[-1].uid if newest else 0, now + timedelta(seconds=crowded))


def _later(since: datetime, mail: _Listed) -> datetime:
    return max(since, min(mail.arrived, datetime.now(UTC).replace(microsecond=0)))


def _list(client: imaplib.IMAP4, uids: str) -> list[_Listed]:
    status, lines = client.uid("FETCH", uids, "(UID RFC822.SIZE INTERNALDATE)")
    if status != "OK":
        raise MailboxUnavailable("The IMAP server would not list the folder. Clara will ask again.")
    listed = []
    for line in (line.decode() for line in lines if isinstance(line, bytes)):
        uid = re.search(r"UID (\d+)", line)
        size = re.search(r"RFC822\.SIZE (\d+)", line)
        date = re.search(r'INTERNALDATE " ?(\d+)-(\w+)-([^"]+)"', line)
        # Anything else is the server mentioning that another program changed a flag.
        if uid and size and date:
            arrived = parsedate_to_datetime(" ".join(date.groups()))
            arrived = arrived.astimezone(UTC) if arrived.tzinfo else arrived.replace(tzinfo=UTC)
            listed.append(_Listed(int(uid[1]), int(size[1]), arrived))
    return sorted(listed)
