"""Saving, superseding and retracting what Clara knows. Nothing is ever deleted: it becomes history."""

from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import ColumnElement, and_, or_, select, update
from sqlalchemy.orm import Session

from clara.facts import Fact, FactKind
from clara.matters.matter import Lesson
from clara.store.tables import Policy, Property


@dataclass(frozen=True)
class Provenance:
    company_id: str
    property_id: str | None
    source: str
    at: datetime
    member_id: str | None = None
    inbox_id: str | None = None
    matter_id: str | None = None
    customer_id: str | None = None
    """Whom a one-off is for."""


def in_force(today: date) -> ColumnElement[bool]:
    # The status is tested in an expression so that no index on it is preferred to the id's.
    return and_(Policy.status.concat("") == "active", or_(Policy.ends_on.is_(None), Policy.ends_on >= today))


def as_fact(policy: Policy) -> Fact:
    kind: FactKind = (
        "one_off" if policy.customer_id else "taught" if policy.source == "staff" else "knowledge"
    )
    return Fact(id=policy.id, kind=kind, text=policy.text, question=policy.question)


def learn(db: Session, lesson: Lesson, source: Provenance) -> None:
    """Save a lesson. The policies that it replaces are kept as history."""
    for_everyone = lesson.for_everyone and source.property_id is not None
    policy = db.get(Policy, lesson.id) or Policy(
        id=lesson.id,
        company_id=source.company_id,
        property_id=source.property_id,
        customer_id=None if for_everyone else source.customer_id,
        text=lesson.text,
        question=lesson.question,
        source=source.source,
        taught_by=source.member_id,
        taught_at=source.at,
        inbox_id=source.inbox_id,
        matter_id=source.matter_id,
    )
    policy.ends_on = lesson.ends_on
    _activate(db, policy)
    db.add(policy)
    for older in db.scalars(
        select(Policy).where(Policy.id.in_(lesson.replaces), Policy.id != policy.id)
    ).all():
        if older.status == "active":
            older.status, older.replaced_by = "superseded", policy.id


def retract(db: Session, policy: Policy, *, restore: bool = False) -> list[Policy]:
    """Stop using a policy. With `restore`, those that it replaced come back, and are returned."""
    replaced = select(Policy).where(Policy.replaced_by == policy.id)
    restored = list(db.scalars(replaced)) if restore and policy.status == "active" else []
    if policy.status == "active":
        policy.status = "retracted"
    for older in restored:
        _activate(db, older)
    return restored


def count_uses(db: Session, fact_ids: list[str]) -> None:
    if fact_ids:
        db.execute(update(Policy).where(Policy.id.in_(fact_ids)).values(uses=Policy.uses + 1))


def _activate(db: Session, policy: Policy) -> None:
    policy.status, policy.replaced_by = "active", None
    if policy.property_id and not policy.customer_id:
        rise = update(Property).where(Property.id == policy.property_id)
        rise = rise.values(knowledge_version=Property.knowledge_version + 1)
        with db.no_autoflush:
            policy.version = db.execute(rise.returning(Property.knowledge_version)).scalar_one()
