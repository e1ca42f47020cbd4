from datetime import datetime

import pytest

from clara.customers.guard.check import check, declaring_all
from clara.customers.guard.evidence import Evidence
from clara.facts import Draft, Fact, Sentence
from clara.minds.judgments.claims import Claim
from clara.minds.mind import MindUnavailable, MindUnreadable

MONDAY = datetime(2027, 3, 1, 10)
THURSDAY_AT_2 = datetime(2027, 3, 4, 14)
PARKING = "taught: Parking is $75 a month."
PETS = "knowledge: Pet rent is $25 per pet. The pet deposit is $300."
OFFER = "renewal_offer: 6 months at $1,700, or 12 months at $1,565."
RENT = "current_rent: Current rent: $1,500."
HOURS = "knowledge: Office hours: Mon-Fri 9 AM-6 PM, Sat 10 AM-4 PM."


class Reads:
    """A mind that reads every sentence one way."""

    def __init__(self, *kinds, supported=True):
        self.claim = Claim(kinds=kinds, supported=supported)
        self.calls = []

    def claims(self, asked, statements):
        self.calls.append(statements)
        return tuple(self.claim for _ in statements)


def evidence_of(*rows, asked="", actions=(), tours=(), team=()):
    parts = [row.split(": ", 1) for row in rows]
    facts = tuple(Fact(id=f"f{n}", kind=kind, text=text) for n, (kind, text) in enumerate(parts))
    return Evidence(asked=asked, now=MONDAY, facts=facts, actions=frozenset(actions), tours=tours, team=team)


def why(text, mind, *rows, **others):
    evidence = evidence_of(*rows, **others)
    block = check(declaring_all(text, evidence.facts), evidence, mind)
    return block and block.why


@pytest.mark.parametrize(
    "text",
    [
        "Parking is seventy-five dollars monthly.",
        "A year is $1,565, and half a year is $1,700.",
        "Your rent would rise by $65.",
        "That's a 4.3% increase.",
        "Pet rent for two cats is $50.",
        "With parking, you'd pay $1,640.",
        "Parking comes to $900 a year.",
        "We're open tomorrow until 6.",
    ],
)
def test_true_figures_and_right_arithmetic_pass(text):
    assert why(text, Reads("fact"), PARKING, PETS, OFFER, RENT, HOURS) is None


@pytest.mark.parametrize(
    "text",
    [
        "Parking is $80 a month.",
        "Parking is $300.",
        "Parking is $65.",
        "Pet rent is $300.",
        "Six months would be $1,565.",
        "Your renewal rate is $1,500.",
        "Your rent would rise by $55.",
        "You can renew for 9 months.",
        "On Saturday we're open until 6.",
        "We close at 7 PM.",
        "The offer ends March 20.",
        "Call 555-201-7789.",
    ],
)
def test_a_wrong_figure_is_blocked_even_when_the_model_believes_it(text):
    assert why(text, Reads("fact"), PARKING, PETS, OFFER, RENT, HOURS) == "number"


@pytest.mark.parametrize(
    ("text", "row", "expected"),
    [
        ("It's next due April 1.", "Rent is due on the 1st.", None),
        ("It's next due April 2.", "Rent is due on the 1st.", "number"),
        ("The fee starts on the 6th.", "Rent is late after the 5th.", None),
        ("That's $20 a month.", "The fee is $240 a year.", None),
        ("Split two ways, it's $900.", "Rent is $1,800.", None),
        ("Scooters are $70.", "cars 70, scooters 20 a month", "number"),
        ("Aim to arrive by 1:45.", "Arrive 15 minutes before your tour.", None),
        ("Aim to arrive by 1:30.", "Arrive 15 minutes before your tour.", "tour_time"),
    ],
)
def test_what_follows_from_a_fact_passes_and_its_neighbour_does_not(text, row, expected):
    assert why(text, Reads("fact"), f"knowledge: {row}", tours=(THURSDAY_AT_2,)) == expected


def test_a_bare_figure_is_about_what_was_asked():
    assert why("It's $300.", Reads("fact"), PARKING, PETS, asked="how much is parking?") == "number"
    assert why("It's $300.", Reads("fact"), PARKING, PETS, asked="how much is the deposit?") is None


def test_the_customers_figure_may_be_corrected_but_not_confirmed():
    asked = "I was told parking is 40"
    assert why("Yes, it's $40.", Reads("fact"), PARKING, asked=asked) == "number"
    assert why("It's $75, not $40.", Reads("fact"), PARKING, asked=asked) is None
    assert why("Who told you $40?", Reads(), PARKING, asked=asked) is None


def test_a_sentence_is_checked_only_against_the_facts_that_it_declares():
    evidence = evidence_of(PARKING, PETS)
    for ids, expected in [((), "number"), (("f1",), "number"), (("f0", "f9"), "untraced")]:
        draft = Draft(sentences=(Sentence(text="Parking costs $75.", fact_ids=ids),))
        assert check(draft, evidence, Reads("fact")).why == expected


def test_a_statement_needs_support_and_a_pleasantry_does_not():
    assert why("Parking is covered.", Reads("fact", supported=False), PARKING) == "untraced"
    assert why("You're all set!", Reads(supported=False), PARKING) is None


