"""Turns a case into the encoder's input and the label that each head should give."""

from collections.abc import Iterator
from dataclasses import dataclass

from clara.minds.embedded.heads import CLAIMS, HEADS, customer_context, fact_context, reader_context
from clara.minds.embedded.tokens import Tokenizer, Tokens, lay_out
from training.corpus import ANSWERS, Case, request_parts
from training.marked import Span

# What a request that Clara cannot meet becomes, where its label names no task.
_TASK_OF = {
    "emergency": "emergency",
    **dict.fromkeys(["book", "move", "cancel", "when"], "tour_logistics"),
    **dict.fromkeys(["quote", "accept"], "renewal"),
    "record": "other",
    "chase": "other",
}


@dataclass(frozen=True)
class Target:
    head: str
    label: int
    tokens: list[int]
    """Positions in the text. The head's logits are averaged over them."""
    weight: float = 1.0


@dataclass(frozen=True)
class Example:
    ids: list[int]
    marks: list[int]
    text_start: int
    targets: list[Target]


def context_of(case: Case) -> str:
    match case.job:
        case "reader":
            return reader_context(case.setting, case.context)
        case "customer":
            return customer_context(case.setting, case.context)
        case "recall":
            return fact_context(case.setting, case.context)
    return case.context


def example_of(case: Case, tokenizer: Tokenizer) -> Example:
    context, text = tokenizer(context_of(case)), tokenizer(case.text.text)
    ids, marks = lay_out(case.job, context, text)
    targets = [target for target in _targets(case, text) if target.tokens]
    return Example(ids, marks, len(context) + 2, targets)


def _target(head: str, label: str | bool, tokens: list[int], weight: float = 1.0) -> Target:
    return Target(head, HEADS[head].index(label) if isinstance(label, str) else int(label), tokens, weight)


def _tags(head: str, text: Tokens, spans: list[tuple[Span, str]], weight: float) -> Iterator[Target]:
    labels = [HEADS[head][0]] * len(text)
    for span, label in spans:
        for order, at in enumerate(text.within(span.start, span.end)):
            labels[at] = "first" if label == "inside" and order == 0 else label
    for at, label in enumerate(labels):
        yield _target(head, label, [at], weight)


def _targets(case: Case, text: Tokens) -> Iterator[Target]:
    whole = list(range(len(text)))
    if case.job == "customer":
        yield from _customer_targets(case, text)
    elif case.job == "claim":
        yield from (_target(f"claim.{claim}", claim in case.flags, whole, 0.5) for claim in CLAIMS)
    else:
        yield _target(case.job, case.label, whole, 1.5 if case.job == "reader" else 1.0)
    if case.job in ("reader", "staff", "approval") and case.text.marked("{"):
        yield from _tags("reach", text, [(span, "yes") for span in case.text.marked("{")], 0.15)
        pronouns = [
            (span, "you" if span.mark == "<" else "your") for span in case.text.spans if span.mark != "{"
        ]
        yield from _tags("pronoun", text, pronouns, 0.15)
        flags = ("lean", "partial", "temp", "tour", "interim") if case.label in ANSWERS else ("temp",)
        yield from (_target(flag, flag in case.flags, whole, 0.5) for flag in flags)


def _customer_targets(case: Case, text: Tokens) -> Iterator[Target]:
    whole = list(range(len(text)))
    requests = case.text.marked("{")
    # A question borrowed from the recall corpus has no language, task or flags on record.
    written = bool(case.label)
    if written:
        yield _target("language", case.label, whole, 0.3)
    yield from _tags("request", text, [(span, "inside") for span in requests], 0.1)
    yield from _tags("name", text, [(span, "yes") for span in case.text.marked("<")], 0.1)
    parts = [request_parts(span.label) for span in requests]
    for span, (kind, _, flags) in zip(requests, parts, strict=True):
        tokens = text.within(span.start, span.end)
        yield _target("kind", kind, tokens)
        yield _target("follows", "lean" in flags, tokens, 0.4)
        if kind == "ask" and written:
            yield _target("personal", "personal" in flags, tokens, 0.4)

    kinds = {kind for kind, _, _ in parts}
    flags = {flag for _, _, given in parts for flag in given}
    danger = "none" if "emergency" not in kinds else "life" if "life" in flags else "property"
    yield _target("danger", danger, whole, 1.0 if danger == "none" else 1.5)
    yield _target("access", "access" in flags, whole, 0.5)
    tasks = [task or _TASK_OF[kind] for kind, task, _ in parts if kind == "person" or kind in _TASK_OF]
    if tasks:
        yield _target("path", "handoff", whole)
        yield _target("task", "emergency" if "emergency" in tasks else tasks[0], whole, 0.5)
    elif "ask" in kinds:
        yield _target("path", "ask", whole)
        if written:
            yield _target("task", next(task for kind, task, _ in parts if kind == "ask"), whole, 0.5)
