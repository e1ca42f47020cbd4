"""The interface that every mind implements. Calls block, and are safe from several threads."""

from collections.abc import Sequence
from typing import Protocol

from clara.facts import CustomerRole, Draft, Fact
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


class MindError(Exception):
    """A judgment could not be had. Its text never quotes anyone's message."""


class MindUnavailable(MindError):
    """The model could not be reached, or would not take the call."""


class MindUnreadable(MindError):
    """The model replied, but with nothing that can be trusted."""


class Mind(Protocol):
    @property
    def name(self) -> str: ...

    def understand(self, message: CustomerMessage) -> Understanding: ...

    def stuck(self, text: str, role: CustomerRole) -> Stuck: ...

    def recall(self, question: str, facts: Sequence[Fact]) -> Recall: ...

    def same_question(self, text: str, matters: Sequence[MatterView]) -> SameQuestion: ...

    def which_matter(self, text: str, matters: Sequence[MatterView]) -> MatterChoice: ...

    def read(self, message: StaffMessage) -> Reading: ...

    def staff_request(self, text: str) -> StaffRequest: ...

    def approval(self, text: str, draft: str) -> Approval: ...

    def compare(self, statement: str, older: Sequence[Fact]) -> Comparison: ...

    def fair_housing(self, asked: str, answer: str) -> Screening: ...

    def write(self, brief: Brief) -> Draft: ...

    def claims(self, asked: str, statements: Sequence[Statement]) -> tuple[Claim, ...]:
        """One claim a statement, in order."""
