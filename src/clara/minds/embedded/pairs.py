"""The judgments that set one text beside others, each pair alone."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from clara.facts import Fact
from clara.minds.embedded.heads import fact_context
from clara.minds.embedded.model import WINDOW, Model
from clara.minds.embedded.wording import tidy
from clara.minds.judgments.claims import Claim, ClaimKind, Statement
from clara.minds.judgments.compare import Comparison
from clara.minds.judgments.context import MatterView
from clara.minds.judgments.recall import Recall
from clara.minds.judgments.same_question import SameQuestion
from clara.minds.judgments.which_matter import MatterChoice

_CLAIMS: dict[str, ClaimKind] = {
    "fact": "fact",
    "booked": "tour_booked",
    "moved": "tour_moved",
    "cancelled": "tour_cancelled",
    "renewed": "renewal_accepted",
    "did": "other_action",
    "tour": "tour_time",
    "promise": "promise",
    "named": "named_promise",
}
_LIKELY = 0.5
_FACTS_AT_ONCE = 2
_AKIN = 0.2
"""Statements less alike than this are on different points. In the corpus, 99 in 100 on one point pass 0.3."""


def _over(chances: Mapping[str, float], threshold: float) -> tuple[str, ...]:
    """Best first."""
    return tuple(sorted((key for key in chances if chances[key] >= threshold), key=lambda key: -chances[key]))


def _why(label: str, chances: Mapping[str, float]) -> str:
    best = ", ".join(f"{key} {chances[key]:.2f}" for key in _over(chances, 0)[:3])
    return f"{label}: {best or 'nothing to judge'}"


def recall(model: Model, question: str, facts: Sequence[Fact]) -> Recall:
    """`facts` come nearest first. Once some answer, she stops at the first two that add nothing."""

    def chance(fact: Fact) -> float:
        return model.score_pair("recall", question, fact_context(fact.question, fact.text)).most("recall")

    chances: dict[str, float] = {}
    found: tuple[str, ...] = ()
    with ThreadPoolExecutor(_FACTS_AT_ONCE) as pool:
        for start in range(0, len(facts), _FACTS_AT_ONCE):
            some = facts[start : start + _FACTS_AT_ONCE]
            chances.update(zip((fact.id for fact in some), pool.map(chance, some), strict=True))
            earlier, found = found, _over(chances, model.thresholds["recall"])
            if found and found == earlier:
                break
    return Recall(fact_ids=found, why=_why("answers", chances))


def same_question(model: Model, text: str, matters: Sequence[MatterView]) -> SameQuestion:
    chances = {matter.id: model.score_pair("same", text, matter.asked).most("same") for matter in matters}
    same = _over(chances, model.thresholds["same"])
    return SameQuestion(matter_id=same[0] if same else None, why=_why("same", chances))


def which_matter(model: Model, text: str, matters: Sequence[MatterView]) -> MatterChoice:
    scores = {matter.id: model.score_pair("belongs", text, matter.asked) for matter in matters}
    chances = {key: score.most("belongs") for key, score in scores.items()}
    reply = max((score.most("belongs", "yes", "any") for score in scores.values()), default=0.0)
    named = _over(chances, model.thresholds["belongs"])
    why = f"{_why('about', chances)}; a reply {reply:.2f}"
    return MatterChoice(matter_ids=named, reads_as_reply=not named and reply >= _LIKELY, why=why)


def compare(model: Model, statement: str, older: Sequence[Fact]) -> Comparison:
    new, *vectors = model.embed([statement, *(fact.text for fact in older)])
    akin = [fact for fact, vector in zip(older, vectors, strict=True) if vector @ new >= _AKIN]
    scores = {fact.id: model.score_pair("compare", statement, fact.text) for fact in akin}
    agrees = {key: score.least("compare", "agrees") for key, score in scores.items()}
    changes = {key: score.most("compare", "changes") for key, score in scores.items()}
    return Comparison(
        agrees=_over(agrees, model.thresholds["agrees"]),
        replaces=_over(changes, model.thresholds["changes"]),
        why=f"{_why('agrees', agrees)}; {_why('changes', changes)}",
    )


def claim(model: Model, asked: str, statement: Statement) -> Claim:
    scores = model.score("claim", statement.text, asked)
    chances = {label: scores.most(f"claim.{label}") for label in _CLAIMS}
    support = _support(model, statement)
    return Claim(
        kinds=tuple(kind for label, kind in _CLAIMS.items() if chances[label] >= _LIKELY),
        supported=support >= model.thresholds["support"],
        why=f"{_why('claims', chances)}; supported {support:.2f}",
    )


def _support(model: Model, statement: Statement) -> float:
    facts = [tidy(fact.text) for fact in statement.facts]
    if not facts:
        return 0.0
    if tidy(statement.text) in facts:  # A fact backs its own words.
        return 1.0
    scores = model.score_pair("support", statement.text, " ".join(facts))
    return scores.most("support") if len(scores.tokens) <= WINDOW else scores.least("support")
