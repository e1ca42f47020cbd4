"""Staff teaching Clara unprompted, and taking it back."""

from datetime import date, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.customers.judging import property_named
from clara.facts import Fact
from clara.knowledge import lessons, policies
from clara.matters.matter import Lesson, Matter
from clara.minds.judgments.staff_request import StaffRequest
from clara.staff.pad import Pad
from clara.staff_door import tell_staff
from clara.store.columns import derived_id
from clara.store.offices import hours_of, office_of, properties_of, settings_of
from clara.store.tables import Member, Policy, Property
from clara.words import spelling
from clara.words.contacts import words_of

UNLAWFUL = "It may exclude or steer people by a class that fair-housing law protects, so I have not saved it."
JUST_TAUGHT = timedelta(days=1)
"""How long a "forget that" which names nothing can mean the last thing taught."""
NAMED_PROPERTIES = 8


def is_unlawful(pad: Pad, asked: str, words: str) -> bool:
    concern = pad.desk.mind.fair_housing(asked, words).concern
    with pad.desk.store.read() as db:
        protects_income = settings_of(db, pad.member.company_id).protect_source_of_income
    return concern == "protected_class" or (concern == "source_of_income" and protects_income)


def place_meant(pad: Pad, place: Property | None) -> Property | None:
    """The property that a message is about. If that is unclear Clara asks, and this is None."""
    with pad.desk.store.read() as db:
        places = properties_of(db, pad.member.company_id)
    place = place or (places[0] if len(places) == 1 else property_named(pad.text, places))
    if place is None:
        names = [each.name for each in places[:NAMED_PROPERTIES]] + ["another"] * (
            len(places) > NAMED_PROPERTIES
        )
        pad.ask(f"Which property is that for: {spelling.series(names, 'or')}?", "which_property")
    return place


def saved(db: Session, lesson: Lesson, place: str, customer: str = "") -> str:
    """What was saved, for the person who taught it."""
    if not lesson.for_everyone:
        return f"I've noted it for {customer} only."
    older = [
        f'"{policy.text}"' for policy in db.scalars(select(Policy).where(Policy.id.in_(lesson.replaces)))
    ]
    said = f'Saved for everyone at {place}: "{lesson.text}"'
    if older:
        said += f" It replaces {spelling.series(older)}"
    if lesson.ends_on:
        until = f" I'll use it through {spelling.day(lesson.ends_on)}"
        said += (
            f"{until} unless I hear otherwise. When does it end?" if lesson.needs_end_date else f"{until}."
        )
    return said


def teach(pad: Pad, request: StaffRequest, place: Property | None) -> None:
    text = spelling.sentence(request.policy)
    if is_unlawful(pad, "", text):
        pad.reply(f"Nothing saved, nothing sent. {UNLAWFUL}")
        pad.writes.append(lambda db: _tell_manager(db, pad))
        return
    if (place := place_meant(pad, place)) is None:
        return
    statement = Fact(id=derived_id("policy", pad.row.id), kind="taught", text=text)
    with pad.desk.store.read() as db:
        local_now = hours_of(db, place.company_id, place.id).local(pad.now)
    desk = pad.desk
    lesson = lessons.policy_lesson(
        desk.mind, desk.shelf, place.id, statement, local_now, temporary=request.temporary
    )
    if lesson is None:
        pad.reply(f'Thanks, I already have that: "{text}"')
        return
    source = policies.Provenance(place.company_id, place.id, "staff", pad.now, pad.member.id, pad.row.id)
    pad.writes.append(lambda db: policies.learn(db, lesson, source))
    with pad.desk.store.read() as db:
        said = saved(db, lesson, place.name)
    if lesson.needs_end_date:
        pad.ask(said, "end_date", policy_id=lesson.id)
    else:
        pad.reply(said)


def _tell_manager(db: Session, pad: Pad) -> None:
    manager_id = office_of(db, pad.member.company_id, None, pad.now).manager_id()
    if manager_id != pad.member.id:
        text = f"{pad.member.name} sent me a policy that may break fair-housing rules. I have not saved it."
        tell_staff(
            db, db.get_one(Member, manager_id), f"{pad.row.id}:manager", text, pad.now, subject="Fair housing"
        )


def end_on(pad: Pad, policy_id: str, last_day: date) -> None:
    def write(db: Session) -> None:
        db.get_one(Policy, policy_id).ends_on = last_day

    pad.writes.append(write)
    pad.reply(f"Got it: I'll use it through {spelling.day(last_day)}.")


def forget(pad: Pad, matter: Matter | None) -> None:
    company_id = pad.member.company_id
    theirs = select(Policy).filter_by(taught_by=pad.member.id).order_by(Policy.arrival.desc()).limit(1)
    with pad.desk.store.read() as db:
        last = [
            p.id for p in db.scalars(theirs) if p.status == "active" and pad.now - p.taught_at < JUST_TAUGHT
        ]
        places = properties_of(db, company_id)
        today = hours_of(db, company_id).local(pad.now).date()
    if matter and matter.answer and matter.answer.lessons:
        policy_ids = [lesson.id for lesson in matter.answer.lessons]
    else:
        named = property_named(pad.text, places)
        near = [
            fact
            for place in ([named] if named else places[:NAMED_PROPERTIES])
            for fact in pad.desk.shelf.nearest(place.id, pad.text, today)
        ]
        about = (
            list(pad.desk.mind.recall(pad.text, near).fact_ids[:1])
            if near and len(words_of(pad.text)) > 2
            else []
        )
        policy_ids = about or last

    def write(db: Session) -> None:
        for policy in db.scalars(
            select(Policy).where(Policy.id.in_(policy_ids), Policy.status == "active")
        ).all():
            restored = policies.retract(db, policy, restore=True)
            pad.reply(f'Forgotten: "{policy.text}"')
            pad.said += [f'I\'m back to: "{older.text}"' for older in restored]
        if not pad.said:
            pad.reply("I couldn't tell what to forget, so nothing has changed. Which policy do you mean?")

    pad.writes.append(write)
