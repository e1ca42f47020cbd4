from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clara.imports import cells, names, values


@settings(derandomize=True, max_examples=60)
@given(st.integers(0, 99_999_99), st.sampled_from(["{:,.2f}", "${:.2f}", "$ {:,.2f}", "{:.2f} USD"]))
def test_an_amount_reads_back(cents, form):
    assert values.money(form.format(Decimal(cents) / 100)) == Decimal(cents) / 100


@settings(derandomize=True, max_examples=60)
@given(
    st.dates(date(2000, 1, 1), date(2060, 1, 1)),
    st.sampled_from(
        ["%m/%d/%Y", "%m/%d/%y", "%Y-%m-%dT09:00:00Z", "%B %d, %Y", "%d-%b-%y", "%m/%d/%Y 1:05 PM"]
    ),
)
def test_a_day_reads_back(day, form):
    assert values.day(day.strftime(form)) == day


@pytest.mark.parametrize("text", ["1.380", "13,80,5", "-5", "(1,380.50)", "1e3", "€900", "1200-1300", ""])
def test_a_doubtful_amount_is_refused(text):
    with pytest.raises(ValueError, match="not an amount"):
        values.money(text)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("De La Cruz, Maria E.", "Maria E. De La Cruz"),
        ("Hall, Jr., Ray", "Ray Hall Jr."),
        ("Ray Hall, Jr.", "Ray Hall Jr."),
        ("ABBOTT, JUNE", "June Abbott"),
        ("Kiln Works, Inc.", "Kiln Works, Inc."),
    ],
)
def test_names_are_turned_round(written, name):
    assert names.first_name_first(written) == name


@pytest.mark.parametrize(
    ("written", "mobile"),
    [
        ("Phone: (512) 555-0101, Mobile: (512) 555-0102, Mobile: (512) 555-0103", "+15125550102"),
        ("Fax: (512) 555-0101, Office: (512) 555-0102", None),
        ("5125550101.0", "+15125550101"),
    ],
)
def test_the_number_to_text_is_picked_by_its_label(written, mobile):
    assert cells.mobile_in(written) == mobile
