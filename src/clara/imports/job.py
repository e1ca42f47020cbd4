"""One file being imported into one company."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import Session

from clara.imports.ledger import Ledger
from clara.imports.report import Report


@dataclass(frozen=True)
class Job:
    db: Session
    company_id: str
    now: datetime
    ledger: Ledger
    report: Report

    def count(self, what: str, record_id: str, *, new: bool, changed: bool) -> None:
        self.report.count(what, record_id, "added" if new else "updated" if changed else "unchanged")
