"""A mail provider on loopback: real Dovecot for IMAP, aiosmtpd for SMTP, and an OAuth2 token endpoint."""

import asyncio
import base64
import grp
import imaplib
import logging
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import tempfile
import uuid
from collections import deque
from contextlib import ExitStack
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid, parseaddr
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from starlette.responses import JSONResponse

from clara.channels.mail.settings import MailSettings
from tests.standins.http import free_port, serve_handler, wait_until

ADDRESS = "clara@maple.example"
PASSWORD = "stand-in-password"
AUTHSERV_ID = "mx.maple.example"
ACCEPT_THEN_DROP = "accept, then drop the connection"
HANG = "say nothing until the client gives up"

_WIRE = policy.SMTP.clone(max_line_length=998)


def compose(sender, text, *, to=ADDRESS, subject="", answering=None, authenticated=True, headers=None):
    """A mail as it reaches the mailbox. With `answering`, a reply that quotes it as Gmail does."""
    domain = parseaddr(sender)[1].rpartition("@")[2]
    verdict = "pass" if authenticated else "fail"
    mail = EmailMessage(_WIRE)
    mail["Authentication-Results"] = (
        f"{AUTHSERV_ID}; dkim={verdict} header.d={domain}; dmarc={verdict} (p=NONE) header.from={domain}"
    )
    mail["From"], mail["To"] = sender, to
    mail["Date"] = format_datetime(datetime.now(UTC))
    mail["Message-ID"] = make_msgid(domain=domain)
    if answering is not None:
        subject = subject or "Re: " + answering["Subject"].removeprefix("Re: ")
        mail["In-Reply-To"] = answering["Message-ID"]
        mail["References"] = f"{answering.get('References', '')} {answering['Message-ID']}".strip()
        quote = "\n".join(f"> {line}" for line in text_of(answering).splitlines())
        text += f"\n\nOn {datetime.now(UTC):%a, %b %d, %Y at %I:%M %p} {answering['From']} wrote:\n\n{quote}"
    mail["Subject"] = subject
    for name, value in (headers or {}).items():
        del mail[name]
        if value is not None:
            mail[name] = value
    mail.set_content(text)
    return mail


def bounce_of(original, action="failed"):
    """The report that a server returns for a mail that it could not deliver (RFC 3464)."""
    status = "5.1.1" if action == "failed" else "4.4.1"
    return (
        f"Return-Path: <>\nFrom: MAILER-DAEMON@{AUTHSERV_ID}\nTo: {original['From']}\n"
        f"Subject: Delivery Status Notification\nMessage-ID: {make_msgid(domain=AUTHSERV_ID)}\n"
        'Content-Type: multipart/report; report-type=delivery-status; boundary="report"\n\n'
        "--report\n\nYour message has not been delivered.\n"
        f"--report\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; {AUTHSERV_ID}\n\n"
        f"Final-Recipient: rfc822; {original['To']}\nAction: {action}\nStatus: {status}\n\n"
        f"--report\nContent-Type: text/rfc822-headers\n\nMessage-ID: {original['Message-ID']}\n\n--report--\n"
    ).encode()


def text_of(mail):
    return mail.get_body(("plain",)).get_content().replace("\r\n", "\n").strip()


class TokenStandIn:
    """An OAuth2 token endpoint that rotates refresh tokens, as Microsoft's does."""

    def __init__(self, address=ADDRESS):
        self.address = address
        self.refresh_tokens = ["refresh-0"]
        self.valid = set()
        self.grants = []
        self.expires_in = 3600

    def __enter__(self):
        self._stack = ExitStack()
        self.url = self._stack.enter_context(serve_handler(self._handle))
        return self

    def __exit__(self, *_):
        self._stack.close()

    async def _handle(self, request):
        if request.url.path == "/tokeninfo":
            known = request.query_params.get("access_token") in self.valid
            return JSONResponse({"email": self.address}) if known else JSONResponse({"error": "invalid"}, 401)
        form = dict(await request.form())
        if (form.get("client_id"), form.get("client_secret")) != ("client", "secret"):
            return JSONResponse({"error": "invalid_client"}, 401)
        grant = {"access_token": uuid.uuid4().hex, "token_type": "Bearer", "expires_in": self.expires_in}
        if form.get("grant_type") == "refresh_token" and form.get("refresh_token") in self.refresh_tokens:
            self.refresh_tokens.append(f"refresh-{len(self.refresh_tokens)}")
            grant["refresh_token"] = self.refresh_tokens[-1]
        elif form.get("grant_type") != "client_credentials" or not form.get("scope", "").endswith(
            "/.default"
        ):
            return JSONResponse({"error": "invalid_grant"}, 400)
        self.grants.append(form)
        self.valid.add(grant["access_token"])
        return JSONResponse(grant)


