"""Find the prospect in a mail that a listing site or a web form sent on their behalf."""

import re
from dataclasses import dataclass

from clara.channels.mail.machines import is_robot

_WHOSE = r"(?:(?:your|lead|contact|prospect|renter|customer|sender)(?:'s)? )?"
_LABELS = {
    "first": r"first name",
    "last": r"last name",
    "name": r"(?:full )?name|nombre|prospect|renter|from",
    "email": r"e-?mail(?: address)?|correo(?: electrónico)?",
    "phone": r"(?:(?:cell|mobile|home|day) )?(?:tele)?phone(?: number| #)?|mobile|cell|tel|teléfono",
    "text": r"message(?: body)?|comments?|questions?|inquiry|notes?|mensaje",
}
_FIELD = re.compile(
    rf"[\s*•-]*{_WHOSE}(?:"
    + "|".join(f"(?P<{field}>{labels})" for field, labels in _LABELS.items())
    + r")(?:\*? ?:\*?|\*?$|\t| (?=[^\s@]+@|[(+]?\d))",
    re.IGNORECASE,
)
_OTHER_FIELD = re.compile(r"[A-Z][\w /-]{1,25}: ?\S")
_EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_PHONE = re.compile(r"[+(]{0,2}\d[\d ().-]{5,20}\d")
_FOOTER = re.compile(r"[-_=*]{2,}\s*$|.{0,80}(?:©|unsubscribe|all rights reserved)", re.IGNORECASE)


@dataclass(frozen=True)
class Lead:
    name: str
    email: str
    """Empty when the site gave only a phone number."""
    phone: str
    """As the site wrote it."""
    text: str


def find_lead(
    body: str, sender: str, reply_to: tuple[str, str], *, listed: bool, generated: bool
) -> Lead | None:
    fields, rest = _fields(body)
    name = fields.get("name") or f"{fields.get('first', '')} {fields.get('last', '')}"
    written = _EMAIL.search(f"{fields.get('email', '')} {name}")
    email = written[0].lower() if written else ""
    phone = found[0] if (found := _PHONE.search(fields.get("phone", ""))) else ""
    name = re.split(r"[<(\[]", _EMAIL.sub("", name))[0].strip()
    reply_name, reply_address = reply_to
    if reply_address == sender or is_robot(reply_address):
        reply_name = reply_address = ""
    from_site = listed or generated or is_robot(sender)
    # A person who lists a roommate's or their own details is not a site passing on a prospect.
    labelled = name and (email or phone) and email != sender
    form = labelled and (from_site or reply_address or (email and "text" in fields))
    elsewhere = reply_address and _site(reply_address) != _site(sender)
    if not form and not (elsewhere and not listed):
        return None
    email = email if form and email else reply_address if elsewhere else ""
    if is_robot(email) or not (email or phone):
        return None
    return Lead(name or reply_name, email, phone, rest)


def _fields(body: str) -> tuple[dict[str, str], str]:
    """The labelled values, and the prospect's message followed by the site's other details."""
    fields: dict[str, str] = {}
    message: list[str] = []
    other: list[str] = []
    current = ""
    for line in (line.strip() for line in body.split("\n")):
        label = _FIELD.match(line[:200])
        if label and label.lastgroup and label.lastgroup not in fields:
            current, line = label.lastgroup, line[label.end() :].strip()
            fields[current] = ""
        elif fields and _FOOTER.match(line):
            if "text" in fields and (message or current != "text"):
                current = "footer"
            continue
        elif _OTHER_FIELD.match(line):
            current = "" if current != "footer" else current
        if not line or current == "footer":
            continue
        if current == "text":
            message.append(line)
        elif current:
            fields[current], current = line[:200], ""
        else:
            other.append(line)
    return fields, "\n\n".join("\n".join(lines) for lines in (message, other) if lines)


def _site(address: str) -> list[str]:
    return address.rpartition("@")[2].split(".")[-2:]
