"""Carrying out what `decide` asked for. Each effect becomes rows; nothing is sent from here."""

from datetime import datetime
from typing import assert_never

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.customers import door
from clara.customers.guard.checked import fixed
from clara.desk import Desk
from clara.knowledge import policies
from clara.matters import effects as do
from clara.matters.decide import Decision
from clara.matters.matter import Matter
from clara.staff import notices
from clara.staff_door import tell_staff
from clara.store.alerts import alert
from clara.store.appfolio import tell_appfolio
from clara.store.columns import derived_id
from clara.store.tables import Customer, Inbound, MatterRow, Member, Policy
from clara.store.threads import await_reply


def carry_out(db: Session, desk: Desk, decision: Decision, key: str, now: datetime) -> None:
    matter = decision.matter
    customer = db.get_one(Customer, matter.question.customer_id)
    link = f"{desk.public_url}/matters/{matter.id}"
    for number, effect in enumerate(decision.effects):
        _carry_out(db, matter, customer, effect, f"{key}:{number}", link, now)


def _carry_out(
    db: Session, matter: Matter, customer: Customer, effect: do.Effect, key: str, link: str, now: datetime
) -> None:
    company_id = customer.company_id
    match effect:
        case do.AskTeam():
            tell_staff(
                db,
                db.get_one(Member, effect.member_id),
                key,
                notices.packet(db, customer, matter, effect, link, now),
                now,
                subject=notices.subject(customer, matter),
                kind="ask",
                matter_id=matter.id,
                channel="sms" if matter.is_emergency else None,
                urgent=matter.is_emergency,
            )
        case do.TellStaff():
            member = db.get_one(Member, effect.member_id)
            tell_staff(
                db,
                member,
                key,
                notices.notice(db, customer, matter, effect, link),
                now,
                subject=notices.subject(customer, matter),
                matter_id=matter.id,
                reply_to=db.get(Inbound, effect.reply_to) if effect.reply_to else None,
                channel="sms" if matter.is_emergency else None,
                urgent=matter.is_emergency,
            )
            for lesson in effect.answer.lessons if effect.answer and effect.notice != "held" else ():
                if lesson.needs_end_date:
                    await_reply(
                        db, company_id, member.thread, "end_date", {"policy_id": lesson.id, "key": key}, now
                    )
        case do.SendHonestLine():
            line = fixed(door.honest_line(db, customer))
            door.tell_customer(db, customer, key, line, now, kind="honest_line", matter_id=matter.id)
        case do.SendAnswer():
            door.move_draft(db, effect.answer.draft_id, "queued", now)
            customer.introduced = True
        case do.HoldAnswer():
            door.move_draft(
                db, effect.answer.draft_id, "held", now, "The company holds such replies for approval."
            )
        case do.WithdrawAnswer():
            door.move_draft(db, effect.answer.draft_id, "withdrawn", now, effect.why)
        case do.Learn(answer=answer):
            source = policies.Provenance(
                company_id,
                matter.question.property_id,
                "staff",
                now,
                answer.author_id,
                answer.inbox_id,
                matter.id,
                customer.id,
            )
            for lesson in answer.lessons:
                policies.learn(db, lesson, source)
        case do.Unlearn():
            for lesson in effect.answer.lessons:
                if policy := db.get(Policy, lesson.id):
                    policies.retract(db, policy)
        case do.ReleaseJoiners():
            for joiner in db.scalars(select(MatterRow).filter_by(joined_to=matter.id)).all():
                release_joiner(db, joiner, effect.policy_ids, now)
        case do.AssignGuestCard():
            owner = db.get_one(Member, effect.member_id).name
            note = f'Clara handed this to {owner}: "{matter.question.asked}" {link}'
            tell_appfolio(
                db, customer, key, "assign", {"member_id": effect.member_id, "note": note}, now, matter.id
            )
        case do.AlertOperator():
            alert(db, key, effect.why, now, company_id, matter.id)
        case _:
            assert_never(effect)


def release_joiner(db: Session, joiner: MatterRow, policy_ids: tuple[str, ...], now: datetime) -> None:
    """Writing its reply takes a model, so that is left to a turn in its customer's thread."""
    inbox_id = derived_id("joined", joiner.id)
    if joiner.closed_at is None and db.get(Inbound, inbox_id) is None:
        db.add(
            Inbound(
                id=inbox_id,
                company_id=joiner.company_id,
                thread=f"customer:{joiner.customer_id}",
                kind="joined_matter_ended",
                matter_id=joiner.id,
                data={"policy_ids": list(policy_ids)},
                at=now,
            )
        )
