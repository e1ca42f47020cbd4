"""Telling the operator that Clara failed closed."""

from datetime import datetime

from sqlalchemy.orm import Session

from clara.store.columns import derived_id
from clara.store.tables import Alert


def alert(
    db: Session,
    key: str,
    text: str,
    now: datetime,
    company_id: str | None = None,
    matter_id: str | None = None,
) -> None:
    """Raise an alert, once for each `key`. The text must not quote anyone's message."""
    alert_id = derived_id("alert", key)
    if db.get(Alert, alert_id) is None:
        db.add(Alert(id=alert_id, company_id=company_id, at=now, text=text, matter_id=matter_id))
