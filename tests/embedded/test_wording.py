"""The repairs that make a staff member's words fit to send."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clara.minds.embedded.wording import readdress, tidy
from training.marked import parse_marks


@pytest.mark.parametrize(
    ("marked", "addressed"),
    [
        (
            "<he> can pay on the 9th and <<his>> fee is waived",
            "you can pay on the 9th and your fee is waived",
        ),
        ("<She> needs to bring <<her>> ID", "You need to bring your ID"),
        ("<he> is approved", "you are approved"),
        ("<she> doesn't owe anything", "you don't owe anything"),
        ("<he> isnt late", "you arent late"),
        ("<she> just has to sign", "you just have to sign"),
        ("<he> only qualifies with a cosigner", "you only qualify with a cosigner"),
        ("if <she> misses it, <she> pays $25", "if you miss it, you pay $25"),
        ("<he> signs the form and brings it in", "you sign the form and bring it in"),
        ("<she's> approved", "you're approved"),
        ("<hes> all set", "you're all set"),
        ("<he’s> got until Friday", "you've got until Friday"),
        ("<she'll> get a code", "you'll get a code"),
        ("we will mail <him> keys", "we will mail you keys"),
        ("we will send <her> forms today", "we will send you forms today"),
        ("4B is <hers>", "4B is yours"),
        ("the spot is <his>.", "the spot is yours."),
        ("the unit is <his> on Friday", "the unit is yours on Friday"),
        ("<he> can do it <himself>", "you can do it yourself"),
        ("<they> pass through the gate", "you pass through the gate"),
        ("does <she> want the 2nd floor", "do you want the 2nd floor"),
        ("the good news is <he> is approved", "the good news is you are approved"),
        ("<<su>> llave está lista", "su llave está lista"),
    ],
)
def test_the_customer_is_spoken_to_not_about(marked, addressed):
    parsed = parse_marks(marked)
    words = {(span.start, span.end): "you" if span.mark == "<" else "your" for span in parsed.spans}
    assert readdress(parsed.text, words) == addressed


@pytest.mark.parametrize(
    ("typed", "tidied"),
    [
        ("  trash is   $15/mo ", "Trash is $15/mo."),
        ("no grills!!! fire code", "No grills! Fire code."),
        ("BOATS GO IN LOT B, $40 WITH ID", "Boats go in lot B, $40 with ID."),
        ("HVAC filters are free", "HVAC filters are free."),
        ("Bring:\n- photo ID\n- 2 pay stubs", "Bring: photo ID; 2 pay stubs."),
        ("- photo ID\n- 2 pay stubs\nDue by 5/9", "Photo ID; 2 pay stubs. Due by 5/9."),
        ("opens at 9 a.m. on weekdays", "Opens at 9 a.m. on weekdays."),
        ("about 700 sq. ft. plus a patio", "About 700 sq. ft. plus a patio."),
        ("apply at https://example.com/Apply", "Apply at https://example.com/Apply"),
        ("rent@example.com takes the form", "rent@example.com takes the form."),
        ("the wifi password is BlueSky22", "The wifi password is BlueSky22."),
        ("¿puede venir a las 3?", "¿Puede venir a las 3?"),
        ("", ""),
    ],
)
def test_typing_is_tidied(typed, tidied):
    assert tidy(typed) == tidied


FIGURES = ["$1,250.50", "9:30", "3x", "12B", "5/9", "-5", "555-010-2200", "2.5%"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*FIGURES, "RENT", "IS", "due.", "\n", "\n-", "ok!!", ","]), max_size=12))
def test_tidying_keeps_every_figure_in_order(words):
    text = " ".join(words)
    figures = "|".join(map(re.escape, FIGURES))
    assert re.findall(figures, tidy(text)) == re.findall(figures, text)
