"""The one reply to a customer's messages, made once their matters are stored."""

from collections.abc import Callable, Sequence

from sqlalchemy.orm import Session

from clara.customers import door
from clara.customers.guard.checked import CheckedReply, fixed
from clara.customers.lines import Line, LineName
from clara.customers.work import Work, Worksheet
from clara.customers.writing import Blocked, write_reply
from clara.desk import Deliver, Desk
from clara.facts import Fact
from clara.matters.matter import Answer
from clara.minds.judgments.stuck import Stuck
from clara.minds.mind import MindError
from clara.store.alerts import alert
from clara.store.journal import Journal
from clara.store.offices import settings_of
from clara.store.tables import Customer, Inbound, MatterRow

_OPENING: tuple[LineName, ...] = ("safety_life", "safety_property", "team_alerted", "is_ai")
_THE_REST: dict[LineName, LineName] = {
    "asked_team": "asked_team_the_rest",
    "handed_off": "handed_off_the_rest",
}
_FOR_A_NEW_MATTER = (*_THE_REST, "lease_to_follow", "missed_call")
_ASK = Stuck(path="ask", task="knowledge")


def together(works: Sequence[Work]) -> Work:
    """Several messages as one. Where two speak of the same thing, the later one stands."""
    facts: dict[str, Fact] = {}
    question = None
    for work in works:
        if work.actions - {"matter_opened"}:
            question = None
            facts.pop("slots", None)
        facts |= {fact.id: fact for fact in work.facts}
        question = work.question or question
    lines = tuple(line for work in works for line in work.lines)
    return Work(
        asked="\n".join(work.asked for work in works),
        facts=tuple(facts.values()),
        actions=frozenset(action for work in works for action in work.actions),
        lines=lines,
        question=None if question and question.name == "greeting" and (facts or lines) else question,
        urgent=any(work.urgent for work in works),
    )


def make_reply(
    desk: Desk, customer_id: str, row: Inbound, journal: Journal, work: Work, deliver: Deliver
) -> CheckedReply | None:
    """What to send now. A draft that is blocked or held gets its matter before this returns."""
    with desk.store.read() as db:
        customer = db.get_one(Customer, customer_id)
        holding = settings_of(db, customer.company_id).hold == "all"
        before, after = _lines(db, customer, work, with_facts=bool(work.facts) and not holding)
    ending = [*after, work.question] if work.question else after
    if not work.facts:
        return fixed(*before, *ending) if before or ending else None
    aside = journal.recall("aside", Work)
    if aside is None:
        held_ending = [work.question] if work.question else []
        frame = ([], held_ending) if holding else (before, ending)
        written: CheckedReply | Blocked | MindError
        try:
            written = write_reply(
                desk,
                customer_id,
                work.asked,
                work.facts,
                work.actions,
                arrival=row.arrival,
                before=frame[0],
                after=frame[1],
            )
        except MindError as error:
            written = error
        if isinstance(written, CheckedReply) and not holding:
            return written
        aside = journal.act("aside", Work, _set_aside(desk, customer_id, row, work, written))
    for envelope in aside.envelopes:
        deliver(envelope)
    with desk.store.read() as db:
        before, after = _lines(db, customer, together([work, aside]), with_facts=False)
    return fixed(*before, *after) if before or after else None


def _set_aside(
    desk: Desk, customer_id: str, row: Inbound, work: Work, written: CheckedReply | Blocked | MindError
) -> Callable[[Session], Work]:
    def open_its_matter(db: Session) -> Work:
        customer, key = db.get_one(Customer, customer_id), f"{row.id}:aside"
        sheet = Worksheet(db, customer, key, desk.clock.now())
        done = " ".join(
            f'Done, but they have not been told: "{f.text}"' for f in work.facts if f.kind == "action"
        )
        if isinstance(written, CheckedReply):
            sheet.open_matter(work.asked, _ASK, "held_draft", held=Answer(draft_id=key, gist=written.body))
            matter_id = sheet.envelopes[0].matter_id
            door.tell_customer(db, customer, key, written, sheet.now, state="drafted", matter_id=matter_id)
        elif isinstance(written, Blocked):
            tried = f"My draft was blocked and not sent: {written.block.detail} {done}".strip()
            sheet.open_matter(work.asked, _ASK, "blocked_draft", tried=tried)
            matter_id = sheet.envelopes[0].matter_id
            door.keep_for_audit(
                db, customer, key, written.draft, work.facts, written.block, matter_id, sheet.now
            )

        else:
            sheet.open_matter(work.asked, _ASK, "failure", tried=f"I could not write a reply. {done}".strip())
            alert(db, key, f"A reply could not be written: {written}", sheet.now, customer.company_id)
        return sheet.work("")

    return open_its_matter


def _lines(db: Session, customer: Customer, work: Work, *, with_facts: bool) -> tuple[list[Line], list[Line]]:
    """The lines before and after the facts. A promise with nobody behind it becomes the honest line."""
    lines: dict[LineName, Line] = {}
    for line in work.lines:
        matter = db.get_one(MatterRow, line.matter_id).matter if line.matter_id else None
        if matter and line.name in _FOR_A_NEW_MATTER and matter.honest_line_sent:
            line = door.honest_line(db, customer)
        elif matter and line.name == "still_looking" and not matter.is_open:
            continue
        lines.setdefault(line.name, line)
    if "handed_off" in lines:
        lines.pop("asked_team", None)
    said = [
        line.model_copy(update={"name": _THE_REST.get(name, name)})
        if with_facts or "still_looking" in lines
        else line
        for name, line in sorted(lines.items(), key=lambda pair: pair[0] != "still_looking")
    ]
    return [line for line in said if line.name in _OPENING], [
        line for line in said if line.name not in _OPENING
    ]
