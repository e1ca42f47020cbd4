"""Turning a statement from staff into a lesson: is it new, what does it replace, when does it end?"""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from clara.facts import Fact
from clara.knowledge.shelf import Shelf
from clara.matters.matter import Lesson
from clara.minds.judgments.compare import Comparison
from clara.minds.mind import Mind
from clara.words.contacts import words_of
from clara.words.figures import figures_missing
from clara.words.spelling import excerpt, sentence
from clara.words.times import find_whens

UNDATED_SPECIAL = timedelta(days=7)
"""How long a special or a closure is used while Clara waits to hear its end date."""


def standing_alone(question: str, answer: str) -> str:
    """An answer such as "yes" or "$40", made to carry its meaning without the conversation."""
    return f'The answer to "{excerpt(question, 160)}" is: {sentence(answer)}'


def from_a_sheet(question: str, answer: str) -> str:
    """A sheet's answer that is bare ("Yes."), or that never names its topic, keeps its question."""
    asked, said = ({w.removesuffix("s") for w in words_of(text) if len(w) > 3} for text in (question, answer))
    return answer if len(words_of(answer)) > 3 and asked & said else f"{question} {answer}".strip()


def compare(mind: Mind, statement: str, older: Sequence[Fact]) -> Comparison:
    """The mind's comparison, held to the figures: a statement with a new figure never merely agrees."""
    same = tuple(fact.id for fact in older if words_of(fact.text) == words_of(statement))
    if same or not older:
        return Comparison(agrees=same)
    verdict = mind.compare(statement, older)
    changed = [f.id for f in older if f.id in verdict.agrees and figures_missing(statement, f.text)]
    agrees = tuple(fact_id for fact_id in verdict.agrees if fact_id not in changed)
    return Comparison(agrees=agrees, replaces=(*verdict.replaces, *changed), why=verdict.why)


def last_day_in(text: str, now: datetime) -> date | None:
    return max((day for when in find_whens(text, now) if (day := when.last_day or when.day)), default=None)


def policy_lesson(
    mind: Mind, shelf: Shelf, property_id: str, statement: Fact, now: datetime, *, temporary: bool
) -> Lesson | None:
    """The lesson in a statement that is true for everyone, or None if Clara already knows it.

    `now` is the property's local time.
    """
    known = shelf.nearest(property_id, f"{statement.question} {statement.text}".strip(), now.date())
    verdict = compare(mind, statement.text, known)
    if verdict.agrees and not verdict.replaces and not temporary:
        return None
    ends_on = last_day_in(statement.text, now) if temporary else None
    undated = temporary and ends_on is None
    return Lesson(
        id=statement.id,
        text=statement.text,
        question=statement.question,
        for_everyone=True,
        # A special passes; the standing policy must still be there afterwards.
        replaces=() if temporary else verdict.replaces,
        ends_on=now.date() + UNDATED_SPECIAL if undated else ends_on,
        needs_end_date=undated,
    )
