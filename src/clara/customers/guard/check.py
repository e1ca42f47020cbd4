"""The guard: may this draft go out?

A model reads what each sentence claims. Everything else is compared exactly.
"""

from collections.abc import Sequence
from dataclasses import replace

from clara.customers.guard import amounts, dates, deeds, subjects
from clara.customers.guard.evidence import Block, Evidence
from clara.customers.guard.line import FROM_STAFF, Line
from clara.customers.guard.sentences import same_words, split_sentences
from clara.customers.guard.statements import statement_for
from clara.facts import Draft, Fact, Sentence
from clara.minds.mind import Mind, MindUnreadable

_SIGNATURE = "Clara"


def check(draft: Draft, evidence: Evidence, mind: Mind) -> Block | None:
    """The first reason to withhold the draft, if there is one. Raises MindError if it cannot be read."""
    if block := check_declared(draft, evidence):
        return block
    blocks = (check_line(line) for line in _read(draft, evidence, mind))
    return next(filter(None, blocks), None)


def declaring_all(text: str, facts: Sequence[Fact]) -> Draft:
    """A draft of this text in which each sentence declares every fact."""
    ids = tuple(fact.id for fact in facts)
    return Draft(sentences=tuple(Sentence(text=each, fact_ids=ids) for each in split_sentences(text)))


def check_declared(draft: Draft, evidence: Evidence) -> Block | None:
    known = {fact.id for fact in evidence.facts}
    for sentence in draft.sentences:
        if not known.issuperset(sentence.fact_ids):
            detail = "It cites a fact that Clara does not have."
            return Block(why="untraced", sentence=sentence.text, detail=detail)
    return None


def check_line(line: Line) -> Block | None:
    if _quoted(line):
        return deeds.check_named_promise(line, quoted=True) or dates.check_tour_time(line)
    return (
        deeds.check_actions(line)
        or dates.check_tour_time(line)
        or deeds.check_named_promise(line)
        or deeds.check_promise(line)
        or amounts.check_figures(line)
        or amounts.check_labels(line)
        or dates.check_dates(line)
        or subjects.check_subjects(line)
        or check_support(line)
    )


def check_support(line: Line) -> Block | None:
    if line.claims("fact") and not (line.claim.supported and (line.facts or line.evidence.tours)):
        return line.block("untraced", "No fact that Clara has says this.")
    return None


def _quoted(line: Line) -> list[Fact]:
    return [fact for fact in line.facts if same_words(line.text, fact.text)]


def _needs_reading(line: Line) -> bool:
    """A fact row, word for word, is its own proof, unless staff put a teammate or a time in it."""
    if same_words(line.text, _SIGNATURE):
        return False
    quoted = _quoted(line)
    if not all(fact.kind in FROM_STAFF for fact in quoted):
        return False
    return not quoted or deeds.names_teammate(line.text, line.evidence.team) or bool(line.whens)


def _read(draft: Draft, evidence: Evidence, mind: Mind) -> list[Line]:
    lines = [
        Line(
            each.text,
            tuple(fact for fact in evidence.facts if fact.id in each.fact_ids),
            draft.text,
            evidence,
        )
        for each in draft.sentences
    ]
    unread = list(filter(_needs_reading, lines))
    if not unread:
        return []
    claims = mind.claims(evidence.asked, [statement_for(line) for line in unread])
    if len(claims) != len(unread):
        raise MindUnreadable(f"{len(unread)} sentences were sent, and {len(claims)} readings came back")
    return [replace(line, claim=claim) for line, claim in zip(unread, claims, strict=True)]
