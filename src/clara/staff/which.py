"""Which matter is a staff message about? Clara never guesses "the latest"."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.customers.judging import view_of
from clara.matters.matter import Matter
from clara.staff.names import named_in
from clara.staff.pad import Pad
from clara.store.matters import IS_OPEN, matters_where
from clara.store.offices import team_of
from clara.store.tables import Customer, MatterRow
from clara.store.threads import sent_to
from clara.words import spelling
from clara.words.contacts import words_of

STILL_A_CANDIDATE = timedelta(days=1)
MOST_CANDIDATES = 12
MOST_CHOICES = 6
ONLY_A_CHOICE = 4
"""A reply to "which one?" of so few words is a choice; a longer one may be a new answer."""


@dataclass(frozen=True)
class Found:
    matters: tuple[Matter, ...] = ()
    sure: bool = False
    """There is one, and it needs no confirming."""

    @classmethod
    def among(cls, matters: list[Matter]) -> "Found":
        return cls(tuple(matters), len(matters) == 1)


def named_matters(db: Session, pad: Pad) -> list[Matter]:
    """Open and lately closed matters, anyone's, whose customer the message names."""
    company_id = pad.member.company_id
    people = select(Customer.id, Customer.name).join(MatterRow).where(MatterRow.company_id == company_id)
    lately = MatterRow.closed_at > pad.now - STILL_A_CANDIDATE
    said = {word[:2] for word in words_of(pad.text)}
    names = {
        customer_id: name
        for condition in (IS_OPEN, lately)
        for customer_id, name in db.execute(people.where(condition))
        if not name.isascii() or any(word[:2] in said for word in name.lower().split())
    }
    team = frozenset(word for member in team_of(db, company_id) for word in words_of(member.name))
    named = named_in(pad.text, names, besides=team)
    theirs = matters_where(db, MatterRow.customer_id.in_(named), limit=50) if named else []
    return [matter for matter in theirs if _is_candidate(matter, pad)]


def _is_candidate(matter: Matter, pad: Pad) -> bool:
    return matter.closed_at is None or pad.now - matter.closed_at < STILL_A_CANDIDATE


def _open_first(matters: list[Matter]) -> list[Matter]:
    return [matter for matter in matters if matter.is_open] or matters


def by_topic(pad: Pad, text: str, matters: list[Matter]) -> tuple[list[Matter], bool]:
    """The matters that the text identifies, and whether it reads as a reply if it identifies none."""
    with pad.desk.store.read() as db:
        views = [view_of(matter, db.get_one(Customer, matter.question.customer_id)) for matter in matters]
    choice = pad.desk.mind.which_matter(text, views)
    return [matter for matter in matters if matter.id in choice.matter_ids], choice.reads_as_reply


def last_written_about(db: Session, pad: Pad) -> str | None:
    return next((row.matter_id for row in sent_to(db, pad.member.thread, pad.now, 1)), None)


def from_headers(pad: Pad, matter_id: str) -> Found:
    with pad.desk.store.read() as db:
        matter = db.get_one(MatterRow, matter_id).matter
        others = [m for m in named_matters(db, pad) if m.question.customer_id != matter.question.customer_id]
    return Found.among([matter, *_open_first(others)])


def from_words(pad: Pad, *, is_reply: bool) -> Found:
    """`is_reply`: the message has already been judged to read as a reply."""
    with pad.desk.store.read() as db:
        named = named_matters(db, pad)
        told = [row.matter_id for row in sent_to(db, pad.member.thread, pad.now, 40)]
        theirs = matters_where(db, MatterRow.id.in_(set(told) - {None}))
        owned = matters_where(db, MatterRow.owner_id == pad.member.id, IS_OPEN, limit=MOST_CANDIDATES)
    if len(named) > 1:
        identified, _ = by_topic(pad, pad.text, named[-MOST_CANDIDATES:])
        one_customer = len({matter.question.customer_id for matter in named}) == 1
        return Found.among(_open_first(identified if one_customer and identified else named))
    if named:
        return Found.among(named)
    mine = {m.id: m for m in (*theirs, *owned) if _is_candidate(m, pad) and not m.joined_to}
    candidates = sorted(mine.values(), key=lambda matter: matter.is_open)[-MOST_CANDIDATES:]
    if not candidates:
        return Found()
    identified, reads_as_reply = by_topic(pad, pad.text, candidates)
    if identified:
        return Found.among(_open_first(identified))
    if not (reads_as_reply or is_reply):
        return Found()
    last = told[0] if told else None
    fits = [matter for matter in candidates if matter.is_open or matter.id == last]
    return Found(tuple(fits), len(fits) == 1 and fits[0].id == last)


def ask_which(pad: Pad, matters: tuple[Matter, ...]) -> None:
    shown = matters[-MOST_CHOICES:]
    with pad.desk.store.read() as db:
        names = [db.get_one(Customer, matter.question.customer_id).short_label for matter in shown]
    choices = [
        f'{name} ("{spelling.excerpt(m.question.asked, 50)}")' for name, m in zip(names, shown, strict=True)
    ]
    if len(choices) == 1:
        question = f"Is that about {choices[0]}?"
    else:
        numbered = [f"{number}) {choice}" for number, choice in enumerate(choices, 1)]
        question = f"Which one is that about: {spelling.series(numbered, 'or')}?"
    pad.ask(f"{question} Nothing sent yet.", "which_matter", matter_ids=[matter.id for matter in shown])


def _repeated(reply: str, matters: list[Matter]) -> list[Matter]:
    """The one choice whose own words a short reply repeats, as in "the parking one"."""
    said = words_of(reply)
    longest = max(said, key=len, default="") if len(said) <= ONLY_A_CHOICE else ""
    repeated = [
        matter for matter in matters if len(longest) > 3 and longest in words_of(matter.question.asked)
    ]
    return repeated if len(repeated) == 1 else []


def chosen(pad: Pad, reply: str, matter_ids: list[str]) -> Found:
    """What a reply to "which one?" picks: by number, name or topic, or by a yes to the only choice."""
    with pad.desk.store.read() as db:
        matters = [db.get_one(MatterRow, matter_id).matter for matter_id in matter_ids]
        names = {m.id: db.get_one(Customer, m.question.customer_id).label for m in matters}
    if (number := reply.strip(" #.)")) in [str(n) for n in range(1, len(matters) + 1)]:
        return Found.among([matters[int(number) - 1]])
    named = [matter for matter in matters if matter.id in named_in(reply, names)]
    if len(named) == 1:
        return Found.among(named)
    identified = by_topic(pad, reply, named or matters)[0] or _repeated(reply, named or matters)
    if not identified and len(matters) == 1 and pad.desk.mind.approval(reply, pad.text).decision == "approve":
        return Found.among(matters)
    return Found.among(identified or named)
