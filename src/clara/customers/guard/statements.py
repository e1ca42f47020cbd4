"""What the mind is shown for a sentence: its declared facts, and what code has already established."""

from datetime import datetime

from clara.customers.guard.amounts import is_held, is_worked_out
from clara.customers.guard.line import Line
from clara.facts import Action, Fact
from clara.minds.judgments.claims import Statement
from clara.words.figures import find_figures
from clara.words.times import find_whens

_DONE: dict[Action, str] = {
    "tour_booked": "Your tour has been booked.",
    "tour_moved": "Your tour has been moved.",
    "tour_cancelled": "Your tour has been cancelled.",
    "renewal_accepted": "Your renewal has been accepted.",
    "matter_opened": "This has been passed to the team, who will follow up.",
}


def statement_for(line: Line) -> Statement:
    text, evidence = line.text, line.evidence
    rows = [
        fact.model_copy(update={"text": _respelled(fact.text, text, evidence.now)}) for fact in line.facts
    ]
    rows += [
        Fact(id=f"sum_{place}", kind="record", text=f"That works out to {text[figure.start : figure.end]}.")
        for place, figure in enumerate(find_figures(text), 1)
        if not is_held(figure, line) and is_worked_out(figure, line)
    ]
    rows += [Fact(id=action, kind="action", text=_DONE[action]) for action in sorted(evidence.actions)]
    for place, tour in enumerate(evidence.tours, 1):
        when = f"{tour:%A, %B} {tour.day} at {tour.hour % 12 or 12}:{tour:%M %p}"
        said = _respelled(f"Your tour is {when}.", text, evidence.now)
        rows.append(Fact(id=f"tour_{place}", kind="calendar", text=said))
    return Statement(text=text, facts=tuple(rows))


def _respelled(fact: str, sentence: str, now: datetime) -> str:
    """Equal values take the sentence's spelling, so that the model has no arithmetic or calendar to do."""
    stated, named = find_figures(sentence), find_whens(sentence, now)
    swaps = [
        (held.start, held.end, sentence[figure.start : figure.end])
        for held in find_figures(fact)
        for figure in stated
        if figure.equals(held) and "number" not in (figure.unit, held.unit)
    ]
    swaps += [
        (*held.day_span, sentence[slice(*when.day_span)])
        for held in find_whens(fact, now)
        for when in named
        if held.day_span and when.day_span and held.dated and not (held.last_day or when.last_day)
        if held.day and when.includes_day(held.day)
    ]
    limit = len(fact)
    for start, end, words in sorted(swaps, reverse=True):
        if end <= limit:
            fact, limit = fact[:start] + words + fact[end:], start
    return fact