@pytest.mark.parametrize("action", ["tour_booked", "tour_moved", "tour_cancelled", "renewal_accepted"])
def test_an_action_needs_to_be_on_record(action):
    assert why("That's done.", Reads(action), OFFER) == "action"
    assert why("That's done.", Reads(action), OFFER, actions=[action]) is None


def test_a_standing_tour_is_booked_but_a_second_one_is_not():
    tours = (THURSDAY_AT_2,)
    assert why("You're booked.", Reads("tour_booked"), tours=tours, asked="am I booked?") is None
    assert why("You're booked.", Reads("tour_booked"), tours=tours, asked="book Friday too") == "action"


def test_a_deed_passes_only_on_staffs_word():
    assert why("Your fee is waived.", Reads("other_action"), "one_off: We waived the fee.") is None
    assert why("Your fee is waived.", Reads("other_action"), "knowledge: Fees may be waived.") == "action"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See you Thursday, March 4 at 2:00 PM.", None),
        ("It's at 2, not 3.", None),
        ("It's Thursday afternoon.", None),
        ("It's in three days.", None),
        ("It's Thursday at 2, and we close at 6.", None),
        ("It's Thursday at 3.", "tour_time"),
        ("It's Thursday at 6.", "tour_time"),
        ("It's Thursday at 2 AM.", "tour_time"),
        ("It's Thursday morning.", "tour_time"),
        ("It's tomorrow at 2.", "tour_time"),
        ("It's Thursday, March 5 at 2.", "tour_time"),
    ],
)
def test_a_confirmed_time_matches_the_calendar(text, expected):
    assert why(text, Reads("tour_time"), HOURS, asked="is it at 3?", tours=(THURSDAY_AT_2,)) == expected


def test_a_tour_is_not_confirmed_on_an_empty_calendar():
    assert why("Your tour is still on.", Reads("tour_time")) == "tour_time"


def test_a_move_may_name_the_old_time_but_must_end_on_the_new():
    moved = {"actions": ["tour_moved"], "tours": (THURSDAY_AT_2,)}
    assert why("I moved it from Tuesday at 11 to Thursday at 2.", Reads("tour_moved"), **moved) is None
    assert why("I moved it from 11 to 2.", Reads("tour_moved"), **moved) is None
    assert why("I moved it from 2 to 4.", Reads("tour_moved"), **moved) == "tour_time"


def test_a_promise_needs_a_matter_and_is_never_in_someones_name():
    opened = {"actions": ["matter_opened"], "team": ("Dana",)}
    assert why("The team will call.", Reads("promise", supported=False), PARKING) == "promise"
    assert why("The team will call.", Reads("promise"), **opened) is None
    assert why("Luis will call.", Reads("named_promise"), **opened) == "promise"
    assert why("Dana will call.", Reads("promise"), **opened) == "promise"
    assert why("Dana, the team will call.", Reads("promise"), **opened) is None


def test_a_fact_row_word_for_word_passes_without_the_model():
    mind = Reads("other_action", supported=False)
    assert why("parking is $75 a month", mind, PARKING) is None
    assert why("We've waived it.", mind, "one_off: we've waived it") is None
    assert why("Office hours: Mon-Fri 9 AM-6 PM, Sat 10 AM-4 PM.", mind, HOURS) is None
    assert mind.calls == []


def test_the_point_in_a_price_is_not_punctuation():
    assert why("Parking is $7.5 a month.", Reads("fact"), PARKING) == "number"


def test_staffs_own_words_may_not_promise_for_a_teammate_or_misstate_a_tour():
    def relayed(text, kind, **others):
        return why(text, Reads(kind), f"one_off: {text}", team=("Dana",), **others)

    assert relayed("The plumber comes Tuesday.", "promise") is None
    assert relayed("Dana will call you.", "named_promise") == "promise"
    assert relayed("Thursday at 2 works.", "tour_time", tours=(THURSDAY_AT_2,)) is None
    assert relayed("Thursday at 4 works.", "tour_time", tours=(THURSDAY_AT_2,)) == "tour_time"


def test_the_model_is_called_once_and_sees_facts_in_the_sentences_spelling():
    mind = Reads("fact")
    why("It's seventy-five dollars. Anything else?", mind, PARKING)
    [[first, _]] = mind.calls
    assert first.facts[0].text == "Parking is seventy-five dollars a month."


def test_a_draft_that_cannot_be_read_does_not_pass():
    class Down:
        def claims(self, asked, statements):
            raise MindUnavailable("down")

    class Short:
        def claims(self, asked, statements):
            return ()

    with pytest.raises(MindUnavailable):
        why("Hello!", Down())
    with pytest.raises(MindUnreadable):
        why("Hello!", Short())


def test_a_draft_is_split_at_sentences_and_not_at_abbreviations():
    draft = declaring_all("Hi Al,\n\nSee Dr. Wu at 2 p.m. Friday in Apt. 4. It's $1.50! Bye", ())
    assert [sentence.text for sentence in draft.sentences] == [
        "Hi Al,",
        "See Dr. Wu at 2 p.m. Friday in Apt. 4.",
        "It's $1.50!",
        "Bye",
    ]
