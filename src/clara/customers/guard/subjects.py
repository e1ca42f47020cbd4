"""A figure or time must be about the same thing in the sentence as in its fact.

This blocks only the plain case: the words beside a value belong to another value of its kind,
and none to its own.
"""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from clara.customers.guard.amounts import workings
from clara.customers.guard.evidence import Block
from clara.customers.guard.line import Line
from clara.customers.guard.sentences import split_sentences
from clara.facts import Fact
from clara.words.figures import find_figures, find_labels
from clara.words.numerals import fold
from clara.words.times import find_whens, weekdays_spanned

_CLAUSE_END = re.compile(r",\s|\s(?:and|or|but|plus|while|versus|vs\.?|than|y|o|pero|mas)\s|\s[-/]\s")
_COUNTS = re.compile(r" ?(?!(?:and|or|for|each|per|plus|y|o)\b)\w")  # "14 Race Street" is no price.
_FILLER = re.compile(
    "a|about|after|all|also|an|and|any|are|as|at|be|been|before|between|but|by|can|comes?|costs?|could|day|do"
    "|does|each|every|fees?|for|from|get|go|goes|has|have|here|how|i|if|in|is|it|its|just|ll|m|may|me|months?"
    "|monthly|mo|much|must|my|need|no|not|of|on|only|or|our|out|pays?|per|price|re|runs?|s|so|starts?|t|that"
    "|the|their|them|then|there|these|they|this|to|until|up|us|ve|was|we|what|when|which|will|with|would|you"
    "|your|yes|charged?|rate|residents?|opens?|closes?|available|hours?|d|within|one|time|total"
    "|al|con|de|del|el|en|es|la|las|los|mes|para|por|que|se|son|su|un|una"
)
_IMPLIED = {
    "renewal_offer": "rent renew renewal lease term offer new",
    "current_rent": "rent current now lease",
}


@dataclass(frozen=True)
class _Mention:
    kind: str
    values: frozenset[Hashable]
    start: int
    end: int
    weekday: int | None = None


@dataclass(frozen=True)
class _Subject:
    """A value with the words of its own clause, in order, and those that its whole sentence shares."""

    mention: _Mention
    own: tuple[str, ...]
    shared: frozenset[str]

    @property
    def words(self) -> frozenset[str]:
        return self.shared.union(self.own)


def check_subjects(line: Line) -> Block | None:
    now = line.evidence.now
    held = [subject for fact in line.facts for subject in _fact_subjects(fact, now)]
    drafted = _mentions(line.draft, now)
    for said in _subjects(line.text, now):
        kin = [each for each in held if each.mention.kind == said.mention.kind]
        sources = set(said.mention.values)
        if said.mention.kind == "money":
            sources.update(
                term for total, terms in workings(line) if total in said.mention.values for term in terms
            )
        holders = [each for each in kin if each.mention.values & sources]
        rivals = [each for each in kin if each not in holders]
        if not holders or not rivals:
            continue
        alone = sum(each.kind == said.mention.kind for each in drafted) == 1
        asked = frozenset(_words(line.evidence.asked, now)) if alone else frozenset()
        if all(any(_belongs_to(rival, holder, said, asked) for rival in rivals) for holder in holders):
            words = line.words(said.mention.start, said.mention.end)
            return line.block("number", f"The facts give {words} for something else.")
    return None


def _belongs_to(rival: _Subject, holder: _Subject, said: _Subject, asked: frozenset[str]) -> bool:
    theirs = [word for word in (*rival.own, *sorted(rival.shared)) if word not in holder.words]
    ours = holder.words - rival.words
    # A sentence that names neither thing is about what was asked.
    words = said.words if said.words.intersection((*theirs, *ours)) else asked
    hits, own_hits = words.intersection(theirs), words & ours
    exact, own_exact = ({word for word in each if " " in word} for each in (hits, own_hits))
    if (
        exact
        and not own_exact
        and {word.split()[0] for word in exact} & {word.split()[0] for word in ours if " " in word}
    ):
        return True
    if own_hits or not hits:
        return False
    # "Covered parking" may be the carport, though only the garage's fact says "parking".
    renamed = any(word in hits and before not in rival.words for before, word in pairwise(said.own))
    return len(hits) > 1 or theirs[0] in hits or (words is not asked and not renamed and not asked & ours)


