"""A mind that says what a test tells it to, so that a story tests the engine and not a model."""

from clara.facts import Draft, Sentence
from clara.minds.judgments.approval import Approval
from clara.minds.judgments.claims import Claim
from clara.minds.judgments.compare import Comparison
from clara.minds.judgments.customer import Request, Understanding
from clara.minds.judgments.fair_housing import Screening
from clara.minds.judgments.reader import Extracted, Reading
from clara.minds.judgments.recall import Recall
from clara.minds.judgments.same_question import SameQuestion
from clara.minds.judgments.staff_request import StaffRequest
from clara.minds.judgments.stuck import Stuck
from clara.minds.judgments.which_matter import MatterChoice


class ScriptedMind:
    """Two texts are on one topic when both hold the same one of `topics`."""

    name = "scripted"

    def __init__(self, *topics):
        self.topics = topics
        self.understood, self.stucks, self.readings = {}, {}, {}
        self.requests, self.approvals, self.unlawful = {}, {}, set()
        self.briefs = []

    def _on_topic(self, one, other):
        return any(topic in one.lower() and topic in other.lower() for topic in self.topics)

    # Each of these scripts a text and returns it.

    def wants(self, kind, text, *, task=None, language="en", name="", **more):
        request = Request(kind=kind, text=text)
        self.understood[text] = Understanding(requests=(request,), language=language, name=name)
        if task:
            self.stucks[text] = Stuck(path="handoff", task=task, **more)
        return text

    def answer(self, text, fact=None, scope="policy", *, leans=False, temporary=False, **more):
        facts = (Extracted(id="a", text=fact or text, scope=scope, leans=leans, temporary=temporary),)
        return self.reads("answer", text, facts=facts, **more)

    def reads(self, outcome, text, **more):
        self.readings[text] = Reading(outcome=outcome, **more)
        return text

    def asks(self, kind, text, **more):
        self.requests[text] = StaffRequest(kind=kind, policy=text if kind == "teach" else "", **more)
        return text

    def decides(self, decision, text, amendment=""):
        self.approvals[text] = Approval(decision=decision, amendment=amendment)
        return text

    # The Mind interface.

    def understand(self, message):
        parts = [
            self.understood.get(line) or Understanding(requests=(Request(kind="question", text=line),))
            for line in message.text.split("\n")
        ]
        return parts[0].model_copy(update={"requests": tuple(r for part in parts for r in part.requests)})

    def stuck(self, text, role):
        return self.stucks.get(text, Stuck(path="ask", task="knowledge"))

    def recall(self, question, facts):
        return Recall(fact_ids=tuple(f.id for f in facts if self._on_topic(question, f.text)))

    def same_question(self, text, matters):
        return SameQuestion(matter_id=next((m.id for m in matters if self._on_topic(text, m.asked)), None))

    def which_matter(self, text, matters):
        named = tuple(matter.id for matter in matters if self._on_topic(text, matter.asked))
        return MatterChoice(matter_ids=named, reads_as_reply=not named and text in self.readings)

    def read(self, message):
        return self.readings.get(message.text, Reading(outcome="note"))

    def staff_request(self, text):
        return self.requests.get(text, StaffRequest(kind="other"))

    def approval(self, text, draft):
        return self.approvals.get(text, Approval(decision="other"))

    def compare(self, statement, older):
        return Comparison(agrees=tuple(f.id for f in older if self._on_topic(statement, f.text)))

    def fair_housing(self, asked, answer):
        return Screening(concern="protected_class" if answer in self.unlawful else "none")

    def write(self, brief):
        self.briefs.append(brief)
        return Draft(sentences=tuple(Sentence(text=f.text, fact_ids=(f.id,)) for f in brief.facts))

    def claims(self, asked, statements):
        return tuple(Claim(kinds=("fact",), supported=True) for _ in statements)
