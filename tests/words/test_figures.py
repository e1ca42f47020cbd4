import json
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clara.words.figures import figures_missing, find_figures

CURRENCY = Path(__file__).resolve().parents[3] / "shared/public/guard/currency.jsonl"


def read(text):
    return [(float(figure.value), figure.unit) for figure in find_figures(text)]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("$1,850", 1850, "money"),
        ("1850/mo", 1850, "money"),
        ("$3.4K", 3400, "money"),
        ("$1,850.50.", 1850.5, "money"),
        ("fifteen hundred dollars", 1500, "money"),
        ("two thousand three hundred and five bucks", 2305, "money"),
        ("twelve ninety-five a month", 1295, "money"),
        ("3 dollars and 50 cents", 3.5, "money"),
        ("two grand", 2000, "money"),
        ("mil quinientos dólares", 1500, "money"),
        ("1.250 dólares", 1250, "money"),
        ("ochenta y cinco", 85, "number"),
        ("2.9 percent", 2.9, "percent"),
        ("a one-year lease", 12, "months"),
        ("a year and a half", 18, "months"),
        ("doce meses", 12, "months"),
        ("three weeks", 21, "days"),
        ("14 consecutive nights", 14, "days"),
        ("48 hrs", 48, "hours"),
        ("2br", 2, "bedrooms"),
        ("a studio", 0, "bedrooms"),
        ("una recámara", 1, "bedrooms"),
        ("1½ baths", 1.5, "bathrooms"),
        ("twice the rent", 2, "times"),
        ("two and a half times", 2.5, "times"),
        ("just one pet", 1, "number"),
    ],
)
def test_a_figure_reads_the_same_in_any_spelling(text, value, unit):
    assert read(text) == [(value, unit)]


@pytest.mark.parametrize(
    "text",
    [
        "March 9 at 2:30",
        "2027-03-09",
        "on the 5th",
        "(480) 555-0163",
        "unit 204 or 5A",
        "once you sign, one of us will call",
        "una pregunta",
    ],
)
def test_dates_times_phones_and_names_are_not_figures(text):
    assert read(text) == []


def test_a_list_shares_its_unit():
    assert read("6 or 12 months") == [(6, "months"), (12, "months")]


def test_a_faithful_rewording_misses_nothing():
    source = "forty bucks, fri at 2, 3/9, call 4805550163, unit 5a"
    assert figures_missing("It is $40 in 5A, Friday at 2 PM or March 9. Call (480) 555-0163.", source) == []


@pytest.mark.parametrize("invented", ["$45", "Thursday", "3 PM", "March 10", "480-555-0164", "40%"])
def test_what_the_source_does_not_hold_is_named(invented):
    source = "$40, fri at 2, 3/9, call 4805550163"
    assert figures_missing(f"It is {invented}", source) == [invented]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.decimals(min_value=0, max_value=10**7, places=2))
def test_any_dollar_amount_reads_back(amount):
    assert [figure.value for figure in find_figures(f"It is ${amount:,} today.")] == [Decimal(amount)]


@pytest.mark.skipif(not CURRENCY.exists(), reason="the public currency data is not beside this checkout")
def test_dollar_amounts_in_other_peoples_text():
    rows = [json.loads(line) for line in CURRENCY.read_text(encoding="utf-8").splitlines()]
    right = [[value for value, unit in read(row["text"]) if unit == "money"] == row["values"] for row in rows]
    assert sum(right) / len(rows) >= 0.85
