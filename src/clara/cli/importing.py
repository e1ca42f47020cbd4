"""`clara import`: company files, policy sheets, AppFolio's report exports and team lists."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from rich.progress import track
from sqlalchemy.orm import Session

from clara.cli.common import CompanyOption, choose_company, err, open_store, out
from clara.cli.knowledge import PropertyOption, judging
from clara.clock import RealClock
from clara.imports.batch import read_files, save_files
from clara.imports.report import Report
from clara.imports.screening import contradictions
from clara.knowledge.shelf import BREADTH, Shelf
from clara.minds.choice import MindSettings
from clara.minds.embedded.mind import EmbeddedMind
from clara.store.offices import settings_of

T = TypeVar("T")
_MOST_SHOWN = 50
_HOLD_IS_OFF = (
    "The setting `hold` is off while Clara runs on her embedded model, so a staff answer that she misreads "
    "goes straight to the customer. Set `hold: staff_answers`, or use Claude."
)


def import_files(
    files: Annotated[list[Path], typer.Argument(help="YAML, CSV, xlsx, Markdown or text, in any order.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Report what would change, and save nothing.")
    ] = False,
    company: CompanyOption = None,
    property_name: PropertyOption = None,
    encoding: Annotated[str | None, typer.Option(help="Of CSV and text files. Default: UTF-8.")] = None,
) -> None:
    """Import a company file, policy sheets, AppFolio's report exports or a team list.

    A file that cannot be read imports nothing from any (exit 2). A bad row is left out and named (exit 1).
    """
    now = RealClock().now()
    with judging():
        batch = read_files(files, lambda *fact: EmbeddedMind().fair_housing(*fact), encoding, _progress)
    with open_store() as store:
        with err.status("Saving"), store.write() as db:
            reports = save_files(db, batch, partial(_company_for, db, company), property_name, now)
            last = {report.company_id: report for report in reports}
            for company_id, report in last.items():
                if MindSettings().kind == "embedded" and settings_of(db, company_id).hold == "off":
                    report.warnings.append(_HOLD_IS_OFF)
            if dry_run:
                db.rollback()
        if not dry_run and (teaching := [report for report in reports if report.learned]):
            with err.status("Comparing the new facts with the old"), judging():
                mind = EmbeddedMind()
                shelf = Shelf(store, mind, BREADTH)
                for report in teaching:
                    report.warnings += contradictions(store, mind, shelf, report, now.date())
    for report in reports:
        out.print("\n".join(_described(report)), soft_wrap=True)
    out.print(_outcome(reports, dry_run))
    if any(report.rejections for report in reports):
        raise typer.Exit(1)


def _progress(items: Sequence[T], doing: str) -> Iterable[T]:
    if err.is_terminal:
        return track(items, doing, console=err, transient=True)
    err.print(f"{doing}: {len(items):,}", soft_wrap=True)
    return items


def _company_for(db: Session, name: str | None, imported: list[Report]) -> str:
    return imported[0].company_id if len(imported) == 1 and not name else choose_company(db, name).id


def _described(report: Report) -> Iterable[str]:
    yield f"{report.source} ({report.kind})"
    for what, counts in report.counts.items():
        yield f"  {what}: {', '.join(f'{number:,} {change}' for change, number in counts.items())}"
    learned = list(report.learned.values()) if report.kind == "policy sheet" else []
    yield from (f"  learned: {text}" for text in learned[:_MOST_SHOWN])
    if len(learned) > _MOST_SHOWN:
        yield f"  learned {len(learned) - _MOST_SHOWN:,} more: see `clara knowledge list`."
    yield from (f"  rejected {why}" for why in report.rejections)
    yield from (f"  warning: {warning}" for warning in dict.fromkeys(report.warnings))


def _outcome(reports: list[Report], dry_run: bool) -> str:
    rejected = sum(len(report.rejections) for report in reports)
    done = "Imported." if any(report.changed for report in reports) else "Nothing changed."
    return ("Dry run: nothing was saved." if dry_run else done) + (
        f" Rejected: {rejected:,}." if rejected else ""
    )
