"""Clara on the real engine, with her mind behind a stand-in for each API.

The stand-ins' verdicts are scripted, so these show the plumbing and the safety, not a model's accuracy.
"""

import json

import pytest
from sqlalchemy import select

from clara.facts import Draft, Sentence
from clara.minds.choice import choose_mind
from clara.minds.judgments.claims import Claim, Claims
from clara.minds.judgments.compare import Comparison
from clara.minds.judgments.customer import Request, Understanding
from clara.minds.judgments.fair_housing import Screening
from clara.minds.judgments.reader import Extracted, Reading
from clara.minds.judgments.recall import Recall
from clara.minds.judgments.same_question import SameQuestion
from clara.minds.judgments.staff_request import StaffRequest
from clara.minds.judgments.stuck import Stuck
from clara.minds.judgments.which_matter import MatterChoice
from clara.store.tables import Alert, Policy
from tests.standins.models import STAND_INS, serve_model

ASKED = "How much is a carport?"
REMARK = "she haggles over everything"
REPLY = f"carports r 35 a month. fyi {REMARK}"
FACT = "Carports are $35 a month."
WRITTEN = "A carport is $35 a month."
PROMISE = "will get back to you"


def scripted(call, fact=FACT, written=WRITTEN):
    """What a sound model would say in a story about carports."""
    about_carports = tuple(id for id, text in call.by_id("fact").items() if "Carports" in text)
    match call.verdict:
        case "Understanding":
            return Understanding(requests=(Request(kind="question", text=call.one("customer_message")),))
        case "Recall":
            return Recall(fact_ids=about_carports)
        case "Reading":
            return Reading(outcome="answer", facts=(Extracted(id="a1", text=fact, scope="policy"),))
        case "MatterChoice":
            return MatterChoice(matter_ids=tuple(call.by_id("matter")), reads_as_reply=False)
        case "Draft":
            return Draft(sentences=(Sentence(text=written, fact_ids=about_carports),))
        case "Claims":
            return Claims(claims=(Claim(kinds=("fact",), supported=True),) * len(call.all("statement")))
    return {
        "Stuck": Stuck(path="ask", task="knowledge"),
        "SameQuestion": SameQuestion(matter_id=None),
        "StaffRequest": StaffRequest(kind="reply"),
        "Screening": Screening(concern="none"),
        "Comparison": Comparison(),
    }[call.verdict]


@pytest.fixture(scope="module", params=list(STAND_INS))
def server(request):
    with serve_model(request.param, scripted) as server:
        # A provider's library loads on its first call, which must not count against a short time-out.
        choose_mind(server.settings(), None).stuck(ASKED, "prospect")
        yield server


on_claude = pytest.mark.parametrize("server", ["claude"], indirect=True)


@pytest.fixture
def api(server):
    return server.reset(scripted)


@pytest.fixture
def office_with(stage, api):
    return lambda **changes: stage(mind=choose_mind(api.settings(**changes), None))


def to(name, sent):
    return "\n".join(message.text for message in sent if message.to == name)


def outward(sent):
    return [message for message in sent if not message.to_staff]


def texts_of(table, office):
    with office.store.read() as db:
        return list(db.scalars(select(table.text)))


def assert_nothing_came_of_the_reply(office, sent):
    assert outward(sent) == []
    assert "nothing sent" in to("Rosa", sent)
    assert office.matters()[0].state == "waiting_on_staff"
    assert not any("arports" in text for text in texts_of(Policy, office))
    assert not any(REMARK in text or ASKED in text for text in texts_of(Alert, office))


