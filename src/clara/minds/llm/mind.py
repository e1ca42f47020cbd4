"""The mind that asks a large language model: each judgment is its prompt, the one call, and its vetting."""

from collections.abc import Sequence

from clara.facts import CustomerRole, Draft, Fact
from clara.minds.judgments import (
    approval,
    claims,
    compare,
    customer,
    fair_housing,
    reader,
    recall,
    same_question,
    staff_request,
    stuck,
    which_matter,
    writer,
)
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
from clara.minds.llm import vetting
from clara.minds.llm.call import Caller
from clara.minds.llm.provider import Provider, Rejected
from clara.minds.llm.settings import MindSettings
from clara.minds.llm.usage import Budget, Usage
from clara.minds.mind import MindUnavailable

_TRIAL = Brief(
    customer="",
    language="en",
    channel="sms",
    asked="Is there a bike room?",
    facts=(Fact(id="bikes", kind="knowledge", text="There is a bike room."),),
)


class LlmMind:
    def __init__(
        self,
        provider: Provider,
        judge_model: str,
        writer_model: str,
        settings: MindSettings,
        budget: Budget | None = None,
    ) -> None:
        self.name = f"{provider.name} ({judge_model} judges, {writer_model} writes)"
        self._judge, self._writer = judge_model, writer_model
        self._caller = Caller(provider, settings, budget)
        self._call = self._caller.call

    @property
    def usage(self) -> Usage:
        """The running total since this mind was made."""
        return self._caller.usage

    def check(self) -> None:
        """One real call to each model, with nobody's words and no retry. Raises a MindError that says why."""
        try:
            self._caller.attempt(stuck.prompt(_TRIAL.asked, "prospect"), self._judge)
            self._caller.attempt(writer.prompt(_TRIAL), self._writer)
        except Rejected as error:
            said = " ".join(error.explanation.split())[:300]
            raise MindUnavailable(f"{error} It said: {said}" if said else str(error)) from None

    def understand(self, message: CustomerMessage) -> Understanding:
        return self._call(customer.prompt(message), self._judge, lambda v: vetting.understanding(v, message))

    def stuck(self, text: str, role: CustomerRole) -> Stuck:
        return self._call(stuck.prompt(text, role), self._judge, vetting.stuck)

    def recall(self, question: str, facts: Sequence[Fact]) -> Recall:
        if not facts:
            return Recall(fact_ids=())
        return self._call(recall.prompt(question, facts), self._judge, lambda v: vetting.recall(v, facts))

    def same_question(self, text: str, matters: Sequence[MatterView]) -> SameQuestion:
        if not matters:
            return SameQuestion(matter_id=None)
        prompt = same_question.prompt(text, matters)
        return self._call(prompt, self._judge, lambda v: vetting.same_question(v, matters))

    def which_matter(self, text: str, matters: Sequence[MatterView]) -> MatterChoice:
        prompt = which_matter.prompt(text, matters)
        return self._call(prompt, self._judge, lambda v: vetting.matter_choice(v, matters))

    def read(self, message: StaffMessage) -> Reading:
        return self._call(reader.prompt(message), self._judge, lambda v: vetting.reading(v, message.text))

    def staff_request(self, text: str) -> StaffRequest:
        return self._call(staff_request.prompt(text), self._judge, lambda v: vetting.staff_request(v, text))

    def approval(self, text: str, draft: str) -> Approval:
        return self._call(approval.prompt(text, draft), self._judge, lambda v: vetting.approval(v, text))

    def compare(self, statement: str, older: Sequence[Fact]) -> Comparison:
        if not older:
            return Comparison()
        prompt = compare.prompt(statement, older)
        return self._call(prompt, self._judge, lambda v: vetting.comparison(v, older))

    def fair_housing(self, asked: str, answer: str) -> Screening:
        return self._call(fair_housing.prompt(asked, answer), self._judge)

    def write(self, brief: Brief) -> Draft:
        return self._call(writer.prompt(brief), self._writer, lambda v: vetting.draft(v, brief.facts))

    def claims(self, asked: str, statements: Sequence[Statement]) -> tuple[Claim, ...]:
        if not statements:
            return ()
        prompt = claims.prompt(asked, statements)
        return self._call(prompt, self._judge, lambda v: vetting.claims(v, len(statements))).claims
