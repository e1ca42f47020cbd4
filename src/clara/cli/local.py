"""`clara local`: write to a running Clara as a person, on a channel that has no account yet."""

import json
import time
from collections.abc import Callable
from typing import Annotated

import typer
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from clara.app import Services, local_channel_file, make_desk
from clara.channels.local import recorded
from clara.channels.mail.reading import SetAside
from clara.cli.common import CompanyOption, choose_company, err, open_store
from clara.clock import RealClock
from clara.config import Config
from clara.engine.outbox import is_due
from clara.errors import ClaraError
from clara.harness.writing_in import write_email, write_text
from clara.imports.files import visible
from clara.store.database import Store
from clara.store.offices import team_of
from clara.store.tables import Customer, Inbound, Member, Outbound
from clara.words.contacts import email_address, mentions, phone_number, shown_phone

commands = typer.Typer(help="Write to Clara, and see what she would have sent, without Twilio or a mailbox.")
_Words = Annotated[str, typer.Argument(help="The message.")]
_Wait = Annotated[float, typer.Option(min=0, help="Seconds to wait for what she sends. 0 only leaves it.")]
_AsJson = Annotated[bool, typer.Option("--json", help="One JSON line a message.")]


@commands.command()
def text(
    sender: Annotated[str, typer.Argument(metavar="FROM", help="A person's name, or any phone number.")],
    words: _Words,
    wait: _Wait = 30,
    as_json: _AsJson = False,
    company: CompanyOption = None,
) -> None:
    """Text Clara, and show what she sends because of it."""
    if Services.from_environment().twilio:
        raise ClaraError("Texts are live here (CLARA_TWILIO_ is set), so her reply would reach a real phone.")
    with open_store() as store:
        with store.read() as db:
            chosen = choose_company(db, company)
            number = _address_of(db, chosen.id, sender, "mobile", phone_number)
        desk = make_desk(Config(), store)
        _exchange(store, lambda: write_text(desk, chosen, number, words), wait, as_json)


@commands.command()
def email(
    sender: Annotated[str, typer.Argument(metavar="FROM", help="A person's name, or any email address.")],
    words: _Words,
    re: Annotated[
        str | None, typer.Option("--re", help="Reply to her latest email to them with this in its subject.")
    ] = None,
    wait: _Wait = 30,
    as_json: _AsJson = False,
    company: CompanyOption = None,
) -> None:
    """Email Clara, and show what she sends because of it."""
    if Services.from_environment().mail:
        raise ClaraError("Email is live here (CLARA_MAIL_ is set), so her reply would reach a real mailbox.")
    with open_store() as store:
        with store.read() as db:
            chosen = choose_company(db, company)
            address = _address_of(db, chosen.id, sender, "email", email_address)
            parent = _latest_email(db, chosen.id, address, re) if re else None
        desk = make_desk(Config(), store)
        try:
            _exchange(store, lambda: write_email(desk, chosen, address, words, parent), wait, as_json)
        except SetAside as aside:
            raise ClaraError(f"The email was set aside: {aside.reason}.") from None


@commands.command()
def sent(
    last: Annotated[int, typer.Option(min=1, help="How many of the newest.")] = 20, as_json: _AsJson = False
) -> None:
    """Show what Clara would have sent, oldest first."""
    # An erased message has no address.
    lines = [line for line in recorded(local_channel_file(Config())) if line["to"]][-last:]
    if not lines:
        err.print("Nothing has been sent on the local channel.")
    _show(lines, as_json)


def _address_of(db: Session, company_id: str, who: str, slot: str, read: Callable[[str], str]) -> str:
    try:
        return read(who)
    except ValueError as error:
        not_an_address = error
    customers = db.scalars(select(Customer).filter_by(company_id=company_id))
    people: list[Member | Customer] = [*team_of(db, company_id), *customers]
    named = [person for person in people if mentions(person.name, who)]
    addresses = {str(address) for person in named if (address := getattr(person, slot))}
    if not named:
        raise ClaraError(f"{not_an_address}, and nobody has that name.")
    if not addresses:
        raise ClaraError(f"{named[0].name} has no {slot} on record.")
    if len(addresses) > 1:
        raise ClaraError(f"Several people fit {who!r}. Give one of: {', '.join(sorted(addresses)[:10])}.")
    return addresses.pop()


def _latest_email(db: Session, company_id: str, address: str, about: str) -> Outbound:
    emails = select(Outbound).filter_by(company_id=company_id, address=address, state="sent")
    for row in db.scalars(emails.order_by(Outbound.arrival.desc())):
        if mentions(row.subject, about):
            return row
    raise ClaraError(f"Clara has sent {address} no email with {about!r} in its subject.")


def _exchange(store: Store, write: Callable[[], None], wait: float, as_json: bool) -> None:
    channel, since = local_channel_file(Config()), time.time_ns()
    before, deadline = len(recorded(channel)), time.monotonic() + wait
    write()
    if not wait:
        return
    unread = select(func.count()).where(Inbound.state == "new", Inbound.arrival >= since)
    ours = select(func.count()).where(Outbound.arrival >= since)
    while True:
        with store.read() as db:
            unsent = ours.where(is_due(RealClock().now()) | (Outbound.state == "sending"))
            if not (db.scalar(unread) or db.scalar(unsent)):
                break
        if time.monotonic() > deadline:
            raise ClaraError(
                f"Clara has not finished with it after {wait:g} s. Is `clara serve` running? "
                "The message is kept, and `clara local sent` will show her reply."
            )
        time.sleep(0.1)
    lines = recorded(channel)[before:]
    if not lines:
        err.print("Clara has read it, and sent nothing yet.")
    _show(lines, as_json)


def _show(lines: list[dict[str, str]], as_json: bool) -> None:
    for line in lines:
        if as_json:
            typer.echo(json.dumps({name: line[name] for name in ("via", "to", "subject", "text")}))
            continue
        heading = f"{'Text' if line['via'] == 'sms' else 'Email'} to {shown_phone(line['to'])}"
        body = [f"  {each}".rstrip() for each in line["text"].splitlines()]
        typer.echo("\n".join(map(visible, [f"{heading}: {line['subject']}".rstrip(), *body, ""])))