class SmtpStandIn:
    """Records mail in `sent`. A fault is an SMTP answer to the message's text, HANG or ACCEPT_THEN_DROP."""

    def __init__(self, address=ADDRESS, tokens=None, tls=None):
        self.address = address
        self.port = free_port()
        self.sent = []
        self.raw = []
        self.envelopes = []
        self.faults = deque()
        self.refused = {}
        """Recipients to turn away, each with the server's answer."""
        self._tokens = tokens
        self._tls = tls

    def __enter__(self):
        logging.getLogger("mail.log").setLevel(logging.ERROR)
        self._controller = Controller(
            self,
            hostname="127.0.0.1",
            port=self.port,
            server_hostname=AUTHSERV_ID,
            ready_timeout=20,
            authenticator=self._check_password,
            auth_require_tls=bool(self._tls),
            tls_context=self._tls,
        )
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    def _check_password(self, server, session, envelope, mechanism, given):
        return AuthResult(success=given == (self.address.encode(), PASSWORD.encode()), handled=False)

    async def auth_XOAUTH2(self, server, arguments):
        answer = base64.b64decode(arguments[1]).decode()
        valid = self._tokens.valid if self._tokens else ()
        if any(answer == f"user={self.address}\1auth=Bearer {token}\1\1" for token in valid):
            return AuthResult(success=True)
        await server.challenge_auth('{"status":"401"}')
        return AuthResult(success=False, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if not session.authenticated:
            return "530 5.7.0 Authentication required"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return self.refused[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        fault = self.faults.popleft() if self.faults else None
        if fault == HANG:
            await asyncio.Event().wait()  # Cancelled when the connection closes.
        if fault not in (None, ACCEPT_THEN_DROP):
            return fault
        self.raw.append(envelope.content)
        self.envelopes.append(envelope.rcpt_tos)
        self.sent.append(message_from_bytes(envelope.content, policy=_WIRE))
        if fault:
            server.transport.abort()
            await asyncio.sleep(0)
        return "250 OK"


class Dovecot:
    """Dovecot 2.3 with one mailbox, in a folder of its own."""

    def __init__(self, address=ADDRESS, tokens=None, certificate=None):
        self.address = address
        self.port = free_port()
        self.tls_port = free_port() if certificate else 0
        self._tokens = tokens
        self._certificate = certificate

    def __enter__(self):
        self._program = _find_dovecot()
        # Not pytest's folder: socket paths must be short, and Dovecot's own users must get in.
        self._home = Path(tempfile.mkdtemp(prefix="dovecot-"))
        self._home.chmod(0o755)
        self._configure()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._home, ignore_errors=True)

    def start(self):
        with (self._home / "log").open("a") as log:
            command = [self._program, "-F", "-c", self._home / "dovecot.conf"]
            self._process = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)
        wait_until(self._is_listening, "Dovecot to listen")

    def stop(self):
        """Abruptly, with every open connection."""
        if self._process.poll() is None:
            os.killpg(self._process.pid, 9)
            self._process.wait()
            (self._home / "run/master.pid").unlink(missing_ok=True)
            wait_until(lambda: not self._accepts(), "Dovecot to stop")

    def renumber(self):
        """Lose the index, as a restore from backup does: UIDVALIDITY changes."""
        self.stop()
        for pattern in ("dovecot-uidlist", "dovecot.index*", "dovecot.list.index*"):
            for path in (self._home / "mail").rglob(pattern):
                path.unlink()
        self.start()

    def damage(self, text):
        """Make the stored mail that holds `text` unreadable to the server."""
        for path in (self._home / "mail").rglob("*,S=*"):
            if text.encode() in path.read_bytes():
                path.chmod(0)

    def client(self):
        client = imaplib.IMAP4("127.0.0.1", self.port, timeout=20)
        client.login(self.address, PASSWORD)
        return client

    def deliver(self, mail, arrived=None):
        raw = mail if isinstance(mail, bytes) else mail.as_bytes()
        with self.client() as client:
            status, answer = client.append("INBOX", None, arrived, raw)
        assert status == "OK", answer

    def _is_listening(self):
        if self._process.poll() is not None:
            raise RuntimeError(f"Dovecot stopped:\n{(self._home / 'log').read_text()}")
        return self._accepts()

    def _accepts(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _configure(self):
        home = self._home
        # Dovecot will not read mail as root.
        user = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
        (home / "mail").mkdir()
        os.chown(home / "mail", user.pw_uid, user.pw_gid)
        (home / "users").write_text(f"{self.address}:{{PLAIN}}{PASSWORD}\n")
        tls, oauth = "ssl = no", ""
        if self._certificate:
            tls = f"ssl = yes\nssl_cert = <{self._certificate}\nssl_key = <{self._certificate}"
        if self._tokens:
            (home / "oauth2").write_text(f"tokeninfo_url = {self._tokens.url}/tokeninfo?access_token=\n")
            oauth = f"passdb {{\ndriver = oauth2\nmechanisms = xoauth2\nargs = {home}/oauth2\n}}"
        (home / "dovecot.conf").write_text(f"""
            base_dir = {home}/run
            state_dir = {home}/state
            log_path = /dev/stderr
            protocols = imap
            listen = 127.0.0.1
            {tls}
            disable_plaintext_auth = no
            auth_mechanisms = plain {"xoauth2" if oauth else ""}
            auth_failure_delay = 0
            default_login_user = {user.pw_name}
            default_internal_user = {user.pw_name}
            default_internal_group = {grp.getgrgid(user.pw_gid).gr_name}
            first_valid_uid = 1
            mail_location = maildir:{home}/mail/Maildir
            mail_fsync = never
            {oauth}
            passdb {{
                driver = passwd-file
                mechanisms = plain
                args = {home}/users
            }}
            userdb {{
                driver = static
                args = uid={user.pw_uid} gid={user.pw_gid} home={home}/mail
            }}
            service anvil {{
                chroot =
                unix_listener anvil-auth-penalty {{
                    mode = 0
                }}
            }}
            service imap-login {{
                chroot =
                inet_listener imap {{
                    port = {self.port}
                }}
                inet_listener imaps {{
                    port = {self.tls_port}
                }}
            }}
        """)
        for name in ("users", "oauth2", "dovecot.conf"):
            if (home / name).exists():
                (home / name).chmod(0o644)


class MailStandIn:
    """`with MailStandIn() as mail:`, then hand `mail.settings()` or `mail.environment()` to Clara."""

    def __init__(self, address=ADDRESS, *, oauth=False, tls=False):
        self.address = address
        self._oauth = oauth
        self._tls = tls

    def __enter__(self):
        with ExitStack() as stack:
            self.tokens = stack.enter_context(TokenStandIn(self.address)) if self._oauth else None
            self.certificate = context = None
            if self._tls:
                self.certificate = _self_signed(Path(stack.enter_context(tempfile.TemporaryDirectory())))
                context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
                context.load_cert_chain(self.certificate)
            self.imap = stack.enter_context(Dovecot(self.address, self.tokens, self.certificate))
            self.smtp = stack.enter_context(SmtpStandIn(self.address, self.tokens, context))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def settings(self, **changes):
        return MailSettings(**self._values() | changes)

    def environment(self, **changes):
        return {
            f"CLARA_MAIL_{name.upper()}": str(value) for name, value in (self._values() | changes).items()
        }

    def sent_to(self, address):
        return [mail for mail in self.smtp.sent if parseaddr(mail["To"])[1] == address]

    def write(self, sender, text, **details):
        """Someone emails Clara; `details` are those of `compose`."""
        mail = compose(sender, text, **{"to": self.address, **details})
        self.imap.deliver(mail)
        return mail

    def reply(self, original, text, sender=None, **details):
        """Whoever got `original` from Clara answers it."""
        return self.write(
            sender or original["To"], text, **{"to": original["From"], "answering": original, **details}
        )

    def out_of_office(self, original, text):
        """Exchange's kind, with no reply headers."""
        headers = {"X-MS-Exchange-Inbox-Rules-Loop": original["To"], "X-Auto-Response-Suppress": "All"}
        return self.write(
            original["To"], text, subject=f"Automatic reply: {original['Subject']}", headers=headers
        )

    def bounce(self, original, action="failed"):
        self.imap.deliver(bounce_of(original, action))

    def _values(self):
        values = {
            "address": self.address,
            "imap_host": "127.0.0.1",
            "imap_port": self.imap.tls_port or self.imap.port,
            "imap_security": "tls" if self._tls else "none",
            "smtp_host": "127.0.0.1",
            "smtp_port": self.smtp.port,
            "smtp_security": "starttls" if self._tls else "none",
            "ca_file": str(self.certificate or ""),
            "authserv_id": AUTHSERV_ID,
            "poll_seconds": 0.2,
        }
        if not self.tokens:
            return values | {"password": PASSWORD}
        return values | {
            "oauth_client_id": "client",
            "oauth_client_secret": "secret",
            "oauth_refresh_token": "refresh-0",
            "oauth_token_url": f"{self.tokens.url}/token",
        }


def _self_signed(folder):
    """One file that holds a key and its certificate for 127.0.0.1."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    names = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(
        [*request.split(), *names, "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    certificate.write_text(certificate.read_text() + key.read_text())
    return certificate


def _find_dovecot():
    path = f"{os.environ.get('PATH', '')}:/usr/sbin"
    if not shutil.which("dovecot", path=path) and os.getuid() == 0 and shutil.which("apt-get"):
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        for command in ("apt-get update", "apt-get install -y --no-install-recommends dovecot-imapd"):
            subprocess.run(command.split(), env=quiet, capture_output=True, timeout=300, check=False)
    program = shutil.which("dovecot", path=path)
    if program and subprocess.check_output([program, "--version"], text=True).startswith("2.3"):
        return program
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    return stop("Dovecot 2.3 is needed: apt-get install dovecot-imapd (Debian 12 or Ubuntu 24.04)")
