"""The mind that ships in the package."""

from collections.abc import Sequence
from pathlib import Path

from clara.facts import CustomerRole, Draft, Fact, Sentence
from clara.minds.embedded import customer, pairs, staff
from clara.minds.embedded.model import WEIGHTS, Floats, load
from clara.minds.embedded.wording import tidy
from clara.minds.judgments.approval import Approval
from clara.minds.judgments.claims import Claim, Statement
from clara.minds.judgments.compare import Comparison
from clara.minds.judgments.context import MatterView
from clara.minds.judgments.customer import CustomerMessage, Understanding
from clara.minds.judgments.fair_housing import Screening
from clara.minds.judgments.reader import Reading, StaffMessage
from clara.minds.judgments.recall import Recall
from clara.minds.judgments.same_question import SameQuestion
from clara.minds.judgments.staff_request import StaffRequest
from clara.minds.judgments.stuck import Stuck
from clara.minds.judgments.which_matter import MatterChoice
from clara.minds.judgments.writer import Brief


class EmbeddedMind:
    name = "embedded"

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._model = load(weights)

    @property
    def embedder(self) -> str:
        """Changes whenever `embed` would give other vectors."""
        return self._model.embedder

    def embed(self, texts: Sequence[str]) -> Floats:
        """One unit row a text, for shortlisting the facts that `recall` then judges."""
        return self._model.embed(texts)

    def understand(self, message: CustomerMessage) -> Understanding:
        return customer.understand(self._model, message)

    def stuck(self, text: str, role: CustomerRole) -> Stuck:
        return customer.stuck(self._model, text, role)

    def recall(self, question: str, facts: Sequence[Fact]) -> Recall:
        return pairs.recall(self._model, question, facts)

    def same_question(self, text: str, matters: Sequence[MatterView]) -> SameQuestion:
        return pairs.same_question(self._model, text, matters)

    def which_matter(self, text: str, matters: Sequence[MatterView]) -> MatterChoice:
        return pairs.which_matter(self._model, text, matters)

    def read(self, message: StaffMessage) -> Reading:
        return staff.read(self._model, message)

    def staff_request(self, text: str) -> StaffRequest:
        return staff.staff_request(self._model, text)

    def approval(self, text: str, draft: str) -> Approval:
        return staff.approval(self._model, text)

    def compare(self, statement: str, older: Sequence[Fact]) -> Comparison:
        return pairs.compare(self._model, statement, older)

    def fair_housing(self, asked: str, answer: str) -> Screening:
        return staff.fair_housing(self._model, asked, answer)

    def write(self, brief: Brief) -> Draft:
        return Draft(sentences=tuple(Sentence(text=tidy(f.text), fact_ids=(f.id,)) for f in brief.facts))

    def claims(self, asked: str, statements: Sequence[Statement]) -> tuple[Claim, ...]:
        return tuple(pairs.claim(self._model, asked, statement) for statement in statements)
