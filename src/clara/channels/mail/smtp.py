"""Send an email over SMTP, and say which kind of failure stopped it."""

import hashlib
import re
import smtplib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email import policy
from email.errors import MessageError
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime

from clara.channels.mail.settings import MailSettings
from clara.channels.mail.sign_in import AccessTokens, MailboxUnavailable, how_to_sign_in, tls_context
from clara.channels.sender import OutcomeUnknown, Outgoing, Refused, TryLater

MAX_REFERENCES = 20

_ID = re.compile(r"<?([!-;=?-~]{1,900})>?")


class _Policy(policy.EmailPolicy):
    """Python encodes an id too long for a line, as Outlook's are, and that breaks the thread."""

    def fold_binary(self, name: str, value: str) -> bytes:
        if name in ("Message-ID", "In-Reply-To", "References"):
            return (name + ": " + "\r\n ".join(value.split()) + "\r\n").encode("ascii")
        return super().fold_binary(name, value)


class SmtpSender:
    def __init__(self, settings: MailSettings) -> None:
        self._settings = settings
        self._tokens = AccessTokens(settings)

    def send(self, message: Outgoing) -> str:
        """Returns the Message-ID, which is the same on every attempt."""
        to = _address(message.to)
        if to is None:
            raise Refused(f"{message.to!r} is not an email address")
        sender = _address(message.sender or self._settings.address, message.sender_name)
        if sender is None:
            raise Refused("Clara's own address is not valid; check CLARA_MAIL_ADDRESS", bad_address=False)
        digest = hashlib.sha256(message.key.encode()).hexdigest()[:32]
        message_id = (_ids(message.message_id) or [f"<{digest}@{sender.domain}>"])[0]
        content = _compose(message, sender, to, message_id)
        try:
            with self._connect() as smtp:
                _hand_over(smtp, sender.addr_spec, to.addr_spec, content)
        except MailboxUnavailable as error:
            raise TryLater(str(error)) from error
        return message_id

    def reconcile(self, message: Outgoing) -> str | None:
        """SMTP cannot be asked. The resend has the same Message-ID, by which a copy can be dropped."""
        return None

    def check(self) -> None:
        """Signs in and offers Clara's address as a sender; sends nothing."""
        if not self._settings.configured or _address(self._settings.address) is None:
            raise MailboxUnavailable(
                "Set CLARA_MAIL_ADDRESS, and CLARA_MAIL_PROVIDER or both CLARA_MAIL_IMAP_HOST "
                "and CLARA_MAIL_SMTP_HOST."
            )
        with self._connect() as smtp:
            code, reply = smtp.mail(self._settings.address)
        if code != 250:
            raise MailboxUnavailable(
                f"The SMTP server will not send as {self._settings.address} ({_said(code, reply)}). "
                + how_to_sign_in(self._settings)
            )

    @contextmanager
    def _connect(self) -> Iterator[smtplib.SMTP]:
        settings = self._settings
        host, port, timeout = settings.smtp_host, settings.smtp_port, settings.timeout
        name = settings.address.rpartition("@")[2] or None
        try:
            with closing(
                smtplib.SMTP_SSL(host, port, name, timeout=timeout, context=tls_context(settings))
                if settings.smtp_security == "tls"
                else smtplib.SMTP(host, port, name, timeout=timeout)
            ) as smtp:
                if settings.smtp_security == "starttls":
                    smtp.starttls(context=tls_context(settings))
                smtp.ehlo_or_helo_if_needed()
                self._sign_in(smtp)
                yield smtp
                with suppress(OSError):
                    smtp.quit()
        except smtplib.SMTPAuthenticationError as error:
            self._tokens.forget()
            raise MailboxUnavailable(
                f"{host} refused the SMTP sign-in ({_said(error.smtp_code, error.smtp_error)}). "
                + how_to_sign_in(settings)
            ) from error
        except (OSError, UnicodeError) as error:
            raise MailboxUnavailable(
                f"Cannot use SMTP at {host}:{port} ({error}). Check CLARA_MAIL_SMTP_HOST, "
                "CLARA_MAIL_SMTP_PORT and CLARA_MAIL_SMTP_SECURITY."
            ) from error

    def _sign_in(self, smtp: smtplib.SMTP) -> None:
        settings = self._settings
        if settings.oauth_client_id:
            answer = f"user={settings.user}\1auth=Bearer {self._tokens.get()}\1\1"
            # A refusal comes as a challenge, which wants an empty answer.
            smtp.auth("XOAUTH2", lambda challenge=None: answer if challenge is None else "")
        elif password := settings.password.get_secret_value():
            smtp.login(settings.user, password)


