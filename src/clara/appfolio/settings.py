"""The AppFolio accounts, from the CLARA_APPFOLIO_ variables. docs/appfolio.md lists them."""

import os
import re
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, ValidationError

from clara.errors import ClaraError
from clara.facts import Value

PREFIX = "CLARA_APPFOLIO_"


class Account(Value):
    client_id: str
    client_secret: SecretStr
    developer_id: str
    database_id: str = ""
    """With it Clara signs in by OAuth, and without it by Basic authentication."""
    company: str = ""
    """The company's name or id. It may be empty where the installation has one company."""
    url: str = "https://api.appfolio.com"
    timeout: float = Field(default=30, gt=0, le=120)
    prefix: str = PREFIX
    """What its variables start with, for messages that say which one to fix."""


_FIELDS = "|".join(name.upper() for name in Account.model_fields if name != "prefix")
_VARIABLE = re.compile(rf"({PREFIX}(?:[A-Z0-9_]+_)?)({_FIELDS})")


def accounts() -> list[Account]:
    """One for CLARA_APPFOLIO_CLIENT_ID and its kin, and one for each CLARA_APPFOLIO_<LABEL>_CLIENT_ID."""
    groups: dict[str, dict[str, str]] = {}
    for name, value in sorted(os.environ.items()):
        if value.strip() and (match := _VARIABLE.fullmatch(name)):
            groups.setdefault(match[1], {})[match[2].lower()] = value.strip()
    found = [_account(prefix, values) for prefix, values in groups.items()]
    named: set[str] = set()
    for account in found:
        if len(found) > 1 and not account.company:
            raise ClaraError(f"There are several AppFolio accounts, so set {account.prefix}COMPANY.")
        if account.company.casefold() in named:
            raise ClaraError(f"{account.prefix}COMPANY names a company that already has an AppFolio account.")
        named.add(account.company.casefold())
    return found


def _account(prefix: str, values: dict[str, str]) -> Account:
    try:
        account = Account.model_validate({**values, "prefix": prefix})
    except ValidationError as error:
        problems = (
            f"{prefix}{str(e['loc'][0]).upper()}"
            + (" is not set" if e["type"] == "missing" else f": {e['msg']}")
            for e in error.errors()
        )
        raise ClaraError(f"{'; '.join(problems)}.") from None
    if not re.fullmatch(r"https?://[\w.-]+(:\d+)?(/\S*)?", account.url):
        raise ClaraError(f"{prefix}URL must be an address such as https://api.appfolio.com.")
    for name in ("developer_id", "database_id"):
        if not re.fullmatch(r"[!-~]*", getattr(account, name)):
            raise ClaraError(f"{prefix}{name.upper()} holds a space or a character that no id has.")
    parts = urlsplit(account.url)
    return account.model_copy(update={"url": f"{parts.scheme}://{parts.netloc}"})
