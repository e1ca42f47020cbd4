"""Actions need to be on record, and promises need a matter."""

import re
from collections.abc import Sequence

from clara.customers.guard.dates import is_on_calendar
from clara.customers.guard.evidence import Block
from clara.customers.guard.line import FROM_STAFF, Line
from clara.minds.judgments.claims import ClaimKind

_DEEDS: dict[ClaimKind, str] = {
    "tour_booked": "It says that a tour was booked, and none was.",
    "tour_moved": "It says that the tour was moved, and it was not.",
    "tour_cancelled": "It says that the tour was cancelled, and it was not.",
    "renewal_accepted": "It says that the renewal was accepted, and no acceptance is recorded.",
    "other_action": "It says that something was done, and nothing on record shows that.",
}


def check_actions(line: Line) -> Block | None:
    for kind, detail in _DEEDS.items():
        if line.claims(kind) and not _on_record(kind, line):
            return line.block("action", detail)
    return None


def check_promise(line: Line) -> Block | None:
    if not line.claims("promise") or "matter_opened" in line.evidence.actions:
        return None
    if line.claim.supported and line.facts:
        return None
    return line.block("promise", "It promises a follow-up, and no matter is open behind it.")


def check_named_promise(line: Line, *, quoted: bool = False) -> Block | None:
    """Staff may say what an outsider will do. Nobody's word is given for a teammate."""
    if names_teammate(line.text, line.evidence.team):
        promised = line.claims("named_promise", "promise")
    else:
        promised = line.claims("named_promise") and not quoted and not _stated_by(line, *FROM_STAFF)
    return line.block("promise", "It makes a promise in someone's name.") if promised else None


def names_teammate(text: str, team: Sequence[str]) -> bool:
    """Other than in addressing a customer who shares the name."""
    return any(
        re.search(rf"(?<!, )\b{re.escape(name)}\b(?!,)|\b{re.escape(name)}(?:'|’| \w)", text)
        for name in {spelling for name in team if name for spelling in (name, name.capitalize())}
    )


def _on_record(kind: ClaimKind, line: Line) -> bool:
    actions, tours = line.evidence.actions, line.evidence.tours
    if kind in actions:
        return True
    if kind == "other_action":
        return _stated_by(line, *FROM_STAFF, "action") or (bool(actions) and line.claim.supported)
    if kind in ("tour_booked", "tour_moved") and actions & {"tour_booked", "tour_moved"}:
        return True
    if kind == "tour_booked":
        # "You're booked" is as true of a tour from an earlier turn, if that is the one in question.
        meant = line.whens or line.asked_whens
        return bool(tours) and (not meant or any(is_on_calendar(when, tours) for when in meant))
    if kind == "tour_moved":
        return any(when.clocks and is_on_calendar(when, tours) for when in line.whens[-1:])
    return _stated_by(line, "one_off", "action")


def _stated_by(line: Line, *kinds: str) -> bool:
    return line.claim.supported and any(fact.kind in kinds for fact in line.facts)
