"""Importing several files as one: all are read and screened first, then saved in one transaction."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Protocol, TypeVar, get_args

from sqlalchemy.orm import Session

from clara.errors import ClaraError
from clara.imports import sheets
from clara.imports.columns import Kind
from clara.imports.company_file import CompanyFile, import_company, read_company
from clara.imports.export_file import import_export
from clara.imports.exports import Export, read_export
from clara.imports.files import read_text
from clara.imports.job import Job
from clara.imports.ledger import Ledger
from clara.imports.places import choose_property, property_called
from clara.imports.policies import save_policies
from clara.imports.report import Report
from clara.imports.screening import objection
from clara.imports.sheets import Sheet, sheet_from_table, sheet_from_text
from clara.imports.spreadsheets import MOST_BYTES, Table, header_widths, read_tables, table_in
from clara.minds.judgments.fair_housing import Screening
from clara.store.offices import properties_of, settings_of
from clara.store.tables import Property

T = TypeVar("T")
Screen = Callable[[str, str], Screening]
"""A mind's `fair_housing`."""


class Track(Protocol):
    def __call__(self, items: Sequence[T], doing: str, /) -> Iterable[T]: ...


@dataclass
class Batch:
    companies: list[CompanyFile] = field(default_factory=list)
    exports: list[Export] = field(default_factory=list)
    sheets: list[Sheet] = field(default_factory=list)
    screenings: dict[tuple[str, str], Screening] = field(default_factory=dict)


def read_files(
    paths: Iterable[Path], screen: Screen, encoding: str | None = None, track: Track = lambda items, _: items
) -> Batch:
    batch = Batch()
    for path in dict.fromkeys(paths):
        for read in _read(path, encoding):
            if isinstance(read, CompanyFile):
                batch.companies.append(read)
            elif isinstance(read, Sheet):
                batch.sheets.append(read)
            elif read.kind == "policy sheet":
                batch.sheets.append(sheet_from_table(read))
            else:
                batch.exports.append(read_export(read, track(read.rows, f"Reading {read.source}")))
    # People come before their offers, whatever order the files were named in.
    batch.exports.sort(key=lambda export: get_args(Kind).index(export.table.kind))
    facts = [("", text) for file in batch.companies for place in file.properties for text in place.knowledge]
    facts += [(fact.question, fact.text) for sheet in batch.sheets for fact in sheet.facts]
    if facts:
        batch.screenings = {
            fact: screen(*fact) for fact in track(list(dict.fromkeys(facts)), "Screening facts")
        }
    return batch


def save_files(
    db: Session, batch: Batch, company_of: Callable[[list[Report]], str], only: str | None, now: datetime
) -> list[Report]:
    """`company_of` picks the company for the other files, given the reports of the company files."""
    reports = [_save_company(db, batch, file, now) for file in batch.companies]
    if batch.exports or batch.sheets:
        company_id = company_of(reports)
        reports += [import_export(db, export, company_id, only, now) for export in batch.exports]
        reports += [_save_sheet(db, batch, sheet, company_id, only, now) for sheet in batch.sheets]
    return reports


def _read(path: Path, encoding: str | None) -> Sequence[CompanyFile | Sheet | Table]:
    suffix = path.suffix.lower()
    if path.is_dir():
        raise ClaraError(f"{path} is a folder. Name the files in it.")
    if suffix in (".yaml", ".yml"):
        return [read_company(path)]
    if suffix in (".csv", ".tsv", ".xlsx", ".xlsm"):
        return read_tables(path, encoding)
    if suffix not in (".md", ".markdown", ".txt"):
        raise ClaraError(
            f"{path}: Clara imports .yaml, .csv, .tsv, .xlsx, .md and .txt. Save it as one of those."
        )
    if suffix == ".txt" and _is_a_table(text := read_text(path, MOST_BYTES, encoding)):
        # Rows of residents must never be taken for facts that any customer may hear.
        if table := table_in(path.name, text):
            return [table]
        raise ClaraError(f"{path} looks like a table, but not one with columns that Clara knows.")
    return [sheet_from_text(path.name, read_text(path, sheets.MOST_BYTES, encoding))]


def _is_a_table(text: str) -> bool:
    """Excel saves tab-separated text as .txt, and mail programs rename a .csv to it."""
    lines = [line.strip()[:300] for line in text[:20_000].splitlines() if line.strip()]
    in_cells = [
        line for line in lines if re.search(r"\w\w[^\t]*\t|[,;][^\s\d].*[,;]\S|\S[,;]\S.*[,;][^\s\d]", line)
    ]
    return len(in_cells) * 2 > len(lines) or max(header_widths(text).values()) > 2


def _save_company(db: Session, batch: Batch, file: CompanyFile, now: datetime) -> Report:
    rejections, places = [], []
    for place in file.properties:
        doubts = {text: objection(batch.screenings["", text], file.settings) for text in place.knowledge}
        rejections += [
            f"{place.name}, knowledge {number}: {doubts[text]}: {text}"
            for number, text in enumerate(place.knowledge, 1)
            if doubts[text]
        ]
        places.append(place.model_copy(update={"knowledge": [text for text in doubts if not doubts[text]]}))
    report = import_company(db, file.model_copy(update={"properties": places}), now)
    report.rejections += rejections
    return report


def _save_sheet(
    db: Session, batch: Batch, sheet: Sheet, company_id: str, only: str | None, now: datetime
) -> Report:
    if not sheet.facts and not sheet.rejections:
        raise ClaraError(
            f"{sheet.source} holds no facts. To drop what it said, use `clara knowledge retract`."
        )
    report = Report(sheet.source, company_id, "policy sheet", rejections=list(sheet.rejections))
    job = Job(db, company_id, now, Ledger(db, company_id, report.kind), report)
    places, settings = properties_of(db, company_id), settings_of(db, company_id)
    unnamed = f"{sheet.source} does not say which property it is for."
    facts: defaultdict[Property, list[tuple[str, str]]] = defaultdict(list)
    for fact in sheet.facts:
        place = (
            property_called(places, fact.property)
            if fact.property
            else choose_property(places, only, unnamed)
        )
        if only and place is not choose_property(places, only):
            report.count("rows", fact.place, "skipped")
        elif place is None:
            report.rejections.append(
                f"{fact.place}: the property {fact.property!r} is not in the company file"
            )
        elif doubt := objection(batch.screenings[fact.question, fact.text], settings):
            report.rejections.append(f"{fact.place}: {doubt}: {fact.text}")
        else:
            facts[place].append((fact.question, fact.text))
    for place, kept in facts.items():
        save_policies(job, place, kept)
    job.ledger.save()
    return report
