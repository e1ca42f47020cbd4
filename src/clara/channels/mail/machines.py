"""Tell mail that a program wrote from mail that a person wrote, by its headers and structure."""

import re
from email import message_from_bytes
from email.message import Message
from typing import Literal

from flufl.bounce import all_failures

from clara.channels.mail import mime

Kind = Literal["human", "auto_reply", "bounce", "receipt"]

_DAEMON = re.compile(
    r"(?:^|[\s<\"])(?:mail(?:er)?[-_. ]?daemon|mail delivery (?:sub)?system)\b", re.IGNORECASE
)
_ROBOT = re.compile(
    r"(?:^|[-_.+])(?:no[-_.]?reply|do[-_.]?not[-_.]?reply|mailer-daemon|post_?master|bounces?|notifications?"
    r"|newsletters?)(?:[-_.+][^@]*)?@"
)
# Servers write these subjects themselves. They count only at the start, so never after "Re:".
_BOUNCE_SUBJECT = re.compile(
    r"\W*(?:undeliver|returned mail|failure notice|non[- ]?delivery"
    r"|message (?:not|un)delivered|no se puede entregar"
    r"|(?:e?mail |message )?delivery (?:status|fail|has failed|delayed|report|notification|problem|error)"
    r"|mail (?:system error|failed|could not)|warning: (?:message|could not send)|non remis|unzustellbar)",
    re.IGNORECASE,
)
_AUTO_SUBJECT = re.compile(
    r"\W*(?:automatic reply|auto(?:mated|matic)?[- _]?(?:reply"
    r"|respon[sd]\w*)|out of (?:the )?office auto ?reply"
    r"|respuesta automática|resposta automática|réponse automatique|automatische antwort|risposta automatica"
    r"|automatisch antwoord|automatiskt? svar|autosvar"
    r"|abwesenheitsnotiz|автоматический ответ|自动回复|自動応答)"
    r" ?(?:[:：\]–-]|$)|(?-i:AUTO): .* is out of the office|out of (?:the )?office\W+re:",
    re.IGNORECASE,
)
_AWAY_SUBJECT = re.compile(r"out of (?:the )?office(?: reply)? ?:", re.IGNORECASE)
_RECEIPT_SUBJECT = re.compile(
    r"(?:read|not read|delivered|relayed|leído|gelesen|lu|read[- ]receipt|return receipt(?: \(\w+\))?) ?[:-]",
    re.IGNORECASE,
)
_FORWARD_SUBJECT = re.compile(r"(?:fwd?|rv|tr|wg) ?:", re.IGNORECASE)
_RECEIPT_PARTS = {
    "message/disposition-notification",
    "message/global-disposition-notification",
    "message/feedback-report",
    "text/vnd.google.email-reaction+json",
}
_STATUS_PARTS = {"message/delivery-status", "message/global-delivery-status"}
_AUTO_HEADERS = ("X-Autoreply", "X-Autorespond", "X-Autoresponder", "X-Autoreply-From", "X-Vacation")


def kind_of(message: Message, body: str) -> Kind:
    subject = mime.header(message, "Subject")
    types = {part.get_content_type() for part in mime.own_parts(message)}
    report = str(message.get_param("report-type", "")).lower()
    # Microsoft's bounces and receipts also say auto-replied, so those come first.
    if types & _RECEIPT_PARTS or report == "disposition-notification" or _answers_invitation(message):
        return "receipt"
    if report == "delivery-status" or (types & _STATUS_PARTS and not _FORWARD_SUBJECT.match(subject)):
        actions = {action for action, _ in _statuses(message)}
        return "receipt" if actions and actions <= {"delivered", "relayed", "expanded"} else "bounce"
    if _is_unstructured_bounce(message, subject, body):
        return "bounce"
    if re.match(r"\s*\[\w+\]\s.{1,80} reacted to your message:", body):
        return "receipt"
    if _RECEIPT_SUBJECT.match(subject) and (
        _no_return_path(message) or _auto_submitted(message) or re.match(r"\s*Your message\s+To:", body)
    ):
        return "receipt"
    if says_auto_reply(message) or _auto_submitted(message) or _no_return_path(message):
        return "auto_reply"
    return "human"


def says_auto_reply(message: Message) -> bool:
    """An answer that a mailbox gave by itself, as opposed to any other generated mail."""
    subject = mime.header(message, "Subject")
    return bool(
        _auto_submitted(message) == "auto-replied"
        or any(mime.header(message, name).lower() not in ("", "no") for name in _AUTO_HEADERS)
        or "auto_reply" in (mime.header(message, "Precedence") + mime.header(message, "X-Precedence")).lower()
        or mime.header(message, "X-Apple-Action").upper() == "VACATION"
        or _AUTO_SUBJECT.match(subject)
        or (
            _AWAY_SUBJECT.match(subject)
            and ("In-Reply-To" in message or "X-Auto-Response-Suppress" in message)
        )
        or ("X-MS-Exchange-Inbox-Rules-Loop" in message and not _passed_on(message))
    )


