import re

import pytest

from clara.harness.scrub import Scrubber


def scrubbed(text, *people):
    scrubber = Scrubber([text, *people])
    for name in people:
        scrubber.person(name)
    return scrubber.scrub(text)


def test_a_name_is_replaced_alike_in_any_case_and_without_its_accents():
    text = "José Núñez here. tell jose that NUNEZ is on José's door"
    assert scrubbed(text, "José Núñez") == "Avery Abbott here. tell Avery that Abbott is on Avery's door"


def test_a_name_that_is_also_a_word_leaves_the_word_and_the_date_alone():
    text = "Will will pay to park on May 3, and May may too"
    assert scrubbed(text, "Will Park", "May Lin") == "Avery will pay to park on May 3, and Blair may too"


def test_a_stand_in_is_never_a_real_name():
    assert scrubbed("Avery met Omar", "Omar Haddad", "Avery Abbott") == "Casey met Blair"


def test_two_people_with_one_first_name_get_a_first_name_each():
    assert scrubbed("Ana Soto and Ana Chen", "Ana Soto", "Ana Chen") == "Avery Abbott and Blair Barlow"


def test_a_number_is_replaced_alike_however_it_is_typed():
    text = "+17208675309, (720) 867-5309, 720.867.5309, 1 720 867 5309, 867-5309, not 720-867-1111"
    assert re.findall(r"555-(\d+)", scrubbed(text)) == ["0101"] * 5 + ["0102"]
    assert "867" not in scrubbed(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Write to O.Haddad+rent@Mail.co.uk.", "Write to person1@mail.example."),
        ("see https://site.test/u/ohaddad?x=1.", "see https://link.example/1."),
        ("I live at 88 N. Old Mill Rd, Fort Lupton, CO 80621 now", "I live at 101 Example Street now"),
        ("moving from 1420 w 5th ave soon", "moving from 101 Example Street soon"),
        ("mail it to PO Box 77", "mail it to 101 Example Street"),
        ("call +44 20 7946 0958", "call (202) 555-0101"),
    ],
)
def test_contact_details_that_no_record_holds_are_replaced(text, expected):
    assert scrubbed(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Rents run 950-1200, and 5A is $1,850 from 2027-03-02 at 10:30.",
        "Is the 2 bedroom place a 10 minute drive away?",
        "It is 75 a month on the street, and I am 5 min down the road",
    ],
)
def test_prices_dates_and_distances_are_kept(text):
    assert scrubbed(text) == text
