"""From a staff answer to a checked reply for the customer. Only the extracted facts travel."""

import re
from datetime import datetime, timedelta
from typing import Literal

from sqlalchemy.orm import Session

from clara.customers import door, statements
from clara.customers.calendar import next_tour
from clara.customers.lines import Line
from clara.customers.touring import time_wanted
from clara.customers.tours import set_tour
from clara.customers.writing import Blocked, write_reply
from clara.facts import Action, Fact, Value
from clara.knowledge import lessons
from clara.matters.events import AnswerStopped, Event, StaffAgreed, StaffAnswered
from clara.matters.matter import Answer, Lesson, Matter
from clara.minds.judgments.reader import Extracted, Reading
from clara.minds.mind import MindError
from clara.staff.names import named_in
from clara.staff.pad import Pad
from clara.staff.teaching import UNLAWFUL, is_unlawful
from clara.store.columns import derived_id
from clara.store.offices import hours_of
from clara.store.tables import Customer, Outbound
from clara.words import spelling
from clara.words.figures import figures_missing, find_figures

ONE_OFF_LIFE = timedelta(days=60)
_OPENING_YES_OR_NO = re.compile(r"(?i)^(?:yes|yep|yeah|yup|no|nope|sí)[,.!] +(?!but |pero )")
Bearing = Literal["new", "agrees", "corrects", "replaces_unsent"]


class TourSet(Value):
    fact: Fact | None = None
    action: Action | None = None
    starts_at: datetime | None = None


def answered(pad: Pad, matter: Matter, reading: Reading) -> None:
    with pad.desk.store.read() as db:
        customer = db.get_one(Customer, matter.question.customer_id)
    facts = [_as_fact(pad, matter, customer, number, each) for number, each in enumerate(reading.facts)]
    bearing: Bearing = "new"
    event: Event
    try:
        if is_unlawful(pad, matter.question.asked, " ".join(each.text for each in reading.facts)):
            event = AnswerStopped(**pad.by, cause="fair_housing", why=UNLAWFUL)
        elif (bearing := _bearing(pad, matter, reading, facts)) == "agrees":
            event = StaffAgreed(**pad.by)
        else:
            event = _draft(pad, matter, customer, reading, facts, bearing)
    except MindError as error:
        why = f"I could not write the reply. {error}"
        event = AnswerStopped(**pad.by, cause="failure", why=why, corrects=bearing != "new")
    pad.send(matter.id, event)


def _bearing(pad: Pad, matter: Matter, reading: Reading, facts: list[Fact]) -> Bearing:
    """How it bears on an answer that the customer already has, or is about to get."""
    with pad.desk.store.read() as db:
        earlier = db.get(Outbound, derived_id(matter.answer.draft_id, 0)) if matter.answer else None
    if not (matter.answer and earlier) or earlier.state in ("withdrawn", "failed"):
        return "new"
    gist, before = " ".join(fact.text for fact in facts), matter.answer.gist
    verdict = lessons.compare(pad.desk.mind, gist, [Fact(id="earlier", kind="taught", text=before)])
    if not matter.is_open and (verdict.agrees or (_same_figures(gist, before) and not verdict.replaces)):
        return "agrees"
    retold = not matter.is_open and (
        gives_another_figure(gist, before) or any(f.leans for f in reading.facts)
    )
    if not (verdict.replaces or retold):
        return "new"
    return "replaces_unsent" if earlier.state == "queued" else "corrects"


def _draft(
    pad: Pad, matter: Matter, customer: Customer, reading: Reading, facts: list[Fact], bearing: Bearing
) -> StaffAnswered | AnswerStopped:
    with pad.desk.store.read() as db:
        local_now = hours_of(db, customer.company_id, customer.property_id).local(pad.now)
        reachable = bool(door.ways_to(db, customer, pad.now))
    key, corrects, tour = f"{pad.row.id}:answer", bearing != "new", TourSet()
    if reading.sets_tour and customer.property_id:
        words = " ".join(each.text for each in reading.facts)
        tour = pad.journal.act("tour", TourSet, lambda db: _set_tour(db, pad, matter, words, local_now))
    rows = (*facts, tour.fact) if tour.fact else tuple(facts)
    actions: set[Action] = {"matter_opened", tour.action} if tour.action else {"matter_opened"}
    reply = write_reply(
        pad.desk,
        customer.id,
        matter.question.asked,
        rows,
        frozenset(actions),
        arrival=pad.row.arrival,
        before=[Line(name="correction" if bearing == "corrects" else "heard_back")],
        after=[Line(name="still_on_the_rest", matter_id=matter.id)] if reading.still_open else [],
    )

    def store(db: Session) -> None:
        them = db.get_one(Customer, customer.id)
        if isinstance(reply, Blocked):
            door.keep_for_audit(db, them, key, reply.draft, rows, reply.block, matter.id, pad.now)
        else:
            door.tell_customer(
                db, them, key, reply, pad.now, kind="answer", state="drafted", matter_id=matter.id
            )

    if isinstance(reply, Blocked):
        pad.writes.append(store)
        moved = f' The calendar does now say: "{tour.fact.text}"' if tour.fact else ""
        why = f"I could not back my draft. {reply.block.detail}{moved}"
        return AnswerStopped(**pad.by, cause="guard", why=why, corrects=corrects)
    lasting = not (
        reading.relaying or tour.fact or pad.about_a_unit or matter.question.origin == "stale_records"
    )
    pairs = zip(facts, reading.facts, strict=True) if lasting else ()
    taught = [_lesson(pad, matter, fact, extracted, local_now, corrects) for fact, extracted in pairs]
    pad.writes.append(store)
    answer = Answer(
        draft_id=key,
        gist=" ".join(fact.text for fact in facts),
        lessons=tuple(lesson for lesson in taught if lesson),
        author_id=pad.member.id,
        inbox_id=pad.row.id,
        still_open=reading.still_open,
        relaying=reading.relaying,
        corrects=corrects,
    )
    return StaffAnswered(**pad.by, answer=answer, customer_reachable=reachable, appointment=tour.starts_at)


