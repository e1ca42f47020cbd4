"""Which numbers have asked for no more texts."""

from datetime import datetime

from sqlalchemy import delete
from sqlalchemy.orm import Session

from clara.store.columns import derived_id
from clara.store.tables import OptOut


def has_opted_out(db: Session, company_id: str, number: str) -> bool:
    return db.get(OptOut, derived_id(company_id, number)) is not None


def opt_out(db: Session, company_id: str, number: str, now: datetime) -> None:
    db.merge(OptOut(id=derived_id(company_id, number), company_id=company_id, at=now))


def opt_in(db: Session, company_id: str, number: str) -> None:
    db.execute(delete(OptOut).where(OptOut.id == derived_id(company_id, number)))
