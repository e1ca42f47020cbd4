"""Writing to Clara as a person would, through the same readers as Twilio's webhook and the live mailbox."""

import uuid
from email.message import EmailMessage

from clara.app import LOCAL_ADDRESS
from clara.channels.mail.reading import read_mail
from clara.channels.twilio.webhooks import read_text
from clara.desk import Desk
from clara.engine.mail_in import receive_mail
from clara.engine.texts_in import receive_text
from clara.staff_door import reply_subject
from clara.store.offices import hours_of
from clara.store.tables import Company, Outbound

CLARAS_NUMBER = "+13035550000"
_RECEIVER = "stage.example"


def write_text(desk: Desk, company: Company, number: str, words: str) -> None:
    form = {"MessageSid": uuid.uuid4().hex, "From": number, "Body": words}
    receive_text(desk, read_text({**form, "To": company.sms_number or CLARAS_NUMBER}))


def write_email(
    desk: Desk,
    company: Company,
    address: str,
    words: str,
    parent: Outbound | None,
    *,
    auto_reply: bool = False,
) -> None:
    """An authenticated email as a mail client writes it, quoting the `parent` that it answers."""
    mail, domain = EmailMessage(), address.rpartition("@")[2]
    mail["Authentication-Results"] = (
        f"{_RECEIVER}; dkim=pass header.d={domain}; dmarc=pass header.from={domain}"
    )
    mail["From"], mail["To"] = address, company.email or LOCAL_ADDRESS
    mail["Message-ID"] = f"<{uuid.uuid4().hex}@{domain}>"
    mail["Subject"] = reply_subject(parent.subject) if parent else ""
    if auto_reply:
        mail["Auto-Submitted"] = "auto-replied"
    if parent:
        with desk.store.read() as db:
            now = hours_of(db, company.id).local(desk.clock.now())
        mail["In-Reply-To"] = mail["References"] = parent.message_id
        quoted = "\n".join(f"> {line}" for line in parent.text.splitlines())
        words += f"\n\nOn {now:%a, %b %d, %Y at %I:%M %p} Clara <{LOCAL_ADDRESS}> wrote:\n{quoted}\n"
    mail.set_content(words)
    receive_mail(desk, read_mail(mail.as_bytes(), _RECEIVER), LOCAL_ADDRESS)