def _same_figures(new: str, old: str) -> bool:
    """It gives figures, and only those already given."""
    return bool(find_figures(new)) and not figures_missing(new, old)


def _as_fact(pad: Pad, matter: Matter, customer: Customer, number: int, extracted: Extracted) -> Fact:
    question = matter.question
    text = (
        lessons.standing_alone(question.asked, extracted.text)
        if extracted.leans
        else spelling.sentence(extracted.text)
    )
    # What names the customer, or repeats their private words, can be nobody else's answer.
    private = (extracted.leans and question.personal) or bool(named_in(text, {"them": customer.name}))
    for_everyone = extracted.scope == "policy" and not private and question.property_id is not None
    return Fact(
        id=derived_id("policy", pad.row.id, number),
        kind="taught" if for_everyone else "one_off",
        text=text,
        question="" if for_everyone and question.personal else question.asked,
    )


def gives_another_figure(new: str, old: str) -> bool:
    """Both give a figure of one kind, such as a price, and the figures differ."""
    said, before = ({(figure.unit, figure.value) for figure in find_figures(text)} for text in (new, old))
    return bool({unit for unit, _ in said - before} & {unit for unit, _ in before})


def _lesson(
    pad: Pad, matter: Matter, fact: Fact, extracted: Extracted, local_now: datetime, corrects: bool
) -> Lesson | None:
    if fact.kind == "one_off":
        ends_on = lessons.last_day_in(extracted.text, local_now) or local_now.date() + ONE_OFF_LIFE
        return Lesson(id=fact.id, text=fact.text, question=fact.question, for_everyone=False, ends_on=ends_on)
    # "No, it's not allowed" answers this wording of the question; the next customer's may be its opposite.
    rest = _OPENING_YES_OR_NO.sub("", fact.text)
    if not extracted.leans and len(rest.split()) > 3:
        fact = fact.model_copy(update={"text": spelling.sentence(rest)})
    desk, property_id = pad.desk, str(matter.question.property_id)
    lesson = lessons.policy_lesson(
        desk.mind, desk.shelf, property_id, fact, local_now, temporary=extracted.temporary
    )
    if lesson and corrects and matter.answer:
        earlier = (older.id for older in matter.answer.lessons if older.for_everyone)
        return lesson.model_copy(update={"replaces": tuple(dict.fromkeys((*lesson.replaces, *earlier)))})
    return lesson


def _set_tour(db: Session, pad: Pad, matter: Matter, words: str, local_now: datetime) -> TourSet:
    """Put the time on the calendar. What the answer leaves out comes from the request, then from the tour."""
    customer = db.get_one(Customer, matter.question.customer_id)
    hours = hours_of(db, customer.company_id, customer.property_id)
    tour = next_tour(db, customer.id, pad.now)
    current = hours.local(tour.starts_at) if tour else None
    said = time_wanted(words, local_now, current)
    asked = time_wanted(matter.question.asked, hours.local(matter.opened_at), current)
    day = said.day or asked.day or (current.date() if current else None)
    timed = said if said.clock else asked
    if not (day and timed.clock and said.firm) or timed.until or hours.at(day, timed.clock) <= pad.now:
        return TourSet()
    starts_at = hours.at(day, timed.clock)
    if tour and tour.starts_at == starts_at:
        return TourSet(fact=statements.tour("stands", hours.local(starts_at), customer.language))
    set_tour(db, customer, tour, starts_at, pad.now, pad.row.id, by=pad.member.id, besides_matter=matter.id)
    fact = statements.tour("moved" if tour else "booked", hours.local(starts_at), customer.language)
    return TourSet(fact=fact, action="tour_moved" if tour else "tour_booked", starts_at=starts_at)
