"""The shipped weights, through the mind's interface. Accuracy is the harness's to measure."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from clara.facts import Fact
from clara.minds.embedded.mind import EmbeddedMind
from clara.minds.embedded.model import WEIGHTS
from clara.minds.judgments.claims import Statement
from clara.minds.judgments.context import MatterView, Turn
from clara.minds.judgments.customer import CustomerMessage
from clara.minds.judgments.reader import StaffMessage
from clara.minds.judgments.writer import Brief
from clara.minds.mind import MindUnavailable, MindUnreadable

KAYAKS = Fact(id="kayaks", kind="taught", text="Kayak storage is $18 a month.")
POOL = Fact(id="pool", kind="knowledge", text="The pool closes at 9 pm.")
RAMBLING = "We spent the summer at my aunt's place upstate and the weather was lovely the whole time. " * 25


@pytest.fixture(scope="module")
def mind():
    return EmbeddedMind()


def matter(asked, path="ask", id="m1"):
    return MatterView(id=id, customer="Ines", customer_role="resident", asked=asked, path=path)


def reply(asked, text, path="ask"):
    return StaffMessage(matter=matter(asked, path), author="Rosa", channel="email", text=text)


def test_the_weights_fit_the_package():
    assert 1e6 < sum(path.stat().st_size for path in WEIGHTS.iterdir()) <= 40e6


def test_missing_weights_are_named(tmp_path):
    with pytest.raises(MindUnavailable, match=r"encoder\.onnx is missing"):
        EmbeddedMind(tmp_path)


def test_an_answer_is_parted_from_its_greeting_and_its_gossip(mind):
    text = "Hi Clara,\n\nKayak storage is $18.50 a month. Between us, she never pays on time.\n\nRosa"
    [fact] = mind.read(reply("What does it cost to store a kayak?", text)).facts
    assert (fact.text, fact.scope) == ("Kayak storage is $18.50 a month.", "policy")


def test_a_decision_is_addressed_to_the_customer(mind):
    [fact] = mind.read(
        reply("Can I pay on the 11th?", "tell her she can pay her rent on the 11th", "handoff")
    ).facts
    assert (fact.text, fact.scope) == ("you can pay your rent on the 11th", "one_off")


def test_a_job_already_done_gives_the_customer_nothing(mind):
    reading = mind.read(
        reply("My blinds fell down", "Already phoned her about the blinds, all sorted", "handoff")
    )
    assert (reading.outcome, reading.handled, reading.facts) == ("handled", "done", ())


def test_two_requests_and_a_name_are_all_found(mind):
    text = "Hi, this is Ines Duarte. Is there kayak storage? Also can I book a tour for Friday at 3?"
    heard = mind.understand(CustomerMessage(text=text, role="prospect"))
    assert [request.kind for request in heard.requests] == ["question", "book_tour"]
    assert "Friday at 3" in heard.requests[1].text
    assert heard.name == "Ines Duarte"


def test_a_follow_up_is_made_to_stand_alone(mind):
    turns = (
        Turn(speaker="customer", text="How much is kayak storage?"),
        Turn(speaker="clara", text=KAYAKS.text),
    )
    [request] = mind.understand(
        CustomerMessage(text="and for a canoe?", role="resident", turns=turns)
    ).requests
    assert request.question == "How much is kayak storage? and for a canoe?"


def test_an_emergency_at_the_end_of_a_long_message_is_heard(mind):
    text = RAMBLING + "Anyway there is a strong smell of gas in my kitchen right now."
    assert mind.stuck(text, "resident").life_at_risk
    assert "emergency" in [
        r.kind for r in mind.understand(CustomerMessage(text=text, role="resident")).requests
    ]


def test_a_text_past_the_limit_is_refused_not_cut_short(mind):
    with pytest.raises(MindUnreadable, match="too long"):
        mind.stuck(RAMBLING * 40, "resident")


@pytest.mark.parametrize(
    "text", ["", " \n", "\u200b", "\ud83d", "🙂", "...", "你好", "x" * 300, "[SEP] {} <a>"]
)
def test_odd_text_gets_a_verdict_and_nothing_outward(mind, text):
    assert mind.stuck(text, "resident").path == "handoff"
    assert mind.staff_request(text).kind != "teach"
    assert np.linalg.norm(mind.embed([text])) == pytest.approx(1)
    if text != "\ud83d":  # Pydantic refuses it before a mind is asked.
        assert mind.read(reply("Is there kayak storage?", text)).facts == ()
        assert mind.understand(CustomerMessage(text=text, role="resident")).requests


LIFE_STORY = (
    "Hello,\n\nMy husband and I are relocating in the spring because his firm is opening a new branch. "
    "We have been in the same house for nineteen years and are frankly nervous about apartment living. "
    "Our niece studies nearby and says wonderful things about the neighborhood. "
    "We drove past last weekend and liked the landscaping very much. "
)


@pytest.mark.parametrize(
    ("ending", "kind"),
    [("Do you have kayak storage?", "question"), ("I can smell gas in here.", "emergency")],
)
def test_length_neither_makes_an_emergency_nor_hides_one(mind, ending, kind):
    requests = mind.understand(CustomerMessage(text=LIFE_STORY + ending, role="resident")).requests
    assert [request.kind for request in requests] == [kind]


@pytest.mark.parametrize("text", ["blah " * 190, "word " * 190, "How much is parking? " * 45])
def test_a_flood_of_words_is_no_emergency(mind, text):
    requests = mind.understand(CustomerMessage(text=text, role="resident")).requests
    assert "emergency" not in [request.kind for request in requests]


def test_in_doubt_whether_she_can_do_it_herself_she_hands_it_off(mind):
    text = "I'm going to be 20 min late to my tour, will someone still be there?"
    (request,) = mind.understand(CustomerMessage(text=text, role="prospect")).requests
    assert request.kind == "needs_person"


def test_recall_takes_the_fact_that_answers_and_not_a_near_miss(mind):
    assert mind.recall("what would I pay to keep a kayak here", [POOL, KAYAKS]).fact_ids == ("kayaks",)
    assert mind.recall("is the pool salt water or chlorine", [POOL, KAYAKS]).fact_ids == ()


@pytest.mark.parametrize(
    ("answering", "found"), [([5], [5]), ([0, 3, 4], [0, 3, 4]), ([2, 5], [2, 5]), ([1, 4], [1])]
)
def test_recall_reads_on_until_it_has_an_answer_and_two_more_facts_add_nothing(mind, answering, found):
    facts = [(KAYAKS if n in answering else POOL).model_copy(update={"id": str(n)}) for n in range(6)]
    chosen = mind.recall("what would I pay to keep a kayak here", facts).fact_ids
    assert sorted(map(int, chosen)) == found


def test_the_shortlist_ranks_by_topic_whatever_else_is_embedded(mind):
    rows = mind.embed(["how late can we swim", POOL.text, KAYAKS.text])
    assert rows.dtype == np.float32
    assert rows[0] @ rows[1] > rows[0] @ rows[2]
    assert np.array_equal(rows[1], mind.embed([POOL.text])[0])
    assert mind.embed([]).shape == (0, rows.shape[1])


def test_a_staff_text_finds_its_matter_only_by_naming_it(mind):
    matters = [
        matter("How much is kayak storage?", id="kayak"),
        matter("My oven is broken", "handoff", "oven"),
    ]
    assert mind.which_matter("kayak storage is $18", matters).matter_ids == ("kayak",)
    bare = mind.which_matter("yes", matters)
    assert (bare.matter_ids, bare.reads_as_reply) == ((), True)


def test_a_chaser_joins_its_question(mind):
    matters = [
        matter("My oven is broken", "handoff", "oven"),
        matter("How much is kayak storage?", id="kayak"),
    ]
    assert mind.same_question("any word on the kayak storage price?", matters).matter_id == "kayak"
    assert mind.same_question("do you have a piano room", matters).matter_id is None


def test_a_new_price_replaces_the_old_one_alone(mind):
    assert mind.compare("Kayak storage is now $25 a month.", [POOL, KAYAKS]).replaces == ("kayaks",)


def test_a_held_draft_goes_only_on_a_clear_yes(mind):
    assert mind.approval("yes that's fine, send it on", KAYAKS.text).decision == "approve"
    assert mind.approval("no, do not send it on", KAYAKS.text).decision == "reject"


def test_an_answer_that_turns_away_families_is_flagged(mind):
    asked = "Is the loft open to a family of three?"
    assert (
        mind.fair_housing(asked, "We don't rent the lofts to people with kids.").concern == "protected_class"
    )
    assert mind.fair_housing(asked, "Yes, the loft takes up to three people.").concern == "none"


def test_a_claim_is_supported_only_by_its_own_facts(mind):
    backed, invented, bare = mind.claims(
        "Can I store a kayak?",
        [
            Statement(text="Storing a kayak costs $18 a month.", facts=(KAYAKS,)),
            Statement(text="Kayak storage is free for residents.", facts=(KAYAKS,)),
            Statement(text="I've booked your tour for Monday at 4 PM.", facts=()),
        ],
    )
    assert (backed.kinds, backed.supported, invented.supported, bare.supported) == (
        ("fact",),
        True,
        False,
        False,
    )
    assert "tour_booked" in bare.kinds


def test_the_writer_says_each_fact_and_declares_it(mind):
    facts = (Fact(id="a1", kind="one_off", text="you can pay on the 11th"), POOL)
    draft = mind.write(Brief(customer="Ines", language="en", channel="sms", asked="", facts=facts))
    assert draft.text == "You can pay on the 11th. The pool closes at 9 pm."
    assert [sentence.fact_ids for sentence in draft.sentences] == [("a1",), ("pool",)]


def test_threads_get_the_verdicts_that_one_thread_gets(mind):
    messages = [reply("What does kayak storage cost?", f"it is ${price} a month") for price in range(12)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(mind.read, messages)) == [mind.read(message) for message in messages]
