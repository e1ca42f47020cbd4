"""The three steps that show a newcomer the loop, and other things worth trying."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.store.tables import Member, Outbound, Policy
from clara.web.playground.scene import NEWCOMER, Scene
from clara.words.contacts import first_name

QUESTION = "Hi, how much does a garage space cost?"
ANSWER = "A garage space is $95 a month. Between us, I doubt they'll sign."
AGAIN = "What do you charge for a spot in the garage?"

STEPS = ("Ask", "Answer", "Ask again")
FOR_CUSTOMERS = (
    "Are dogs allowed?",
    "Can I tour Friday at 2?",
    "Please have someone call me.",
    "I smell gas!",
)
FOR_STAFF = ("I'll call them myself.", "What's open with me?", "I'm out until Monday.")


@dataclass(frozen=True)
class Step:
    number: int
    """One past the last step once the loop has been seen."""
    says: str
    words: str = ""
    """A message that takes the step, with who sends it and where it is posted."""
    sender: str = ""
    action: str = ""


def next_step(db: Session, scene: Scene) -> Step:
    """Read from the records, so that the visitor's own words take each step too."""
    choice = scene.choice
    taught = select(Policy).filter_by(source="staff", customer_id=None, status="active")
    policies = db.scalars(taught.order_by(Policy.arrival.desc())).all()
    replies = db.scalars(select(Outbound).filter_by(audience="customer", kind="reply"))
    if any(fact["kind"] == "taught" for reply in replies for fact in reply.facts):
        return Step(
            4, "She remembered, and asked nobody. Now try a hand-off, or leave a question and move the clock."
        )
    if policies:
        first = next((row for row in scene.matters if row.id == policies[0].matter_id), None)
        others = (each for each in scene.customers if each.role != "resident")
        other = next((each for each in others if not first or each.id != first.customer_id), None)
        return Step(
            3,
            "Clara kept the fact. Now ask as someone else.",
            AGAIN if first and first.asked in QUESTION else "",
            other.short_label if other else "someone new",
            choice.url("/customer", customer=other.id if other else NEWCOMER, pane="customer"),
        )
    for row in scene.matters:
        asks = select(Outbound).filter_by(matter_id=row.id, kind="ask", thread=f"staff:{row.owner_id}")
        if row.state == "waiting_on_staff" and (ask := db.scalars(asks).first()):
            owner = first_name(db.get_one(Member, row.owner_id).name)
            return Step(
                2,
                f"Clara didn't know, so she asked {owner}. Reply as you would to a coworker.",
                ANSWER if row.asked in QUESTION else "",
                owner,
                choice.url("/staff", member=row.owner_id, reply=ask.id, pane="matter"),
            )
    asked_before = any(note.text == QUESTION for note in scene.phone)
    return Step(
        1,
        "Ask Clara something that the property sheet doesn't cover.",
        "" if asked_before else QUESTION,
        scene.customer.short_label if scene.customer else "someone new",
        choice.url("/customer", pane="customer"),
    )
