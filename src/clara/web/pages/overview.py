"""The overview: a week or a month in a few charts."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import count
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from fastapi.responses import Response

from clara.web.pages.figures import Figures
from clara.web.pages.visit import PageRoute, Visit

router = APIRouter(route_class=PageRoute)

Period = Literal["week", "month"]
DAYS: dict[Period, int] = {"week": 7, "month": 30}
FURTHEST_BACK = 520


@router.get("/")
def overview(
    visit: Visit, period: Period = "month", back: Annotated[int, Query(ge=0, le=FURTHEST_BACK)] = 0
) -> Response:
    """`back` counts whole periods before the one that ends today."""
    length = DAYS[period]
    days = [visit.now.date() - timedelta(days=length * back + ago) for ago in reversed(range(length))]
    with visit.desk.store.read() as db, visit.desk.store.read() as second, ThreadPoolExecutor(1) as beside:
        # The slowest query takes about as long as all the others, so it runs beside them.
        gaps = beside.submit(Figures(second, visit.company.id, visit.hours, days).gaps)
        figures = Figures(db, visit.company.id, visit.hours, days)
        shown = {
            "conversations": figures.conversations(),
            "waits": figures.waits(),
            "promises": figures.promises(visit.now),
            "blocks": figures.incidents("blocked"),
            "failures": figures.incidents("failed"),
            "gaps": gaps.result(),
        }
    return visit.show(
        "overview.html",
        days=days,
        period=period,
        periods=DAYS,
        back=back,
        has_earlier=back < FURTHEST_BACK,
        axis_top=_axis_top,
        **shown,
    )


def _axis_top(highest: int) -> int:
    """The least round number that holds the highest column and has a whole half."""
    tops: Iterator[int] = (step * 10**power for power in count() for step in (2, 4, 6, 8, 10, 12, 16))
    return next(top for top in tops if top >= highest)
