"""When a matter next needs attention."""

from datetime import datetime, timedelta

from clara.matters.matter import Matter
from clara.matters.office import Office


def _shortest(office: Office) -> timedelta:
    return timedelta(minutes=office.settings.shortest_wait_minutes)


def first_deadline(matter: Matter, office: Office, now: datetime) -> datetime:
    deadline = office.hours.add(now, timedelta(hours=office.settings.deadline_hours))
    if matter.appointment is None:
        return deadline
    in_time = matter.appointment - timedelta(hours=office.settings.before_appointment_hours)
    return min(deadline, max(in_time, now + _shortest(office)))


def not_yet_asked(matter: Matter, office: Office) -> list[str]:
    return [member for member in office.chain(matter.routed_as) if member not in matter.asked_ids]


def next_deadline(matter: Matter, office: Office, now: datetime) -> datetime:
    """The end of one person's turn in the waiting chain."""
    deadline = office.hours.add(now, timedelta(hours=office.settings.next_person_hours))
    if matter.appointment is None or deadline < matter.appointment:
        return deadline
    # A share each for this person and those still to ask, and one so that the honest line comes in time.
    share = (matter.appointment - now) / (len(not_yet_asked(matter, office)) + 2)
    return now + max(share, _shortest(office))


def joiner_deadline(matter: Matter, office: Office, now: datetime) -> datetime:
    """A joiner chases nobody, so it waits as long as a whole chain would."""
    turns = max(1, len(office.chain(matter.routed_as)))
    chain = timedelta(hours=office.settings.next_person_hours) * turns
    return office.hours.add(first_deadline(matter, office, now), chain)


def expiry(matter: Matter, office: Office) -> datetime | None:
    if matter.is_emergency:
        return None
    if matter.appointment is not None:
        return matter.appointment + timedelta(minutes=office.settings.tour_minutes)
    return matter.active_at + timedelta(days=office.settings.expiry_days)


def due(matter: Matter, office: Office) -> datetime | None:
    """The next moment at which a tick does something."""
    moments = [moment for moment in (matter.deadline, expiry(matter, office)) if moment]
    return min(moments) if matter.is_open and moments else None
