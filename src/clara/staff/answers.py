"""From a staff answer to a checked reply for the customer. Only the extracted facts travel."""

from datetime import datetime, timedelta

from sqlalchemy.orm import Session

from clara.customers import door, statements
from clara.customers.calendar import next_tour
from clara.customers.lines import Line
from clara.customers.touring import time_wanted
from clara.customers.tours import set_tour
from clara.customers.writing import Blocked, write_reply
from clara.facts import Action, Fact, Value
from clara.knowledge import lessons
from clara.matters.events import AnswerStopped, StaffAgreed, StaffAnswered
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
from clara.words.figures import find_figures

ONE_OFF_LIFE = timedelta(days=60)


class TourSet(Value):
    fact: Fact | None = None
    action: Action | None = None
    starts_at: datetime | None = None


def answered(pad: Pad, matter: Matter, reading: Reading) -> None:
    try:
        _answered(pad, matter, reading)
    except MindError as error:
        pad.send(
            matter.id, AnswerStopped(**pad.by, cause="failure", why=f"I could not write the reply. {error}")
        )


def _answered(pad: Pad, matter: Matter, reading: Reading) -> None:
    question = matter.question
    with pad.desk.store.read() as db:
        customer = db.get_one(Customer, question.customer_id)
        local_now = hours_of(db, customer.company_id, customer.property_id).local(pad.now)
        reachable = bool(door.ways_to(db, customer, pad.now))
        earlier = db.get(Outbound, derived_id(matter.answer.draft_id, 0)) if matter.answer else None
    words = " ".join(extracted.text for extracted in reading.facts)
    if is_unlawful(pad, question.asked, words):
        pad.send(matter.id, AnswerStopped(**pad.by, cause="fair_housing", why=UNLAWFUL))
        return
    facts = [
        _as_fact(pad, matter, customer, number, extracted) for number, extracted in enumerate(reading.facts)
    ]
    gist = " ".join(fact.text for fact in facts)
    corrects = False
    if matter.answer and earlier and earlier.state not in ("withdrawn", "failed"):
        verdict = lessons.compare(
            pad.desk.mind, gist, [Fact(id="earlier", kind="taught", text=matter.answer.gist)]
        )
        if verdict.agrees and not matter.is_open:
            pad.send(matter.id, StaffAgreed(**pad.by))
            return
        retold = not matter.is_open and (
            _same_measure(gist, matter.answer.gist) or any(f.leans for f in reading.facts)
        )
        corrects = bool(verdict.replaces) or retold
    tour = TourSet()
    if reading.sets_tour and customer.property_id:
        tour = pad.journal.act("tour", TourSet, lambda db: _set_tour(db, pad, matter, words, local_now))
    rows = [*facts, tour.fact] if tour.fact else facts
    opening = Line(name="correction" if corrects and earlier and earlier.state != "queued" else "heard_back")
    actions: set[Action] = {"matter_opened", tour.action} if tour.action else {"matter_opened"}
    rest = [Line(name="still_on_the_rest", matter_id=matter.id)] if reading.still_open else []
    reply = write_reply(
        pad.desk,
        customer.id,
        question.asked,
        rows,
        frozenset(actions),
        arrival=pad.row.arrival,
        before=[opening],
        after=rest,
    )
    key = f"{pad.row.id}:answer"
    if isinstance(reply, Blocked):
        pad.writes.append(
            lambda db: door.keep_for_audit(
                db, customer, key, reply.draft, tuple(rows), reply.block, matter.id, pad.now
            )
        )
        moved = f' The calendar does now say: "{tour.fact.text}"' if tour.fact else ""
        why = f"I could not back my draft. {reply.block.detail}{moved}"
        pad.send(matter.id, AnswerStopped(**pad.by, cause="guard", why=why))
        return
    lasting = not (reading.relaying or tour.fact or pad.about_a_unit or question.origin == "stale_records")
    taught = [
        _lesson(pad, matter, *pair, local_now, corrects)
        for pair in zip(facts, reading.facts, strict=True)
        if lasting
    ]
    answer = Answer(
        draft_id=key,
        gist=gist,
        lessons=tuple(lesson for lesson in taught if lesson),
        author_id=pad.member.id,
        inbox_id=pad.row.id,
        still_open=reading.still_open,
        relaying=reading.relaying,
        corrects=corrects,
    )
    pad.writes.append(
        lambda db: door.tell_customer(
            db,
            db.get_one(Customer, customer.id),
            key,
            reply,
            pad.now,
            kind="answer",
            state="drafted",
            matter_id=matter.id,
        )
    )
    pad.send(
        matter.id,
        StaffAnswered(**pad.by, answer=answer, customer_reachable=reachable, appointment=tour.starts_at),
    )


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


def _same_measure(new: str, old: str) -> bool:
    """Both give a figure of one kind, such as a price, and the figures differ."""
    said, before = ({(figure.unit, figure.value) for figure in find_figures(text)} for text in (new, old))
    return bool({unit for unit, _ in said - before} & {unit for unit, _ in before})


def _lesson(
    pad: Pad, matter: Matter, fact: Fact, extracted: Extracted, local_now: datetime, corrects: bool
) -> Lesson | None:
    if fact.kind == "one_off":
        ends_on = lessons.last_day_in(extracted.text, local_now) or local_now.date() + ONE_OFF_LIFE
        return Lesson(id=fact.id, text=fact.text, question=fact.question, for_everyone=False, ends_on=ends_on)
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