def _fact_subjects(fact: Fact, now: datetime) -> list[_Subject]:
    implied = frozenset(_words(_IMPLIED.get(fact.kind, ""), now))
    parts = [part for sentence in split_sentences(fact.text) for part in sentence.split(";")]
    found = [_subjects(part, now) for part in parts]
    subjects = []
    for subject in (subject for each in found for subject in each):
        kind = subject.mention.kind
        others = [
            part
            for part, each in zip(parts, found, strict=True)
            if all(one.mention.kind != kind for one in each)
        ]
        heading = parts[0].partition(": ")[0] if parts[0].count(": ") > 1 else ""
        shared = subject.shared | implied | frozenset(_words(". ".join([heading, *others]), now))
        subjects.append(_Subject(subject.mention, subject.own, shared))
    return subjects


def _subjects(text: str, now: datetime) -> list[_Subject]:
    mentions = _mentions(text, now)
    cuts = [
        match.start()
        for match in _CLAUSE_END.finditer(fold(text))
        if not any(each.start < match.start() < each.end for each in mentions)
    ]
    clauses = list(zip([0, *cuts], [*cuts, len(text)], strict=True))
    subjects = []
    for mention in mentions:
        own: list[str] = []
        shared: set[str] = set()
        for start, end in clauses:
            inside = [each for each in mentions if each.kind == mention.kind and start <= each.start < end]
            words = [
                word
                for word in _words(text[start:end], now)
                if word.split()[0] != mention.kind or " " not in word
            ]
            if mention in inside:
                own = words
            elif not inside:
                shared.update(words)
        if mention.weekday is not None:
            own.append(f"date {mention.weekday}")
        subjects.append(_Subject(mention, tuple(own), frozenset(shared)))
    return subjects


def _mentions(text: str, now: datetime) -> list[_Mention]:
    figures = [figure for figure in find_figures(text) if figure.unit not in ("bedrooms", "bathrooms")]
    # Staff leave the dollar sign off every price or none, so a plain number beside a price is no price.
    signed = "$" in text
    found = [
        _Mention(
            "money" if figure.unit == "number" else figure.unit,
            frozenset([figure.value]),
            figure.start,
            figure.end,
        )
        for figure in figures
        if figure.unit != "number"
        or (figure.value >= 20 and not signed and not _COUNTS.match(text, figure.end))
    ]
    for when in find_whens(text, now):
        if when.clocks and when.clock_span:
            found.append(
                _Mention(
                    "clock",
                    frozenset(when.clocks),
                    *when.clock_span,
                    when.day.weekday() if when.day else None,
                )
            )
        if when.dated and when.day_span:
            found.append(_Mention("date", frozenset(when.days), *when.day_span))
    return found


def _words(text: str, now: datetime) -> list[str]:
    """Its telling words, stemmed. A value is one word however it is spelled, with a space: "months 12"."""
    figures, labels, whens = find_figures(text), find_labels(text), find_whens(text, now)
    exact = [
        f"{'unit' if each.unit == 'number' else each.unit} {each.value.normalize():f}" for each in figures
    ]
    exact += [f"unit {label.name}" for label in labels]
    weekdays = {when.day.weekday() for when in whens if when.day and not when.last_day} | weekdays_spanned(
        text
    )
    exact += [f"date {weekday}" for weekday in sorted(weekdays)]
    spans = [(each.start, each.end) for each in figures] + [(each.start, each.end) for each in labels]
    spans += [span for when in whens for span in (when.day_span, when.clock_span) if span]
    plain = [
        re.sub(r"(?:ing|ed|ly|al|es|e|s)$", "", match[0]) if len(match[0]) > 3 else match[0]
        for match in re.finditer(r"[a-z]+", fold(text))
        if not _FILLER.fullmatch(match[0]) and not any(start <= match.start() < end for start, end in spans)
    ]
    return plain + exact
