"""How far a company's AppFolio has been read, and which worker is reading it."""

import secrets
from datetime import UTC, datetime, timedelta

from pydantic import BaseModel
from sqlalchemy.orm import Session

from clara.store.tables import Bookmark, Company

CLAIM = timedelta(minutes=15)
"""How long a worker that has died keeps the others out."""


class Progress(BaseModel):
    """Its times are real ones, not Clara's: they are compared with AppFolio's."""

    read_to: datetime | None = None
    units_counted_at: datetime | None = None
    source: str = ""
    """A digest of the account and its linked properties. When they change, everything is read again."""
    units: dict[str, str] = {}
    showings: dict[str, str] = {}
    """A digest of each as last read, by AppFolio's id."""


def progress_of(db: Session, company_id: str) -> Progress:
    row = db.get(Bookmark, f"appfolio:{company_id}")
    return Progress.model_validate(row.value if row else {})


def save_progress(db: Session, company_id: str, progress: Progress) -> None:
    db.merge(Bookmark(id=f"appfolio:{company_id}", value=progress.model_dump(mode="json")))


class Claim:
    """One worker's sole right to sync a company."""

    def __init__(self, company_id: str) -> None:
        self._company_id = company_id
        self._id = f"appfolio:{company_id}:claim"
        self._holder = secrets.token_hex(8)

    def hold(self, db: Session, lasting: timedelta = CLAIM) -> bool:
        """Take or renew it. False if another worker has it."""
        db.get_one(Company, self._company_id, with_for_update={"key_share": True})
        row, now = db.get(Bookmark, self._id), datetime.now(UTC)
        if row and row.value["holder"] != self._holder and datetime.fromisoformat(row.value["until"]) > now:
            return False
        db.merge(Bookmark(id=self._id, value={"holder": self._holder, "until": (now + lasting).isoformat()}))
        return True

    def release(self, db: Session) -> None:
        self.hold(db, -CLAIM)