def is_list_mail(message: Message) -> bool:
    precedence = mime.header(message, "Precedence").lower()
    # A Google Group, the usual shared leasing address, adds list headers to every person's mail.
    if "X-Google-Group-Id" in message and precedence == "list":
        return False
    return precedence in ("bulk", "list", "junk") or "List-Id" in message or "List-Unsubscribe" in message


def is_robot(address: str) -> bool:
    return bool(_ROBOT.search(address))


def failed_addresses(message: Message, body: str) -> tuple[str, ...]:
    """Who the bounce gives up on for good."""
    if statuses := _statuses(message):
        found = [address for action, address in statuses if action.startswith("fail")]
    elif re.search(r"\b(?:delay|warning)", mime.header(message, "Subject").split(": ")[0], re.IGNORECASE):
        found = []
    else:
        found = [address for _, address in mime.addresses(message, "X-Failed-Recipients")]
        found = found or _guessed_failures(message, body)
    return tuple(dict.fromkeys(address for address in found if "@" in address))


def original_ids(message: Message, body: str) -> list[str]:
    """The ids of the mail that a bounce or a receipt is about."""
    found = []
    for part in mime.own_parts(message):
        enclosed = mime.children(part)
        if part.get_content_type() == "text/rfc822-headers":
            enclosed = [message_from_bytes(mime.content(part)[:100_000].decode("ascii", "ignore").encode())]
        for original in enclosed:
            for name in ("X-Microsoft-Original-Message-ID", "Original-Message-ID", "Message-ID"):
                found += mime.ids(original, name)
    return found + re.findall(r"(?im)^[ >]*Message-ID:\s*(<[^<>\s]+>)", body)


def _is_unstructured_bounce(message: Message, subject: str, body: str) -> bool:
    sender = mime.header(message, "From")
    if _DAEMON.search(sender) or "X-Failed-Recipients" in message:
        return not _AUTO_SUBJECT.match(subject)
    postmaster = bool(re.search(r"\bpost_?master\b", sender, re.IGNORECASE))
    automatic = _no_return_path(message) or bool(_auto_submitted(message))
    if _BOUNCE_SUBJECT.match(subject):
        return postmaster or automatic or is_robot(sender.lower().rpartition("<")[2]) or "@" not in sender
    if postmaster and automatic:
        return True
    server_said = re.search(r"\b5\d\d[ -]|\b5\.\d\.\d", body)
    suspect = (postmaster or automatic) and server_said and not says_auto_reply(message)
    return bool(suspect and _guessed_failures(message, body))


def _guessed_failures(message: Message, body: str) -> list[str]:
    """From a notice in a server's own layout. The returned mail below it names other people too."""
    notice = re.split(r"(?im)^(?:Received|Return-Path|Message-ID):", body[:20_000])[0].lower()
    try:
        temporary, permanent = all_failures(message)
    except Exception:  # Its detectors each assume one layout; the mail is still a bounce.
        return []
    if temporary or permanent:
        guesses = sorted(address.decode(errors="replace").lower() for address in permanent)
        return [address for address in guesses if address in notice]
    return re.findall(r"(?m)^[ \t<]*([\w.+-]+@[\w-]+(?:\.[\w-]+)+)", notice)


def _statuses(message: Message) -> list[tuple[str, str]]:
    """(action, address) for each recipient in a standard report (RFC 3464)."""
    parts = (part for part in mime.own_parts(message) if part.get_content_type() in _STATUS_PARTS)
    return [
        (action.split()[0], mime.header(block, name).rpartition(";")[2].strip(" <>").lower())
        for part in parts
        for block in mime.children(part)
        if (action := mime.header(block, "Action").lower())
        # The original is the address that Clara wrote to; the final one may be where it forwards.
        for name in ("Original-Recipient", "Final-Recipient")
    ]


def _answers_invitation(message: Message) -> bool:
    calendars = (part for part in mime.own_parts(message) if part.get_content_type() == "text/calendar")
    return any(str(part.get_param("method", "")).upper() == "REPLY" for part in calendars)


def _auto_submitted(message: Message) -> str:
    value = re.split(r"[\s;(]", mime.header(message, "Auto-Submitted").lower())[0]
    return (
        ""
        if value in ("no", "auto-forwarded") or (value == "auto-generated" and _passed_on(message))
        else value
    )


def _passed_on(message: Message) -> bool:
    """Exchange marks a person's mail as generated when a rule redirects or forwards it."""
    rule_owners = mime.addresses(message, "X-MS-Exchange-Inbox-Rules-Loop")
    if not rule_owners:
        return "X-MS-Exchange-ForwardingLoop" in message
    senders = [address for _, address in mime.addresses(message, "From")]
    return rule_owners[0][1] not in senders or bool(_FORWARD_SUBJECT.match(mime.header(message, "Subject")))


def _no_return_path(message: Message) -> bool:
    return mime.header(message, "Return-Path").lower().replace(" ", "") in ("<>", "<mailer-daemon>")
