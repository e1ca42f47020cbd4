"""The matter's state diagram, found by exercising `decide`. Run it on a page to redraw that page's."""

import re
import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from typing import Any, get_args

from clara.matters import deadlines
from clara.matters import events as on
from clara.matters.decide import decide, open_matter
from clara.matters.matter import Answer, Matter, Question, State
from clara.matters.office import Office, Settings, Teammate
from clara.matters.office_hours import OfficeHours, Opening

_NOW = datetime(2027, 3, 1, 9, tzinfo=UTC)
_OFFICE = Office(
    team=(Teammate(id="agent", role="leasing_agent"), Teammate(id="manager", role="property_manager")),
    default_id="manager",
    hours=OfficeHours(timezone="UTC", week=(Opening(weekday=0, opens=time(9), closes=time(17)),)),
)
_HOLDING = _OFFICE.model_copy(update={"settings": Settings(hold="staff_answers")})
_ASK = Question(
    company_id="", property_id="", customer_id="", module="leasing", path="ask", task="knowledge", asked=""
)


def _openings() -> Iterator[on.Opened]:
    yield on.Opened(at=_NOW, question=_ASK, joined_to="another", joined_owner_id="agent")
    for changes in (
        {},
        {"path": "handoff", "task": "tour_logistics", "about_tour_time": True},
        {"path": "handoff", "task": "emergency"},
    ):
        question = _ASK.model_copy(update=changes)
        yield on.Opened(at=_NOW, question=question, tour_id="tour", appointment=_NOW + timedelta(days=30))


def events_for(matter: Matter) -> Iterator[tuple[str, on.Event, Office]]:
    """Every event, in each form that can make a difference, with the words that tell the forms apart."""
    by: dict[str, Any] = {"at": _NOW, "author_id": "agent", "inbox_id": ""}
    draft = Answer(draft_id=str(len(matter.draft_ids)))
    held, sent = (answer.draft_id if answer else "" for answer in (matter.held, matter.answer))
    forms: list[tuple[str, on.Event]] = [
        ("", on.Opened(at=_NOW, question=_ASK)),
        ("", on.Ticked(at=deadlines.due(matter, _OFFICE) or _NOW)),
        ("", on.Ticked(at=_NOW + timedelta(days=365))),
        ("", on.CustomerChased(at=_NOW, text="")),
        ("", on.CustomerDropped(at=_NOW)),
        ("", on.CustomerOptedOut(at=_NOW)),
        ("", on.StaffAnswered(**by, answer=draft)),
        ("in part", on.StaffAnswered(**by, answer=draft.model_copy(update={"still_open": "the rest"}))),
        ("relaying", on.StaffAnswered(**by, answer=draft.model_copy(update={"relaying": True}))),
        ("unreachable", on.StaffAnswered(**by, answer=draft, customer_reachable=False)),
        ("", on.StaffAgreed(**by)),
        ("", on.AnswerStopped(**by, cause="guard", why="")),
        ("following up", on.StaffHandled(**by, how="following_up")),
        ("done", on.StaffHandled(**by, how="done")),
        ("back to you", on.StaffHandled(**by, how="back_to_you")),
        ("", on.StaffAsked(**by, reply="")),
        ("", on.StaffNoted(**by, away=True)),
        ("", on.StaffUnclear(**by)),
        ("", on.DraftApproved(**by, draft_id=held)),
        ("", on.DraftRejected(**by, draft_id=held)),
        ("", on.OwnerLeft(at=_NOW, member_id=matter.owner_id, why="away")),
        ("", on.TourMoved(at=_NOW, appointment=_NOW + timedelta(days=31))),
        ("", on.SubjectClosed(at=_NOW, subject="tour")),
        ("unreachable", on.ReplyFailed(at=_NOW, draft_id=sent)),
        ("outdated", on.ReplyFailed(at=_NOW, draft_id=sent, outdated=True)),
        ("", on.JoinedMatterEnded(at=_NOW, answer=draft)),
        ("", on.AssignmentRefused(at=_NOW, why="")),
    ]
    yield from ((form, event, _OFFICE) for form, event in forms)
    yield "held", on.StaffAnswered(**by, answer=draft), _HOLDING
    yield "held", on.StaffAnswered(**by, answer=draft.model_copy(update={"relaying": True})), _HOLDING


def _situation(matter: Matter) -> tuple[object, ...]:
    """Matters alike in these go the same ways, so one of them is explored."""
    flags = (matter.taken, matter.answer, matter.held, matter.joined_to, matter.appointment)
    relaying = matter.held and matter.held.relaying
    return matter.question.task, matter.state, matter.ending, relaying, *map(bool, flags)


def transitions() -> dict[tuple[str, str], dict[str, set[str]]]:
    """For each change of state, the events that make it and their forms."""
    found: dict[tuple[str, str], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    queue = deque(open_matter("matter", event, _OFFICE).matter for event in _openings())
    for matter in queue:
        found["[*]", matter.state]["Opened"].add(matter.question.path)
    seen = set(map(_situation, queue))
    while queue:
        matter = queue.popleft()
        for form, event, office in events_for(matter):
            after = decide(matter, event, office).matter
            if after.state != matter.state:
                found[matter.state, after.state][type(event).__name__].add(form)
            if _situation(after) not in seen:
                seen.add(_situation(after))
                queue.append(after)
    return found


def diagram() -> str:
    order, lines = ["[*]", *get_args(State)], ["stateDiagram-v2"]
    for (source, target), events in sorted(transitions().items(), key=lambda t: list(map(order.index, t[0]))):
        labels = (
            name if "" in forms else f"{name} ({', '.join(sorted(forms))})" for name, forms in events.items()
        )
        lines.append(f"    {source} --> {target}: {'<br/>'.join(sorted(labels))}")
    return "\n".join(lines)


def redrawn(page: str) -> str:
    return re.sub(
        r"```mermaid\n.*?```", lambda _: f"```mermaid\n{diagram()}\n```", page, count=1, flags=re.DOTALL
    )


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        path.write_text(redrawn(path.read_text(encoding="utf-8")), encoding="utf-8")
