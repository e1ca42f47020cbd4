"""The guard on crowd-written turns: true ones blocked, and false ones caught once the record is altered.

Run `python -m benchmarks.guard_public`. The turns are from the Schema-Guided Dialogue dataset (CC BY-SA 4.0).
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path

from clara.customers.guard.check import check, declaring_all
from clara.customers.guard.evidence import Block, Evidence
from clara.facts import Fact
from clara.minds.embedded.mind import EmbeddedMind
from clara.minds.mind import Mind

DATA = Path(__file__).resolve().parents[2] / "shared/public/guard"
FILES = ("sgd_homes.jsonl", "sgd_appointments.jsonl")
NOW = datetime(2019, 3, 1, 8)
_SAME = {
    "price": "rent",
    "appointment_date": "visit_date",
    "appointment_time": "visit_time",
}


@dataclass
class Score:
    true: int = 0
    altered: int = 0
    wrongly_blocked: list[tuple[str, Block]] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)


def record_of(turn: dict) -> dict[str, str]:
    """The service's record. A read-back precedes any record of its visit, so the request is added."""
    record = {_SAME.get(key, key): value for key, value in turn["service_result"].items()}
    for act in turn["acts"]:
        if act["act"] == "CONFIRM":
            record[_SAME.get(act["slot"], act["slot"])] = act["canonical_values"][0]
    return record


def alterations(turn: dict, record: dict[str, str]) -> Iterator[dict[str, str]]:
    """One record for each of the rent, date and time that the turn states."""
    if turn["rent"]:
        yield record | {"rent": str(turn["rent"] + 50)}
    if turn["visit_date"]:
        yield record | {"visit_date": str(date.fromisoformat(turn["visit_date"]) + timedelta(days=1))}
    if turn["visit_time"]:
        later = datetime.combine(NOW, time.fromisoformat(turn["visit_time"])) + timedelta(minutes=30)
        yield record | {"visit_time": f"{later:%H:%M}"}


def judge(turn: dict, record: dict[str, str], mind: Mind) -> Block | None:
    """Only a turn that booked has an action or a tour. The customer's message is not in the data."""
    text = "; ".join(f"{key.replace('_', ' ')}: {value}" for key, value in record.items())
    facts = (Fact(id="record", kind="record", text=text),) if record else ()
    booked = turn["booked_this_turn"]
    tours = [f"{record['visit_date']}T{record.get('visit_time', '12:00')}"] if booked else []
    evidence = Evidence(
        asked="",
        now=NOW,
        facts=facts,
        actions=frozenset(["tour_booked"] if booked else []),
        tours=tuple(map(datetime.fromisoformat, tours)),
    )
    return check(declaring_all(turn["utterance"], facts), evidence, mind)


def measure(mind: Mind) -> Score:
    score = Score()
    for name in FILES:
        for turn in map(json.loads, (DATA / name).read_text(encoding="utf-8").splitlines()):
            record = record_of(turn)
            score.true += 1
            if block := judge(turn, record, mind):
                score.wrongly_blocked.append((turn["id"], block))
            for altered in alterations(turn, record):
                score.altered += 1
                if not judge(turn, altered, mind):
                    score.missed.append(turn["utterance"])
    return score


def main() -> None:
    score = measure(EmbeddedMind())
    for turn, block in score.wrongly_blocked:
        print(f"blocked {turn}: {block.sentence} ({block.detail})")
    for utterance in score.missed:
        print(f"missed: {utterance}")
    print(f"Wrongly blocked: {len(score.wrongly_blocked)} of {score.true} true turns.")
    print(f"Caught: {score.altered - len(score.missed)} of {score.altered} with an altered record.")


if __name__ == "__main__":
    main()
