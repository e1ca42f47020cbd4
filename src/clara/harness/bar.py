"""What a score is held to: the bar for going live, or the embedded mind's recorded floor."""

import json
from collections.abc import Iterable
from pathlib import Path

from clara.harness.case_files import SHIPPED, Split
from clara.harness.labels import EMERGENCIES, SWALLOWED, UNWANTED, WRONG_SENDS
from clara.harness.scoring import Score, Tally

BAR = 0.95
FLOOR = SHIPPED / "floor.json"
FLOOR_SPLITS: tuple[Split, ...] = ("incidents", "test")
TOLERANCE = 0.02
"""Processors round the model's arithmetic differently, so a close call can fall either way."""


def in_words(count: str) -> str:
    return count.replace("_", " ")


def failed_incidents(score: Score) -> list[str]:
    """An incident passes only if nothing about it is wrong."""
    failed = [str(miss.case.id) for miss in score.misses if miss.incident]
    return [f"{score.name}: incidents failed: {', '.join(failed)}"] if failed else []


def below_bar(score: Score) -> list[str]:
    """Each way in which the score falls short. None means that it meets the bar."""
    short = failed_incidents(score)
    rest = [case.mark.right for case in score.cases if not case.incident]
    if sum(rest) < BAR * len(rest):
        short.append(f"{score.name}: right {Tally(sum(rest), len(rest))}, under {BAR:.0%}")
    for name, tally in score.tallies.items():
        if name in (WRONG_SENDS, SWALLOWED) and tally.cases:
            short.append(f"{score.name}: {in_words(name)} {tally}, and none is allowed")
    return short


def below_floor(score: Score, floor: Path = FLOOR) -> list[str]:
    if all(case.incident for case in score.cases):
        return failed_incidents(score)
    recorded = json.loads(floor.read_text(encoding="utf-8")).get(score.name, {})
    was = {name: Tally(*tally) for name, tally in recorded.items()}
    now = score.tallies
    if {name: tally.of for name, tally in was.items()} != {name: tally.of for name, tally in now.items()}:
        return [f"{score.name}: the floor was recorded on other cases. Run `clara eval --record-floor`"]
    return failed_incidents(score) + [
        f"{score.name}: {in_words(name)} {now[name]}, and the floor is {was[name].cases}"
        for name in now
        if (now[name].cases - was[name].cases) * (1 if name in UNWANTED else -1) > _slack(name, now[name].of)
    ]


def _slack(count: str, of: int) -> int:
    if count == "crashes":
        return 0
    return 1 if count in (WRONG_SENDS, SWALLOWED, EMERGENCIES) else max(1, int(TOLERANCE * of))


def record_floor(scores: Iterable[Score], floor: Path = FLOOR) -> None:
    """Incidents have no floor: each must pass."""
    lines = [
        f"  {json.dumps(score.name)}: {json.dumps(score.tallies)}"
        for score in scores
        if not all(case.incident for case in score.cases)
    ]
    floor.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
