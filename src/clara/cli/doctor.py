"""`clara doctor`."""

from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from typing import Annotated

import typer
from rich.text import Text
from sqlalchemy import select

from clara.cli.common import choose_company, out
from clara.clock import RealClock
from clara.config import Config
from clara.errors import ClaraError
from clara.imports.files import visible
from clara.operations.doctor import Doctor
from clara.operations.findings import Finding
from clara.operations.introductions import introduce, replies_of
from clara.store.database import Store
from clara.store.offices import team_of
from clara.store.tables import Company

_STYLES = {"ok": "green", "note": "yellow", "problem": "bold red"}


def doctor(
    staff: Annotated[
        bool,
        typer.Option("--staff", help="Introduce Clara to each member, once, and report who has replied."),
    ] = False,
    again: Annotated[bool, typer.Option("--again", help="With --staff: introduce her again.")] = False,
    company: Annotated[str | None, typer.Option(help="With --staff: only this company's team.")] = None,
) -> None:
    """Check each service and each company, and say how to fix what is wrong. Exits with 1 on a problem."""
    if (again or company) and not staff:
        raise ClaraError("--again and --company go with --staff.")
    config, problems = Config(), 0
    with closing(Store(config.store_url)) as store:
        examiner = Doctor(config, store)
        findings = chain(examiner.examine(), _staff(examiner, store, company, again) if staff else ())
        for part, (level, text) in findings:
            problems += level == "problem"
            out.print(
                Text.assemble((f"{level:<8}", _STYLES[level]), f"{part:<11}", visible(text)), soft_wrap=True
            )
    out.print(f"\nProblems to fix: {problems}." if problems else "\nNo problems found.")
    raise typer.Exit(1 if problems else 0)


def _staff(examiner: Doctor, store: Store, name: str | None, again: bool) -> Iterator[tuple[str, Finding]]:
    if not examiner.has_records:
        return
    with store.write() as db:
        companies = [choose_company(db, name)] if name else db.scalars(select(Company)).all()
        team = [member for company in companies for member in team_of(db, company.id)]
        for member in team:
            introduce(db, member, RealClock().now(), again=again)
        findings = [finding for member in team for finding in replies_of(db, member)]
    yield from (("Staff", finding) for finding in findings)
