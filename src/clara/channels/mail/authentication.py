"""Decide whether the receiving server vouched for a mail's From address (RFC 8601)."""

import re
from email.message import Message

MICROSOFT = "microsoft"
"""Stands for Microsoft 365, whose header carries no server name."""


def is_authenticated(message: Message, sender: str, authserv_id: str) -> bool:
    wanted = authserv_id.strip().lower()
    domain = sender.rpartition("@")[2]
    if not wanted or not domain:
        return False
    # The receiver writes above whatever the sender wrote, so only its topmost header counts.
    for value in message.get_all("Authentication-Results", []):
        clauses = [clause.split() for clause in _bare(value).lower().split(";") if clause.strip()]
        server = clauses[0][0] if clauses else ""
        if wanted == MICROSOFT:
            ours = "=" in server or server == "mx.microsoft.com"
            return ours and domain in _passed(clauses, "dmarc", "header.from")
        if server == wanted:
            return _vouches(clauses, domain)
    return False


def _vouches(clauses: list[list[str]], domain: str) -> bool:
    if any(clause[0] == "dmarc=fail" for clause in clauses):
        return False
    if domain in _passed(clauses, "dmarc", "header.from"):
        return True
    # Many small offices publish no DMARC record; this is the test that one would ask for.
    proven = _passed(clauses, "dkim", "header.d", "header.i") + _passed(clauses, "spf", "smtp.mailfrom")
    return any(other == domain or ("." in other and domain.endswith(f".{other}")) for other in proven)


def _passed(clauses: list[list[str]], method: str, *properties: str) -> list[str]:
    pairs = (
        word.partition("=") for clause in clauses if clause[0] == f"{method}=pass" for word in clause[1:]
    )
    return [value.rpartition("@")[2] for name, _, value in pairs if name in properties]


def _bare(value: str) -> str:
    """Without comments, and with quoted strings made one word: both can hold the sender's own text."""
    kept = []
    depth = 0
    quoted = False
    for token in re.findall(r"\\.|.", value, re.DOTALL):
        if token == '"' and not depth:
            quoted = not quoted
        elif quoted:
            kept.append(token if re.fullmatch(r"[\w.@-]", token) else "_")
        elif token == "(":
            depth += 1
        elif token == ")" and depth:
            depth -= 1
            kept.append(" ")
        elif not depth:
            kept.append(token)
    return "".join(kept)
