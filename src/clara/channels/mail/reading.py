"""Turn one received email into what Clara needs from it."""

import hashlib
from dataclasses import dataclass
from email.errors import MessageError
from email.message import Message
from pathlib import Path

from clara.channels.mail import limits, machines, mime
from clara.channels.mail.authentication import is_authenticated
from clara.channels.mail.leads import Lead, find_lead
from clara.channels.mail.limits import SetAside
from clara.channels.mail.machines import Kind
from clara.channels.mail.quoting import separate

__all__ = ["Lead", "Mail", "SetAside", "read_file", "read_mail"]


@dataclass(frozen=True)
class Mail:
    kind: Kind
    text: str
    """The new words only."""
    subject: str = ""
    sender: str = ""
    sender_name: str = ""
    reply_to: str = ""
    recipients: tuple[str, ...] = ()
    message_id: str = ""
    """Like every id here, with its angle brackets."""
    replies_to: tuple[str, ...] = ()
    """Ids of the mail that this may answer, likeliest first."""
    references: tuple[str, ...] = ()
    authenticated: bool = False
    bulk: bool = False
    """List or machine mail, never to be answered. A lead is not bulk: its prospect is answered."""
    failed: tuple[str, ...] = ()
    """Addresses that bounced for good; a mere delay has none."""
    attachments: tuple[str, ...] = ()
    lead: Lead | None = None
    quoted: str = ""
    """The message being answered. Only `without_own_words` reads it, for answers typed into it."""


def read_mail(raw: bytes, authserv_id: str = "") -> Mail:
    try:
        return _read(mime.parse(raw), authserv_id)
    except (MessageError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise SetAside(f"the mail is malformed ({type(error).__name__})") from error


def read_file(path: Path | str) -> Mail:
    """A saved mail, or a bare body in a .txt or .html file."""
    path = Path(path)
    try:
        with path.open("rb") as file:
            raw = file.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise SetAside(f"cannot read {path}: {error.strerror}") from error
    suffix = path.suffix.lower()
    if suffix not in (".txt", ".html", ".htm"):
        return read_mail(raw)
    words = separate(mime.to_text(raw, None, is_html=suffix != ".txt"))
    return Mail("human", words.new, quoted=words.quoted)


def _read(message: Message, authserv_id: str) -> Mail:
    body = mime.body(message)
    words = separate(body)
    kind = machines.kind_of(message, body)
    senders = mime.addresses(message, "From")
    sender_name, sender = senders[0] if senders else ("", "")
    reply_to = next(iter(mime.addresses(message, "Reply-To")), ("", ""))
    references = mime.ids(message, "References")
    parents = mime.ids(message, "In-Reply-To") + references[::-1]
    listed = machines.is_list_mail(message)
    own_mail = any(address == sender for _, address in mime.addresses(message, "X-Loop"))

    lead = None
    subject = mime.header(message, "Subject")
    answers = bool(parents) or subject.lower().startswith("re:")
    generated = kind == "auto_reply" and not machines.says_auto_reply(message) and not answers
    if (kind == "human" or generated) and not own_mail:
        # A form's own From and Subject lines look like history, so a site's first mail is read whole.
        whole = not answers and (generated or machines.is_robot(sender) or reply_to[1] not in ("", sender))
        text = body[: limits.MAX_NEW_CHARACTERS] if whole else words.new
        lead = find_lead(text, sender, reply_to, listed=listed, generated=generated)
    if kind in ("bounce", "receipt"):
        parents += machines.original_ids(message, body)
    parents += mime.ids(message, "X-Microsoft-Original-Message-ID")

    unanswerable = kind != "human" or listed or own_mail or not sender or machines.is_robot(sender)
    recipients = mime.addresses(message, "To", "Cc", "Delivered-To")
    return Mail(
        kind="human" if lead else kind,
        text=words.new,
        subject=subject,
        sender=sender,
        sender_name=sender_name,
        reply_to=reply_to[1],
        recipients=tuple(dict.fromkeys(address for _, address in recipients)),
        message_id=next(iter(mime.ids(message, "Message-ID")), "") or _stable_id(message, body),
        replies_to=tuple(dict.fromkeys(parents)),
        references=tuple(references),
        authenticated=len(senders) == 1 and is_authenticated(message, sender, authserv_id),
        bulk=unanswerable and lead is None,
        failed=machines.failed_addresses(message, body) if kind == "bounce" else (),
        attachments=mime.attachments(message),
        lead=lead,
        quoted=words.quoted,
    )


def _stable_id(message: Message, body: str) -> str:
    """From what the sender wrote, so that a second delivery, with other trace headers, matches."""
    written = [mime.header(message, name) for name in ("From", "To", "Date", "Subject")]
    digest = hashlib.sha256("\n".join([*written, *mime.attachments(message), body.strip()]).encode())
    return f"<{digest.hexdigest()[:40]}@no-message-id.invalid>"
