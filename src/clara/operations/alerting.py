"""Reporting alerts: each to the log at once, and to the operator in one mail however many there are."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from clara.desk import Desk
from clara.store.columns import derived_id
from clara.store.tables import Alert, Company, Outbound

log = logging.getLogger(__name__)

BETWEEN_MAILS = timedelta(minutes=5)
MOST_LISTED = 50
_THREAD = "operator"


def report_alerts(desk: Desk, operator_email: str) -> None:
    unreported = select(Alert).filter_by(reported=False).order_by(Alert.at).limit(1000)
    with desk.store.read() as db:
        if db.scalars(unreported.limit(1)).first() is None:
            return
    # A clash is another process starting the same mail. These alerts join it in the next round.
    with suppress(IntegrityError), desk.store.write() as db:
        alerts = db.scalars(unreported.with_for_update(skip_locked=True)).all()
        if alerts and operator_email and (mail := _next_mail(db, desk, operator_email)):
            _add_to(mail, alerts, desk.public_url)
        for alert in alerts:
            log.error("%s", alert.text, extra={"company_id": alert.company_id, "matter_id": alert.matter_id})
            alert.reported = True


def _next_mail(db: Session, desk: Desk, address: str) -> Outbound | None:
    """The mail that has yet to be tried, or a new one. None until there is a company for it to belong to."""
    newest = select(Outbound).filter_by(thread=_THREAD).order_by(Outbound.arrival.desc()).limit(1)
    last = db.scalars(newest.with_for_update()).first()
    if last and last.state == "queued":
        return last
    company_id = db.scalar(select(Company.id).order_by(Company.name).limit(1))
    if company_id is None:
        return None
    now, key = desk.clock.now(), derived_id("alerts", last.id if last else "")
    mail = Outbound(id=key, key=key, company_id=company_id, thread=_THREAD, audience="operator", kind="alert")
    mail.channel, mail.address, mail.data, mail.at = "email", address, {"lines": [], "count": 0}, now
    mail.not_before = _when(now + timedelta(seconds=desk.limits.send_seconds / 8), last)
    db.add(mail)
    db.flush()
    return mail


def _when(gathered: datetime, last: Outbound | None) -> datetime:
    """Alerts come in bursts, so even the first mail waits a moment for the rest."""
    return max(gathered, last.not_before + BETWEEN_MAILS) if last else gathered


def _add_to(mail: Outbound, alerts: Sequence[Alert], public_url: str) -> None:
    new = [
        f"{alert.at:%Y-%m-%d %H:%M} UTC: {alert.text}"
        + (f" {public_url}/matters/{alert.matter_id}" if alert.matter_id else "")
        for alert in alerts
    ]
    lines, count = [*mail.data["lines"], *new][:MOST_LISTED], mail.data["count"] + len(new)
    rest = [f"And {count - len(lines):,} more, which are in the log."] if count > len(lines) else []
    mail.data, mail.text = {"lines": lines, "count": count}, "\n\n".join([*lines, *rest])
    mail.subject = f"Clara needs attention: {count:,} {'alert' if count == 1 else 'alerts'}"
