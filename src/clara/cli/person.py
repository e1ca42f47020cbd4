"""`clara person`: export or erase what Clara holds about a customer or a team member."""

import json
from datetime import date
from typing import Annotated

import typer

from clara.app import local_channel_file, restart_timers
from clara.channels.local import strike_out
from clara.cli.common import CompanyOption, choose_company, open_store, out
from clara.clock import RealClock
from clara.config import Config
from clara.imports.files import visible
from clara.operations import copies, erasing, personal_data
from clara.store.tables import MatterRow

commands = typer.Typer(help="Export or erase one person's data.")
_Who = Annotated[str, typer.Argument(help="Their name, mobile, email address or id.")]


@commands.command()
def export(who: _Who, company: CompanyOption = None) -> None:
    """Write what Clara holds about a person to standard output, as JSON."""
    with open_store() as store, store.read() as db:
        found = personal_data.export(db, personal_data.find_person(db, choose_company(db, company).id, who))
    typer.echo(
        json.dumps(found, indent=2, default=lambda v: v.isoformat() if isinstance(v, date) else str(v))
    )


@commands.command()
def erase(
    who: _Who,
    yes: Annotated[bool, typer.Option("--yes", help="Do it. Without this, only say what would go.")] = False,
    company: CompanyOption = None,
) -> None:
    """Erase a customer, or a removed team member, for good. An opt-out is kept."""
    config = Config()
    with open_store() as store, copies.histories(config) as delete_workflows:
        with store.write() as db:
            person = personal_data.find_person(db, choose_company(db, company).id, who)
            name = visible(personal_data.described(person))
            erased = erasing.erase(db, person, RealClock().now())
            summary = (
                f"{name}. Messages: {erased.messages:,}. Matters: {len(erased.matter_ids):,} "
                f"({erased.open_matters:,} open). Facts retracted for quoting them: {erased.retracted:,}."
            )
            if not yes:
                out.print(f"Would erase {summary}\nNothing has changed. Add --yes to do it.", soft_wrap=True)
                raise typer.Exit(1)  # Raising rolls the transaction back.
        strike_out(local_channel_file(config), erased.outbox_ids)
        copies.empty_journal(store)
        try:
            delete_workflows([*erased.matter_ids, *erased.mentioned_in])
        finally:
            restart_timers(store, RealClock().now(), MatterRow.id.in_(erased.mentioned_in))
    out.print(f"Erased {summary}", soft_wrap=True)
    out.print("Backups, mailboxes, Twilio and AppFolio keep their own copies.")
