from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clara.words.figures import figures_missing, find_figures
from clara.words.times import find_whens, weekdays_spanned

WEDNESDAY = datetime(2027, 3, 3, 22, tzinfo=ZoneInfo("America/Los_Angeles"))


def read(text):
    return [
        " ".join(
            f"{part:{form}}"
            for part, form in [(w.day, "%m-%d"), (w.clock, "%H:%M"), (w.until, "%H:%M")]
            if part
        )
        for w in find_whens(text, WEDNESDAY)
    ]


@pytest.mark.parametrize(
    ("text", "whens"),
    [
        ("Thursday at 2pm", ["03-04 14:00"]),
        ("2 on thurs", ["03-04 14:00"]),
        ("tomorrow morning", ["03-04 08:00 12:00"]),
        ("this evening at 8", ["03-03 20:00"]),
        ("3/9", ["03-09"]),
        ("the 2nd", ["04-02"]),
        ("out until Wednesday", ["03-10"]),
        ("through end of March", ["03-31"]),
        ("next Tuesday", ["03-09"]),
        ("a week from tomorrow", ["03-11"]),
        ("half past three", ["15:30"]),
        ("a quarter to four", ["15:45"]),
        ("noon", ["12:00"]),
        ("12 am", ["00:00"]),
        ("moved Omar to 4", ["16:00"]),
        ("6:30 works", ["18:30"]),
        ("9", ["09:00"]),
        ("Sat 10-4", ["03-06 10:00 16:00"]),
        ("2 or 3pm on Friday", ["03-05 14:00", "03-05 15:00"]),
        ("move my Thursday 2pm to Friday at 3", ["03-04 14:00", "03-05 15:00"]),
        ("el jueves a las 10", ["03-04 10:00"]),
        ("mañana por la mañana", ["03-04 08:00 12:00"]),
        ("a las 7 de la mañana", ["07:00"]),
        ("el 9 de marzo a las 4 y media", ["03-09 16:30"]),
        ("2027-03-09T14:30:00", ["03-09 14:30"]),
    ],
)
def test_a_day_is_joined_with_its_time(text, whens):
    assert read(text) == whens


@pytest.mark.parametrize(
    "text",
    [
        "2 bedrooms",
        "at $4",
        "up to 12 months",
        "open 24/7",
        "the second floor",
        "the sun deck",
        "February 30",
        "Good morning! How can I help you today?",
    ],
)
def test_other_numbers_and_words_are_not_times(text):
    assert read(text) == []


def test_next_friday_keeps_both_readings():
    [when] = find_whens("next Friday", WEDNESDAY)
    assert [day.day for day in when.days] == [5, 12]


def test_a_weekday_that_disagrees_with_its_date_is_marked():
    assert [when.at_odds for when in find_whens("Friday, March 5 or Friday, March 6", WEDNESDAY)] == [
        False,
        True,
    ]


def test_a_run_of_weekdays_holds_those_between():
    assert weekdays_spanned("Tue-Fri and weekends") == {1, 2, 3, 4, 5, 6}


PIECES = (
    "0|1|12|31|99|2027|9999|-|/|:|.|,| | | |$|%|th|pm|the |at |to |of |march |feb |friday |next |el |a las "
    "|noon|one |hundred |mil |and |y |days |from |end of |in |k|ß|İ|٣|½|\n"
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=12).map("".join))
def test_any_text_is_read_in_place_and_holds_its_own_figures(text):
    found = [*find_whens(text, WEDNESDAY), *find_figures(text)]
    assert all(0 <= each.start < each.end <= len(text) for each in found)
    assert figures_missing(text, text) == []
