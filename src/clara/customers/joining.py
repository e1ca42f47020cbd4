"""Answering a customer whose question had joined someone else's, from the policy that it taught."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.customers import door
from clara.customers.guard.checked import CheckedReply
from clara.customers.lines import Line
from clara.customers.writing import write_reply
from clara.desk import Deliver, Desk
from clara.knowledge.policies import as_fact
from clara.matters.events import Envelope, JoinedMatterEnded
from clara.matters.matter import Answer
from clara.minds.mind import MindError
from clara.store.alerts import alert
from clara.store.inbox import finish
from clara.store.journal import Journal
from clara.store.tables import Customer, Inbound, MatterRow, Policy


def answer_joiner(desk: Desk, row: Inbound, deliver: Deliver) -> None:
    """With no policy, or no reply that can go, the joiner's own ask goes to the team instead."""
    journal = Journal(desk.store, row)
    envelope = journal.recall("plan", Envelope) or _plan(desk, row, journal)
    deliver(envelope)
    with desk.store.write() as db:
        finish(db, [row.id])


def _plan(desk: Desk, row: Inbound, journal: Journal) -> Envelope:
    with desk.store.read() as db:
        matter = db.get_one(MatterRow, row.matter_id)
        taught = select(Policy).where(Policy.id.in_(row.data["policy_ids"]), Policy.status == "active")
        facts = [as_fact(policy) for policy in db.scalars(taught)]
    reply, failure = None, ""
    try:
        if facts:
            opening = [Line(name="heard_back")]
            reply = write_reply(
                desk,
                matter.customer_id,
                matter.asked,
                facts,
                frozenset(),
                arrival=row.arrival,
                before=opening,
            )
    except MindError as error:
        failure = f"A reply could not be written: {error}"

    def store(db: Session) -> Envelope:
        now, key, answer = desk.clock.now(), f"{row.id}:answer", None
        customer = db.get_one(Customer, matter.customer_id)
        if isinstance(reply, CheckedReply):
            if door.tell_customer(
                db, customer, key, reply, now, kind="answer", state="drafted", matter_id=matter.id
            ):
                answer = Answer(draft_id=key, gist=reply.body)
        elif reply:
            door.keep_for_audit(db, customer, key, reply.draft, tuple(facts), reply.block, matter.id, now)
        elif failure:
            alert(db, key, failure, now, row.company_id, matter.id)
        return Envelope.of(matter.id, row.id, JoinedMatterEnded(at=now, answer=answer))

    return journal.act("plan", Envelope, store)
