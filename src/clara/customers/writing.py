"""From fact rows to a checked reply. The writer and the guard are given the very same rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from clara.customers.calendar import upcoming_tours
from clara.customers.guard.checked import CheckedReply, checked
from clara.customers.guard.evidence import Block, Evidence
from clara.customers.lines import Line
from clara.desk import Desk
from clara.facts import Action, Fact
from clara.minds.judgments.context import Turn
from clara.minds.judgments.writer import Brief
from clara.minds.mind import MindUnreadable
from clara.store.offices import hours_of, team_of
from clara.store.tables import Customer
from clara.store.threads import last_turns
from clara.words.contacts import first_name


@dataclass(frozen=True)
class Blocked:
    draft: str
    block: Block


def customer_turns(db: Session, desk: Desk, customer: Customer, before: int) -> tuple[Turn, ...]:
    turns = last_turns(db, customer.thread, before, desk.clock.now())
    return tuple(Turn(speaker="clara" if said.by_clara else "customer", text=said.text) for said in turns)


def write_reply(
    desk: Desk,
    customer_id: str,
    asked: str,
    facts: Sequence[Fact],
    actions: frozenset[Action],
    *,
    arrival: int,
    before: Sequence[Line] = (),
    after: Sequence[Line] = (),
) -> CheckedReply | Blocked:
    """Raises MindError if the writer or the guard's reader fails."""
    now = desk.clock.now()
    # The question that a policy was taught for is another customer's words.
    rows = tuple(fact.model_copy(update={"question": ""}) for fact in facts)
    with desk.store.read() as db:
        customer = db.get_one(Customer, customer_id)
        hours = hours_of(db, customer.company_id, customer.property_id)
        evidence = Evidence(
            asked=asked,
            now=hours.local(now),
            facts=rows,
            actions=actions,
            tours=tuple(hours.local(tour.starts_at) for tour in upcoming_tours(db, customer.id, now)),
            team=tuple(first_name(member.name) for member in team_of(db, customer.company_id)),
        )
        brief = Brief(
            customer=first_name(customer.name),
            language=customer.language,
            channel=customer.channel,
            asked=asked,
            facts=rows,
            turns=customer_turns(db, desk, customer, arrival),
            before=" ".join(line.said(customer.language) for line in before),
            after=" ".join(line.said(customer.language) for line in after),
        )
    draft = desk.mind.write(brief)
    if not draft.text.strip():
        raise MindUnreadable("The writer returned an empty draft.")
    verdict = checked(draft, evidence, desk.mind, before, after)
    return Blocked(draft.text, verdict) if isinstance(verdict, Block) else verdict
