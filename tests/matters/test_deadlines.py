"""Office hours across nights, weekends, holidays and both clock changes."""

from datetime import UTC, date, datetime, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clara.matters.office_hours import OfficeHours, Opening
from tests.matters.stories import CHICAGO, HOURS, Story, march

NIGHTS = OfficeHours(
    timezone="America/Chicago", week=[Opening(weekday=day, opens=time(0), closes=time(8)) for day in range(7)]
)
HOLIDAY = HOURS.model_copy(update={"holidays": {date(2027, 5, 31)}})
LUNCH = OfficeHours(
    timezone="America/Chicago",
    week=[
        Opening(weekday=0, opens=time(13), closes=time(17)),
        Opening(weekday=0, opens=time(9), closes=time(12)),
    ],
)


@pytest.mark.parametrize(
    ("hours", "asked", "due"),
    [
        pytest.param(HOURS, "03-01T10:30-06", "03-01T14:30-06", id="the same day"),
        pytest.param(HOURS, "03-01T13:00-06", "03-01T17:00-06", id="at closing"),
        pytest.param(HOURS, "03-01T06:00-06", "03-01T13:00-06", id="before opening"),
        pytest.param(HOURS, "03-01T23:30-06", "03-02T13:00-06", id="when UTC is a day ahead"),
        pytest.param(HOURS, "03-05T15:00-06", "03-08T11:00-06", id="over a weekend"),
        pytest.param(HOLIDAY, "05-28T16:00-05", "06-01T12:00-05", id="over a holiday weekend"),
        pytest.param(HOURS, "03-12T15:00-06", "03-15T11:00-05", id="over the spring change"),
        pytest.param(HOURS, "11-05T15:00-05", "11-08T11:00-06", id="over the autumn change"),
        pytest.param(NIGHTS, "03-14T00:00-06", "03-14T05:00-05", id="open while an hour is skipped"),
        pytest.param(NIGHTS, "11-07T00:00-05", "11-07T03:00-06", id="open while an hour repeats"),
        pytest.param(LUNCH, "03-01T10:00-06", "03-01T15:00-06", id="over lunch"),
        pytest.param(LUNCH, "03-01T16:00-06", "03-08T12:00-06", id="open one day a week"),
        pytest.param(
            HOURS.model_copy(update={"timezone": "America/Phoenix"}),
            "03-12T15:00-07",
            "03-15T11:00-07",
            id="no change",
        ),
    ],
)
def test_four_office_hours_later(hours, asked, due):
    start = datetime.fromisoformat(f"2027-{asked}").astimezone(CHICAGO)
    assert hours.add(start, timedelta(hours=4)) == datetime.fromisoformat(f"2027-{due}")


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    st.sampled_from([HOLIDAY, NIGHTS, LUNCH]),
    st.sampled_from([(3, 11), (5, 27), (11, 4)]),
    st.integers(0, 400),
    st.integers(1, 60),
)
def test_it_agrees_with_counting_open_quarter_hours_on_the_wall_clock(hours, day, offset, quarters):
    quarter = timedelta(minutes=15)
    start = moment = datetime(2027, *day, tzinfo=UTC) + quarter * offset
    left = quarters
    while left:
        wall = moment.astimezone(CHICAGO)
        is_open = any(o.weekday == wall.weekday() and o.opens <= wall.time() < o.closes for o in hours.week)
        left -= is_open and wall.date() not in hours.holidays
        moment += quarter
    assert hours.add(start, quarter * quarters) == moment


@pytest.mark.parametrize(
    ("tour", "due"),
    [
        (march(1, 16), march(1, 13)),
        (march(1, 12), march(1, 11)),
        (march(1, 9, 40), march(1, 9, 15)),
    ],
)
def test_the_deadline_is_an_hour_before_the_tour_if_that_is_sooner_but_gives_15_minutes(tour, due):
    assert Story(tour=tour).matter.deadline == due
