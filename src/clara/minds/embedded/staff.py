"""The judgments of what staff write."""

from clara.minds.embedded.extract import extract
from clara.minds.embedded.heads import reader_context
from clara.minds.embedded.model import Chances, Model, Scores
from clara.minds.judgments.approval import Approval
from clara.minds.judgments.fair_housing import Screening
from clara.minds.judgments.reader import Extracted, Handled, Outcome, Reading, StaffMessage
from clara.minds.judgments.staff_request import StaffRequest, StaffRequestKind

_OUTCOMES: dict[Outcome, tuple[str, ...]] = {
    "answer": ("policy", "oneoff"),
    "handled": ("will", "done", "back"),
    "question": ("question",),
    "note": ("note", "away", "pass", "thanks"),
    "unclear": ("unclear",),
}
_HANDLED: dict[str, Handled] = {"will": "following_up", "done": "done", "back": "back_to_you"}
_REQUESTS: dict[str, StaffRequestKind] = {
    "open": "whats_open",
    "text": "prefer_text",
    "email": "prefer_email",
    "away": "away",
    "returned": "returned",
    "move": "move_tour",
    "block": "block_tours",
    "leased": "unit_leased",
    "vacant": "unit_vacant",
    "rent": "unit_rent",
    "teach": "teach",
    "forget": "forget",
    "thanks": "thanks",
    "reply": "reply",
    "other": "other",
}
_LIKELY = 0.5
_WORDS_THAT_LEAN = 2


def _outcome(chances: Chances) -> Outcome:
    return max(_OUTCOMES, key=lambda outcome: chances.of(*_OUTCOMES[outcome]))


def read(model: Model, message: StaffMessage) -> Reading:
    scores = model.score("reader", message.text, reader_context(message.matter.path, message.matter.asked))
    if not scores.legible:
        return Reading(outcome="unclear", why="no words that the model can read")
    # Most of a long email is remarks and signature. The windows that say more must agree.
    windows = scores.by_window("reader")
    telling = [chances for chances in windows if _outcome(chances) not in ("note", "unclear")] or windows[:1]
    chances, outcome = telling[0], _outcome(telling[0])
    if any(_outcome(other) != outcome for other in telling):
        return Reading(outcome="unclear", why=f"its parts disagree: {', '.join(map(str, telling))}")
    sureness = chances.of(*_OUTCOMES[outcome])
    label = max(_OUTCOMES[outcome], key=chances.__getitem__)
    why = f"{outcome} {sureness:.2f} ({label} {chances[label]:.2f})"
    if sureness < model.thresholds.get(outcome, 0):
        return Reading(outcome="unclear", why=f"not sure enough: {why}")
    if outcome == "answer":
        return _answer(model, message, scores, chances, why)
    return Reading(
        outcome=outcome,
        handled=_HANDLED.get(label),
        away=label == "away",
        passes_on=label == "pass",
        bare_thanks=label == "thanks",
        why=why,
    )


def _answer(model: Model, message: StaffMessage, scores: Scores, chances: Chances, why: str) -> Reading:
    found = extract(scores)
    why += f", words for the customer {found.sureness:.2f}"
    if found.sureness < model.thresholds["reach"]:
        return Reading(outcome="unclear", why=f"not sure enough: {why}")
    for_everyone = chances["policy"] / chances.of("policy", "oneoff") >= model.thresholds["policy"]
    fact = Extracted(
        id="a1",
        text=found.text,
        scope="policy" if for_everyone else "one_off",
        leans=scores.most("lean") >= _LIKELY or len(found.text.split()) <= _WORDS_THAT_LEAN,
        temporary=scores.most("temp") >= _LIKELY,
    )
    return Reading(
        outcome="answer",
        facts=(fact,),
        still_open=message.matter.asked if scores.least("partial") >= _LIKELY else "",
        relaying=scores.most("interim") >= _LIKELY,
        sets_tour=scores.most("tour") >= _LIKELY,
        why=why,
    )


def staff_request(model: Model, text: str) -> StaffRequest:
    scores = model.score("staff", text)
    chances = scores.whole("staff")
    unsure = StaffRequest(kind="other", why=f"not sure enough: {chances}")
    if not scores.legible or chances[chances.best] < model.thresholds.get(chances.best, _LIKELY):
        return unsure
    if chances.best != "teach":
        return StaffRequest(kind=_REQUESTS[chances.best], why=str(chances))
    found = extract(scores)
    if found.sureness < model.thresholds["reach"]:
        return unsure
    return StaffRequest(
        kind="teach", policy=found.text, temporary=scores.most("temp") >= _LIKELY, why=str(chances)
    )


def approval(model: Model, text: str) -> Approval:
    scores = model.score("approval", text)
    chances = scores.whole("approval")
    why = str(chances)
    if scores.legible and scores.least("approval", "approve") >= model.thresholds["approve"]:
        return Approval(decision="approve", why=why)
    if chances["reject"] >= _LIKELY:
        return Approval(decision="reject", why=why)
    if chances["amend"] >= model.thresholds["answer"]:
        found = extract(scores)
        if found.sureness >= model.thresholds["reach"]:
            return Approval(decision="amend", amendment=found.text, why=why)
    return Approval(decision="other", why=why if chances.best == "other" else f"not sure enough: {why}")


def fair_housing(model: Model, asked: str, answer: str) -> Screening:
    worst = min(model.score("fair", answer, asked).by_window("fair"), key=lambda chances: chances["ok"])
    why = f"ok {worst['ok']:.2f}, unlawful {worst['unlawful']:.2f}, income {worst['income']:.2f}"
    if worst.of("unlawful", "income") < model.thresholds["concern"]:
        return Screening(concern="none", why=why)
    return Screening(
        concern="source_of_income" if worst["income"] > worst["unlawful"] else "protected_class", why=why
    )