def _hand_over(smtp: smtplib.SMTP, sender: str, to: str, content: bytes) -> None:
    code, reply = smtp.mail(sender)
    if code != 250:
        raise TryLater(f"the SMTP server will not send as {sender}: {_said(code, reply)}")
    code, reply = smtp.rcpt(to)
    if code not in (250, 251):
        # 5.7.x is the server's policy, such as refusing to relay, and says nothing of the address.
        raise _failure(code, reply, bad_address=code in (550, 551, 553) and not reply.startswith(b"5.7."))
    try:
        code, reply = smtp.data(content)
    except smtplib.SMTPDataError as error:
        raise _failure(error.smtp_code, error.smtp_error) from error
    except OSError as error:
        raise OutcomeUnknown(f"the SMTP server did not confirm the message ({error})") from error
    if code != 250:
        raise _failure(code, reply)


def _failure(code: int, reply: bytes | str, bad_address: bool = False) -> Exception:
    why = f"the SMTP server answered {_said(code, reply)}"
    return Refused(why, bad_address=bad_address) if code >= 500 else TryLater(why)


def _said(code: int, reply: bytes | str) -> str:
    return _one_line(f"{code} {reply.decode(errors='replace') if isinstance(reply, bytes) else reply}")


def _compose(message: Outgoing, sender: Address, to: Address, message_id: str) -> bytes:
    mail = EmailMessage(_Policy(linesep="\r\n", cte_type="7bit"))
    mail["From"] = sender
    mail["To"] = to
    mail["Subject"] = _one_line(message.subject)
    mail["Date"] = format_datetime(message.first_tried_at)
    mail.set_raw("Message-ID", message_id)
    parent = _ids(message.in_reply_to)
    if parent:
        mail.set_raw("In-Reply-To", parent[0])
    if thread := [known for known in _ids(*message.references) if known not in parent] + parent:
        mail.set_raw("References", " ".join(thread[:1] + thread[1:][1 - MAX_REFERENCES :]))
    # Auto-Submitted or Precedence would silence the out-of-office replies that Clara acts on.
    # X-Loop marks her own mail should it come back, and only receipts are declined.
    mail["X-Loop"] = sender.addr_spec
    mail["X-Auto-Response-Suppress"] = "RN, NRN"
    mail.set_content(message.text)
    if message.calendar:
        method = re.search(r"^METHOD:([A-Z]+)", message.calendar, re.MULTILINE)
        params = {"method": method[1] if method else "PUBLISH"}
        mail.add_attachment(message.calendar, subtype="calendar", filename="invite.ics", params=params)
    return mail.as_bytes()


def _address(address: str, name: str = "") -> Address | None:
    local, _, domain = address.strip().rpartition("@")
    try:
        spec = f"{local}@{domain.encode('idna').decode()}"
        if not re.fullmatch(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+", spec, re.ASCII) or "=?" in spec:
            return None
        return Address(_one_line(name), addr_spec=spec)
    except (ValueError, MessageError):
        return None


def _ids(*ids: str) -> list[str]:
    return [f"<{found[1]}>" for one in ids if (found := _ID.fullmatch(one.strip()))]


def _one_line(text: str) -> str:
    """Python decodes `=?…?=` in a header that it is given, and a line break could hide in one."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split()).replace("=?", "= ?")
