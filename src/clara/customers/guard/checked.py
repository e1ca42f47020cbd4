"""`CheckedReply`: the only thing that the door to customers takes, and the only two ways to make one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from clara.customers.guard import check as guard
from clara.customers.guard.evidence import Block, Evidence
from clara.customers.lines import Line
from clara.facts import Draft, Fact, Language
from clara.minds.mind import Mind


@dataclass(frozen=True)
class _Pass:
    """Binds a verdict to the very words that earned it, so that a copy with other words is refused."""

    body: str


@dataclass(frozen=True)
class CheckedReply:
    body: str
    facts: tuple[Fact, ...]
    before: tuple[Line, ...]
    after: tuple[Line, ...]
    _pass: _Pass = field(repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self._pass, _Pass) or self._pass.body != self.body:
            raise TypeError("A CheckedReply comes only from `checked` or `fixed`.")

    def said(self, language: Language) -> str:
        before, after = ([line.said(language) for line in lines] for lines in (self.before, self.after))
        return " ".join(filter(None, [*before, self.body, *after]))


def checked(
    draft: Draft, evidence: Evidence, mind: Mind, before: Sequence[Line] = (), after: Sequence[Line] = ()
) -> CheckedReply | Block:
    if block := guard.check(draft, evidence, mind):
        return block
    used = {fact_id for sentence in draft.sentences for fact_id in sentence.fact_ids}
    facts = tuple(fact for fact in evidence.facts if fact.id in used)
    return CheckedReply(draft.text, facts, tuple(before), tuple(after), _Pass(draft.text))


def fixed(*lines: Line) -> CheckedReply:
    """A reply made of Clara's fixed lines alone, which needs no model."""
    return CheckedReply("", (), lines, (), _Pass(""))
