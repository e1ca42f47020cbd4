"""What the commands share."""

import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Annotated

import typer
from rich.console import Console
from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.config import Config
from clara.errors import ClaraError
from clara.store.database import Store
from clara.store.tables import Company

# People's text is never read as markup.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

CompanyOption = Annotated[str | None, typer.Option("--company", help="Needed when there are several.")]


@contextmanager
def open_store() -> Iterator[Store]:
    """The installation's store, created or upgraded as needed."""
    config = Config()
    config.make_home()
    with closing(Store(config.store_url)) as store:
        store.migrate()
        yield store


def choose_company(db: Session, name: str | None) -> Company:
    companies = db.scalars(select(Company).order_by(Company.name)).all()
    chosen = [company for company in companies if name is None or company.name.casefold() == name.casefold()]
    if not companies:
        raise ClaraError("No company is set up yet. Run `clara import` on a company file first.")
    if len(chosen) != 1:
        raise ClaraError(f"Name one with --company: {', '.join(company.name for company in companies)}.")
    return chosen[0]


def stop_on_sigterm() -> None:
    """Unwind as for Ctrl-C, so that servers are stopped and throwaway homes removed."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