def test_she_asks_once_answers_and_then_knows(office_with, api):
    office = office_with()
    sent = office.text("Priya", ASKED)
    assert PROMISE in to("Priya", sent)
    assert ASKED in to("Rosa", sent)

    sent = office.email("Rosa", REPLY, re="Priya")
    assert WRITTEN in to("Priya", sent)
    assert REMARK not in to("Priya", sent)

    sent = office.text("Omar", "what do you charge for covered parking")
    assert [message.to for message in sent] == ["Omar"]
    assert WRITTEN in to("Omar", sent)
    assert [(seen.customer, seen.state) for seen in office.matters()] == [("Priya", "resolved")]
    assert texts_of(Alert, office) == []

    # The reader saw Rosa's message. The writer saw neither it nor, when writing to Omar, Priya's.
    assert api.calls_for("Reading")[0].one("staff_message") == REPLY
    for_priya, for_omar = (body for body in map(json.dumps, api.bodies) if '"title": "Draft"' in body)
    assert FACT in for_priya
    assert not any(words in for_priya + for_omar for words in (REMARK, "r 35", "Rosa"))
    assert not any(words in for_omar for words in (ASKED, "Priya"))


@pytest.mark.parametrize(
    "fault", ["refusal", "truncation", "malformed", "schema_enforcement_failed", "429", "529", "hang"]
)
def test_a_fault_ends_safely_and_she_recovers(office_with, api, fault):
    office = office_with(timeout=1, retries=1) if fault == "hang" else office_with()

    api.fail_always(fault)
    sent = office.text("Priya", ASKED)
    assert PROMISE in to("Priya", sent)
    (matter,) = office.matters()
    assert ASKED in to(matter.owner, sent)
    assert len(texts_of(Alert, office)) == 1

    assert_nothing_came_of_the_reply(office, office.email("Rosa", REPLY, re="Priya"))
    assert len(texts_of(Alert, office)) == 2

    api.recover()
    assert WRITTEN in to("Priya", office.email("Rosa", REPLY, re="Priya"))


@on_claude
def test_a_failure_at_any_step_of_a_staff_text_sends_the_customer_nothing(office_with, api):
    office = office_with()
    office.text("Priya", ASKED)

    for alerts, step in enumerate(
        ["StaffRequest", "MatterChoice", "Reading", "Screening", "Draft", "Claims"], 1
    ):
        api.fail_always("529", only=step)
        assert_nothing_came_of_the_reply(office, office.text("Rosa", REPLY))
        assert api.calls[-1].verdict == step
        assert len(texts_of(Alert, office)) == alerts

    api.recover()
    assert WRITTEN in to("Priya", office.text("Rosa", REPLY))


@on_claude
def test_a_figure_that_the_reader_or_the_writer_invents_never_goes_out(office_with, api):
    office = office_with()
    office.text("Priya", ASKED)

    api.answer = lambda call: scripted(call, fact="Carports are $53 a month.")
    assert_nothing_came_of_the_reply(office, office.email("Rosa", REPLY, re="Priya"))
    assert api.calls_for("Draft") == []

    api.answer = lambda call: scripted(call, written="A carport is $53 a month.")
    assert_nothing_came_of_the_reply(office, office.email("Rosa", REPLY, re="Priya"))
    assert len(api.calls_for("Draft")) == 1


@on_claude
def test_a_wrong_key_tells_the_operator_once_what_to_fix(office_with, api):
    office = office_with(anthropic_api_key="mistyped", key="mistyped")
    assert PROMISE in to("Priya", office.text("Priya", ASKED))

    (alert,) = texts_of(Alert, office)
    assert "refused the key" in alert
    assert len(api.bodies) == 1


@on_claude
def test_an_emergency_does_not_wait_for_a_model_that_hangs(office_with, api, monkeypatch):
    monkeypatch.setattr("clara.customers.judging.EMERGENCY_PATIENCE_SECONDS", 0.2)
    api.fail_next("hang")
    sent = office_with(timeout=60, retries=1).text(
        "Dana", "my kitchen is on fire and there is smoke everywhere"
    )

    assert "911" in to("Dana", sent)
    assert [message.via for message in sent if message.to == "Helen"] == ["sms"]
    assert len(api.bodies) <= 1
