"""A verdict that fits its schema can still invent. Each is held here to what the model was shown."""

import re
from collections.abc import Iterable, Sequence

from clara.facts import Draft, Fact
from clara.minds.judgments.approval import Approval
from clara.minds.judgments.claims import Claims
from clara.minds.judgments.compare import Comparison
from clara.minds.judgments.context import MatterView
from clara.minds.judgments.customer import CustomerMessage, Understanding
from clara.minds.judgments.reader import Reading
from clara.minds.judgments.recall import Recall
from clara.minds.judgments.same_question import SameQuestion
from clara.minds.judgments.staff_request import StaffRequest
from clara.minds.judgments.stuck import Stuck
from clara.minds.judgments.which_matter import MatterChoice
from clara.minds.mind import MindUnreadable
from clara.words.contacts import mentions
from clara.words.figures import figures_missing
from clara.words.numerals import fold

_WORD = re.compile(r"[^\W_]+")
_MARKS = r"[^\w\s]{0,4}"


class Refused(MindUnreadable):
    def __init__(self, reason: str) -> None:
        super().__init__(f"The model's verdict was refused: {reason}.")


def understanding(verdict: Understanding, message: CustomerMessage) -> Understanding:
    thread = "\n".join([*(turn.text for turn in message.turns), message.text])
    if any(figures_missing(request.question, thread) for request in verdict.requests if request.question):
        raise Refused("a reworded question holds a figure that nobody wrote")
    requests = tuple(
        request.model_copy(update={"text": _as_written(request.text, message.text)})
        for request in verdict.requests
    )
    name = verdict.name if mentions(message.text, verdict.name) else ""
    return verdict.model_copy(update={"requests": requests, "name": name})


def stuck(verdict: Stuck) -> Stuck:
    """A verdict that is half a hand-off is a hand-off."""
    task = "emergency" if verdict.life_at_risk else verdict.task
    if verdict.path == "ask" and task == "knowledge" and not verdict.accommodation:
        return verdict
    return verdict.model_copy(update={"path": "handoff", "task": "other" if task == "knowledge" else task})


def recall(verdict: Recall, facts: Sequence[Fact]) -> Recall:
    return Recall(fact_ids=_known(verdict.fact_ids, facts, "fact"), why=verdict.why)


def same_question(verdict: SameQuestion, matters: Sequence[MatterView]) -> SameQuestion:
    if not verdict.matter_id:
        return SameQuestion(matter_id=None, why=verdict.why)
    _known([verdict.matter_id], matters, "matter")
    return verdict


def matter_choice(verdict: MatterChoice, matters: Sequence[MatterView]) -> MatterChoice:
    return verdict.model_copy(update={"matter_ids": _known(verdict.matter_ids, matters, "matter")})


def reading(verdict: Reading, staff_text: str) -> Reading:
    """Only the fields that belong to the outcome are kept, so nothing but an answer carries facts."""
    match verdict.outcome:
        case "answer":
            said = [fact for fact in verdict.facts if fact.text.strip()]
            if not said:
                return Reading(outcome="unclear", why="It was read as an answer, with nothing to pass on.")
            for fact in said:
                _staffs_own_figures(fact.text, staff_text)
            facts = [fact.model_copy(update={"id": f"a{number}"}) for number, fact in enumerate(said, 1)]
            verdict = verdict.model_copy(update={"facts": tuple(facts)})
            kept = {"facts", "still_open", "relaying", "sets_tour"}
        case "handled":
            if verdict.handled is None:
                raise Refused("it says handled, and not how")
            kept = {"handled"}
        case "note":
            kept = {"away", "passes_on", "bare_thanks"}
        case "question" | "unclear":
            kept = set()
    return Reading.model_validate(verdict.model_dump(include={"outcome", "why", *kept}))


def staff_request(verdict: StaffRequest, staff_text: str) -> StaffRequest:
    if verdict.kind != "teach":
        return StaffRequest(kind=verdict.kind, why=verdict.why)
    if not verdict.policy.strip():
        raise Refused("it says teach, and gives no policy")
    _staffs_own_figures(verdict.policy, staff_text)
    return verdict


def approval(verdict: Approval, staff_text: str) -> Approval:
    if verdict.decision == "approve" and verdict.amendment.strip():
        raise Refused("it both approves the draft and changes it")
    if verdict.decision != "amend":
        return Approval(decision=verdict.decision, why=verdict.why)
    if not verdict.amendment.strip():
        raise Refused("it says amend, and gives no new words")
    _staffs_own_figures(verdict.amendment, staff_text)
    return verdict


def comparison(verdict: Comparison, older: Sequence[Fact]) -> Comparison:
    agrees, replaces = _known(verdict.agrees, older, "fact"), _known(verdict.replaces, older, "fact")
    if set(agrees) & set(replaces):
        raise Refused("it both keeps and replaces the same fact")
    return Comparison(agrees=agrees, replaces=replaces, why=verdict.why)


def draft(verdict: Draft, facts: Sequence[Fact]) -> Draft:
    sentences = tuple(sentence for sentence in verdict.sentences if sentence.text.strip())
    declared = _known((each for sentence in sentences for each in sentence.fact_ids), facts, "fact")
    # Staff are told that their answer went, and a customer must hear of whatever Clara did.
    if not sentences or any(fact.id not in declared for fact in facts):
        raise Refused("the draft leaves out a fact that it had to state")
    return Draft(sentences=sentences)


def claims(verdict: Claims, statements: int) -> Claims:
    if len(verdict.claims) != statements:
        raise Refused(f"it has {len(verdict.claims)} claims for {statements} statements")
    return verdict


def _known(ids: Iterable[str], shown: Sequence[Fact | MatterView], noun: str) -> tuple[str, ...]:
    cited = tuple(dict.fromkeys(ids))
    if not {each.id for each in shown}.issuperset(cited):
        raise Refused(f"it cites a {noun} id that it was not given")
    return cited


def _staffs_own_figures(text: str, staff_text: str) -> None:
    if figures_missing(text, staff_text):
        raise Refused("it holds a figure, date or time that the staff message does not")


def _as_written(copied: str, message: str) -> str:
    """The stretch of the message that was copied. Models tidy case, accents and punctuation as they copy."""
    copied = copied.strip()
    words = _WORD.findall(fold(copied))
    if not words and copied and copied in message:
        return copied
    whole_words = r"(?<![^\W_])" + r"[\W_]+".join(map(re.escape, words)) + r"(?![^\W_])"
    for found in re.finditer(_MARKS + whole_words + _MARKS, fold(message)) if words else ():
        stretch = message[found.start() : found.end()]
        # A stretch that ends inside "$1,500" would name another amount.
        if not figures_missing(stretch, message):
            return stretch
    raise Refused("a request's text is not one stretch of the customer's own words")
