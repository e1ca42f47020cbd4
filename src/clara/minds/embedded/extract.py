"""Cuts the words that are meant for a customer out of a staff message."""

import re
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from clara.minds.embedded.heads import HEADS
from clara.minds.embedded.model import Scores
from clara.minds.embedded.wording import readdress

# A word keeps its punctuation, so no cut falls inside "$1,200.50" or "9:30".
_WORD = re.compile(r"\S+?(?:\.{2,}|…|—|--|[,.!?](?<=[a-z]{2}.)(?=[A-Z])|(?=\s|$))")
_CLAUSE_END = re.compile(r"[.,;:!?…)—–-][\"'”]?$")
_CUT_COST, _CUT_COST_AT_CLAUSE = 2.0, 0.3
"""In log odds: how much evidence a cut needs."""


@dataclass(frozen=True)
class Extract:
    text: str
    """Addressed to the customer; empty when nothing is meant for them."""
    sureness: float
    """Of the least certain clause that it holds."""


def extract(scores: Scores) -> Extract:
    text = scores.text
    reach = scores.by_token("reach")[:, 1]
    words = [(word, at) for word in _WORD.finditer(text) if (at := scores.tokens.within(*word.span()))]
    if not words:
        return Extract("", 0.0)
    places = [word.span() for word, _ in words]
    chances = np.array([reach[at].mean() for _, at in words]).clip(1e-4, 1 - 1e-4)
    opens = [
        at == 0 or _new_clause(text[slice(*places[at - 1])], text[places[at - 1][1] : start + 1])
        for at, (start, _) in enumerate(places)
    ]
    kept = _smooth(np.log(chances / (1 - chances)).tolist(), opens)
    clause_of = np.cumsum(opens)
    parts, sureness = [], 1.0
    for keep, group in groupby(range(len(words)), key=kept.__getitem__):
        run = list(group)
        start, end = places[run[0]][0], places[run[-1]][1]
        if keep and re.search(r"[^\W_]", text[start:end]):  # An emoji or a dash alone answers nothing.
            for _, clause in groupby(run, key=clause_of.__getitem__):
                sureness = min(sureness, float(chances[list(clause)].mean()))
            parts.append(_addressed(scores, start, end))
    return Extract(_joined(parts), sureness if parts else 0.0)


def _new_clause(previous: str, gap: str) -> bool:
    return "\n" in gap or gap.endswith("(") or bool(_CLAUSE_END.search(previous))


def _smooth(odds: list[float], opens: list[bool]) -> list[bool]:
    """The likeliest choice of words, given that cuts are few and fall mostly between clauses."""
    out, kept = 0.0, 0.0
    came_from = []
    for evidence, edge in zip(odds, opens, strict=True):
        cost = _CUT_COST_AT_CLAUSE if edge else _CUT_COST
        came_from.append((kept - cost > out, kept >= out - cost))
        out, kept = max(out, kept - cost), max(kept, out - cost) + evidence
    path = [kept > out]
    for step in reversed(came_from[1:]):
        path.append(step[path[-1]])
    return path[::-1]


def _addressed(scores: Scores, start: int, end: int) -> str:
    part = scores.text[start:end]
    pronouns = scores.by_token("pronoun")
    forms: dict[tuple[int, int], str] = {}
    for word in re.finditer(r"[^\W\d]+(?:['’][^\W\d]+)?", part):
        tokens = scores.tokens.within(start + word.start(), start + word.end())
        if tokens and pronouns[tokens[0], 0] < 0.5:
            forms[word.span()] = HEADS["pronoun"][1 + int(pronouns[tokens[0], 1:].argmax())]
    part = readdress(part, forms).strip(" ,;:–—")
    part = re.sub(r"\s+-+$|\.{2,}$|…$", "", part)
    for left, right in ("()", "“”"):
        if part.count(left) != part.count(right):
            part = part.removeprefix(left).removesuffix(right)
    return re.sub(r'^"|"(?=\W?$)', "", part) if part.startswith('"') or part.count('"') == 1 else part


def _joined(parts: list[str]) -> str:
    joined = ""
    for part in parts:
        if joined:
            joined += " " if joined[-1] in ".!?" else ". "
            part = part if "@" in part.split()[0] else part[0].upper() + part[1:]
        joined += part
    return joined
