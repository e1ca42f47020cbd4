"""The judgments of what customers write."""

import re
from typing import cast

import numpy as np

from clara.facts import CustomerRole, Task
from clara.minds.embedded.heads import customer_context
from clara.minds.embedded.model import Model, Scores
from clara.minds.judgments.customer import CustomerMessage, Request, RequestKind, Understanding
from clara.minds.judgments.stuck import Stuck

_KINDS: dict[str, RequestKind] = {
    "ask": "question",
    "person": "needs_person",
    "emergency": "emergency",
    "units": "units",
    "book": "book_tour",
    "move": "move_tour",
    "cancel": "cancel_tour",
    "when": "tour_time",
    "quote": "quote_renewal",
    "accept": "accept_renewal",
    "record": "record",
    "chase": "chase",
    "drop": "drop",
    "missed": "missed",
    "optout": "opt_out",
    "ai": "is_ai",
    "yes": "yes",
    "no": "no",
    "detail": "detail",
    "hello": "greeting",
    "thanks": "thanks",
}
_HARD_TO_UNDO = ("accept", "cancel", "optout", "drop")
_HER_OWN_WORK = ("units", "book", "move", "when", "quote")
_COURTESIES = ("hello", "thanks")
_OUTSIDE, _FIRST, _INSIDE = range(3)
_LIKELY, _SURE = 0.5, 0.7
_LONG = 120


def understand(model: Model, message: CustomerMessage) -> Understanding:
    if not message.text.strip():
        return Understanding(requests=(Request(kind="detail", text=message.text),), why="no words")
    said = {turn.speaker: turn.text for turn in message.turns}
    scores = model.score("customer", message.text, customer_context(message.role, said.get("clara", "")))
    judged = [_request(model, scores, *place, said.get("customer", "")) for place in _split(scores)]
    requests = [request for request, _ in judged]
    reasons = [why for _, why in judged]
    danger = scores.most("danger", "property", "life")
    # Over a long text this reading drifts upward, and the requests' own kinds are the better guide.
    enough = _SURE if len(scores.tokens) > _LONG else model.thresholds["emergency"]
    if danger >= enough and all(request.kind != "emergency" for request in requests):
        emergency = Request(kind="emergency", text=message.text.strip())
        others = [request for request in requests if request.kind != "needs_person"]
        requests = [emergency, *(others if len(requests) > 1 else [])]
        reasons.append(f"emergency {danger:.2f}")
    return Understanding(
        requests=tuple(requests),
        language="es" if scores.whole("language")["es"] >= _SURE else "en",
        name=_name(scores),
        why=", ".join(reasons),
    )


def _split(scores: Scores) -> list[tuple[int, int]]:
    """Where each request starts and ends. In doubt, the whole message is one."""
    text, tags = scores.text, scores.by_token("request")
    whole = [(len(text) - len(text.lstrip()), len(text.rstrip()))]
    places: list[tuple[int, int]] = []
    outside: list[float] = []
    gap = 0
    for word in re.finditer(r"\S+", text):
        tokens = scores.tokens.within(*word.span())
        if not tokens:
            continue
        left_out = float(tags[tokens, _OUTSIDE].min())
        if left_out >= _LIKELY:
            outside.append(left_out)
            gap += 1
            continue
        first = tags[tokens, _FIRST].max() > tags[tokens[0], _INSIDE]
        if places and not first and gap <= 2:
            places[-1] = (places[-1][0], word.end())
        else:
            places.append(word.span())
        gap = 0
    if not places or sum(chance < _SURE for chance in outside) > 3:
        return whole
    # A lone word beside a longer request is a stray cut, unless it is clearly a request of its own.
    for start, end in places:
        tokens = scores.tokens.within(start, end)
        kind = scores.over("kind", tokens)
        if (
            len(places) > 1
            and len(text[start:end].split()) == 1
            and min(kind[kind.best], tags[tokens[0], _FIRST]) < _SURE
        ):
            return whole
    return places


def _request(model: Model, scores: Scores, start: int, end: int, earlier: str) -> tuple[Request, str]:
    text, tokens = scores.text[start:end].rstrip(",;"), scores.tokens.within(start, end) or [0]
    chances = scores.over("kind", tokens)
    label, why = chances.best, str(chances)
    if label in _COURTESIES and chances.of(*_COURTESIES, "yes", "no", "detail") < _SURE:
        # A courtesy gets no follow-up, so a request mistaken for one would be lost.
        label = max(chances.keys() - _COURTESIES, key=chances.__getitem__)
        why = f"not sure enough: {why}"
    enough = model.thresholds["act"] if label in _HARD_TO_UNDO else _LIKELY if label in _HER_OWN_WORK else 0
    if chances[label] < enough:
        label, why = "person", f"not sure enough: {why}"
    leans = earlier and scores.over("follows", tokens)["yes"] >= _LIKELY
    request = Request(
        kind=_KINDS[label],
        text=text or scores.text[start:end],
        question=f"{earlier} {text}" if leans else "",
        personal=label == "ask" and scores.over("personal", tokens)["yes"] >= model.thresholds["personal"],
    )
    return request, why


def _name(scores: Scores) -> str:
    chances = scores.by_token("name")[:, 1]
    name: list[str] = []
    for word in re.finditer(r"[^\W\d_]+(?:['’-][^\W\d_]+)*", scores.text):
        tokens = scores.tokens.within(*word.span())
        if tokens and np.mean(chances[tokens]) >= (_LIKELY if name else _SURE):
            name.append(word.group())
        elif name:
            break
    return " ".join(word.title() if word.islower() or word.isupper() else word for word in name)


def stuck(model: Model, text: str, role: CustomerRole) -> Stuck:
    scores = model.score("customer", text, customer_context(role, ""))
    danger, ask = scores.most("danger", "property", "life"), scores.least("path", "ask")
    tasks = scores.whole("task")
    why = f"ask {ask:.2f}, emergency {danger:.2f}, {tasks}"
    if danger >= model.thresholds["emergency"]:
        life = scores.most("danger", "life") / danger >= model.thresholds["life"]
        return Stuck(path="handoff", task="emergency", life_at_risk=life, why=why)
    accommodation = scores.most("access") >= model.thresholds["access"]
    has_words = scores.legible and any(map(str.isalpha, text))
    if has_words and ask >= model.thresholds["ask"] and not accommodation:
        return Stuck(
            path="ask", task=cast(Task, max(tasks.keys() - {"emergency"}, key=tasks.__getitem__)), why=why
        )
    task = cast(Task, max(tasks.keys() - {"emergency", "knowledge"}, key=tasks.__getitem__))
    return Stuck(path="handoff", task=task, accommodation=accommodation, why=why)
