"""One sentence of a draft, with all that its checks need."""

from dataclasses import dataclass
from functools import cached_property

from clara.customers.guard.evidence import Block, Evidence, Why
from clara.facts import Fact
from clara.minds.judgments.claims import Claim, ClaimKind
from clara.words.figures import Figure, find_figures
from clara.words.times import When, find_whens

FROM_STAFF = ("taught", "one_off")
_UNREAD = Claim(kinds=(), supported=False)


@dataclass(frozen=True)
class Line:
    text: str
    facts: tuple[Fact, ...]
    """Those that its writer declared."""
    draft: str
    evidence: Evidence
    claim: Claim = _UNREAD

    def claims(self, *kinds: ClaimKind) -> bool:
        return any(kind in self.claim.kinds for kind in kinds)

    def block(self, why: Why, detail: str) -> Block:
        return Block(why=why, sentence=self.text, detail=detail)

    def words(self, start: int, end: int) -> str:
        return f'"{self.text[start:end]}"'

    @cached_property
    def fact_figures(self) -> list[Figure]:
        return [figure for fact in self.facts for figure in find_figures(fact.text)]

    @cached_property
    def whens(self) -> list[When]:
        return find_whens(self.text, self.evidence.now)

    @cached_property
    def fact_whens(self) -> list[When]:
        return [when for fact in self.facts for when in find_whens(fact.text, self.evidence.now)]

    @cached_property
    def asked_whens(self) -> list[When]:
        return find_whens(self.evidence.asked, self.evidence.now)
