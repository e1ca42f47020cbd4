"""One event for one matter: decide, then store the matter, the event and the effects together."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.desk import Desk
from clara.engine.effects import carry_out, release_joiner
from clara.matters import deadlines
from clara.matters.decide import Decision, decide, open_matter
from clara.matters.events import Envelope, Event, Opened, StaffAnswered, StaffHandled, Ticked
from clara.staff.notices import token_of
from clara.store.columns import derived_id
from clara.store.offices import office_of
from clara.store.tables import MatterEvent, MatterRow


@dataclass(frozen=True)
class Standing:
    """All that a workflow holds of its matter."""

    state: str
    owner_id: str = ""
    version: int = 0
    is_open: bool = False
    wait_seconds: float | None = None
    """Until the next deadline, by Clara's clock."""


def tick(desk: Desk, matter_id: str) -> Standing:
    now = desk.clock.now()
    return record(desk, Envelope.of(matter_id, f"tick:{now.isoformat()}", Ticked(at=now)))


def record(desk: Desk, envelope: Envelope) -> Standing:
    event, now = envelope.open(), desk.clock.now()
    with desk.store.write() as db:
        row = db.get(MatterRow, envelope.matter_id, with_for_update={"key_share": True})
        if row is None:
            if not isinstance(event, Opened):
                return Standing("missing")
            question = event.question
            decision = open_matter(
                envelope.matter_id, event, office_of(db, question.company_id, question.property_id, now)
            )
            row = _new_row(decision)
        elif not isinstance(event, Ticked) and _has_had(db, envelope):
            return _standing(row, now)
        else:
            decision = decide(row.matter, event, office_of(db, row.company_id, row.property_id, now))
        idle = isinstance(event, Ticked) and not decision.effects and decision.matter == row.matter
        row.due_at = deadlines.due(decision.matter, decision.office)
        if not idle:
            _store(db, row, envelope, event, decision)
            carry_out(db, desk, decision, derived_id(row.id, row.version), now)
        # The matter that it joins may have ended since the turn chose it.
        if isinstance(event, Opened) and row.joined_to:
            leader = db.get_one(MatterRow, row.joined_to, with_for_update={"read": True})
            if leader.state != "waiting_on_staff":
                release_joiner(db, row, (), now)
        return _standing(row, now)


def _has_had(db: Session, envelope: Envelope) -> bool:
    seen = select(MatterEvent.id).filter_by(matter_id=envelope.matter_id, event_id=envelope.event_id)
    return db.scalar(seen) is not None


def _new_row(decision: Decision) -> MatterRow:
    matter, question = decision.matter, decision.matter.question
    return MatterRow(
        id=matter.id,
        company_id=question.company_id,
        property_id=question.property_id,
        customer_id=question.customer_id,
        token=token_of(matter.id),
        path=question.path,
        asked=question.asked,
        opened_at=matter.opened_at,
        version=0,
    )


def _store(db: Session, row: MatterRow, envelope: Envelope, event: Event, decision: Decision) -> None:
    matter = decision.matter
    row.body, row.version = matter.model_dump(mode="json"), row.version + 1
    row.state, row.owner_id, row.closed_at, row.joined_to = (
        matter.state,
        matter.owner_id,
        matter.closed_at,
        matter.joined_to,
    )
    if isinstance(event, StaffAnswered | StaffHandled):
        row.answered_at = row.answered_at or event.at
    db.add(row)
    db.flush()
    db.add(
        MatterEvent(
            id=derived_id("event", row.id, row.version),
            company_id=row.company_id,
            matter_id=row.id,
            event_id=f"tick:{row.version}" if isinstance(event, Ticked) else envelope.event_id,
            number=row.version,
            at=event.at,
            kind=envelope.kind,
            data=envelope.data,
            effects=[
                {"effect": type(effect).__name__, **effect.model_dump(mode="json")}
                for effect in decision.effects
            ],
            state=matter.state,
            owner_id=matter.owner_id,
        )
    )


def _standing(row: MatterRow, now: datetime) -> Standing:
    wait = max(0.0, (row.due_at - now).total_seconds()) if row.due_at else None
    return Standing(row.state, row.owner_id, row.version, row.closed_at is None, wait)
