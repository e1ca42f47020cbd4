"""A staff member's turn: who wrote, about what, and what it means."""

from datetime import timedelta

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from clara.customers.door import is_same_person
from clara.customers.judging import property_named
from clara.customers.turn import emergency_in
from clara.desk import Deliver, Desk
from clara.knowledge.lessons import last_day_in
from clara.minds.judgments.staff_request import StaffRequest
from clara.minds.mind import MindError
from clara.staff import requests, teaching, which
from clara.staff.names import named_in
from clara.staff.notices import MODEL_ERROR
from clara.staff.pad import Pad, Plan
from clara.staff.reading import read_reply
from clara.staff.replies import about_matter, message_about
from clara.staff_door import tell_staff
from clara.store.alerts import alert
from clara.store.columns import derived_id
from clara.store.inbox import finish
from clara.store.journal import Journal
from clara.store.matters import IS_OPEN
from clara.store.offices import hours_of, is_away, properties_of, team_of
from clara.store.tables import Customer, Inbound, MatterRow, Member, Pending, Policy
from clara.store.threads import clear_pending, pending_in, sent_to
from clara.words import spelling
from clara.words.contacts import first_name, words_of

JUST_SENT = timedelta(hours=12)
_UNREADABLE = {
    "too_long": "is too long for me to read",
    "too_many": "is one more than I can take in an hour",
    "empty": "has no words that I can read",
}


def take_turn(desk: Desk, row: Inbound, deliver: Deliver) -> None:
    journal = Journal(desk.store, row)
    plan = journal.recall("plan", Plan)
    if plan is None:
        pad = Pad(desk, journal, _writers(desk, row)[0], row, desk.clock.now(), row.text)
        if row.thread.startswith("phone:"):
            _who_is_writing(pad)
        elif (resident := _plan(pad)) is not None:
            with desk.store.write() as db:
                _hand_over(db, row, resident.thread, row.text)
                db.get_one(Inbound, row.id).text = "(written as a resident)"
                finish(db, [row.id])
            return
        plan = journal.act("plan", Plan, pad.commit)
    for envelope in plan.envelopes:
        deliver(envelope)
    with desk.store.write() as db:
        finish(db, [row.id])


def give_up(desk: Desk, row: Inbound) -> None:
    member = _writers(desk, row)[0]
    with desk.store.write() as db:
        tell_staff(db, member, f"{row.id}:failed", MODEL_ERROR, desk.clock.now(), reply_to=row)


def _writers(desk: Desk, row: Inbound) -> list[Member]:
    with desk.store.read() as db:
        if row.thread.startswith("staff:"):
            return [db.get_one(Member, row.thread.removeprefix("staff:"))]
        return [db.get_one(Member, member_id) for member_id in row.data["member_ids"]]


def _hand_over(db: Session, row: Inbound, thread: str, text: str) -> None:
    """Put the words in the thread of the person who turns out to have written them."""
    copy = Inbound(
        id=derived_id(row.id, thread), company_id=row.company_id, thread=thread, text=text, at=row.at
    )
    copy.channel, copy.address, copy.subject, copy.data = row.channel, row.address, row.subject, row.data
    db.merge(copy)


def _who_is_writing(pad: Pad) -> None:
    with pad.desk.store.read() as db:
        pending = pending_in(db, pad.row.thread, pad.now)
        sharers = {m.id: m for m in team_of(db, pad.row.company_id) if m.id in pad.row.data["member_ids"]}
    named = named_in(pad.text, {member.id: member.name for member in sharers.values()})
    if pending and len(named) == 1:
        pad.writes.append(lambda db: clear_pending(db, pad.row.thread))
        pad.writes.append(lambda db: _hand_over(db, pad.row, sharers[named[0]].thread, pending.data["text"]))
    else:
        names = spelling.series([first_name(member.name) for member in sharers.values()], "or")
        pad.ask(f"This phone is shared. Who is writing: {names}?", "who")


def _plan(pad: Pad) -> Customer | None:
    """Fill the pad. Returns the writer's own customer record if they wrote as a resident instead."""
    row = pad.row
    if pad.member.removed:
        return None
    if row.kind == "auto_reply":
        requests.mark_away(pad, already=True)
        return None
    if row.kind == "over_limit" or not pad.text:
        if row.data.get("tell", True):
            pad.reply(f"That message {_UNREADABLE[row.data.get('limit', 'empty')]}, so nothing sent.")
        return None
    with pad.desk.store.read() as db:
        pending = pending_in(db, row.thread, pad.now)
        own_address = or_(Customer.mobile == row.address, Customer.email == row.address)
        records = db.scalars(select(Customer).where(Customer.company_id == row.company_id, own_address))
        resident = next((customer for customer in records if is_same_person(pad.member, customer)), None)
    if is_away(pad.member, pad.now):
        pad.change_member(away_from=None, away_until=None)
    try:
        if pending:
            pad.writes.append(lambda db: clear_pending(db, row.thread))
        if not (pending and _clears_up(pad, pending)):
            return _route(pad, resident)
    except MindError as error:
        if resident and not row.matter_id and emergency_in(pad.desk, pad.text):
            return resident
        why = f"A staff message could not be read: {error}"
        pad.reply(MODEL_ERROR)
        pad.writes.append(lambda db: alert(db, row.id, why, pad.now, row.company_id))
    return None


def _route(pad: Pad, resident: Customer | None) -> Customer | None:
    request: StaffRequest | None = None
    if pad.row.matter_id:
        found = which.from_headers(pad, pad.row.matter_id)
    else:
        found = _approves_a_draft(pad)
        if not found.sure:
            request = _request(pad)
            about_none = request.kind in (*requests.ABOUT_THEMSELVES, "block_tours", "forget", "thanks")
            found = which.Found() if about_none else which.from_words(pad, is_reply=request.kind == "reply")
            if resident and _as_a_resident(pad, request, found):
                return resident
            # A policy or a record change stands by itself unless it is about something still open.
            if request.kind not in requests.NO_REQUEST and not _is_for_a_customer(pad, request, found):
                found = which.Found()
    if found.sure:
        about_matter(pad, found.matters[0], request)
    elif found.matters:
        which.ask_which(pad, found.matters)
    elif request:
        requests.carry_out(pad, request)
    return None


def _request(pad: Pad) -> StaffRequest:
    """Straight after Clara has said what she saved, a "no, not that" takes it back."""
    request = pad.desk.mind.staff_request(pad.text)
    if request.kind not in ("reply", "other"):
        return request
    with pad.desk.store.read() as db:
        last = next(iter(sent_to(db, pad.member.thread, pad.now, 1)), None)
        taught = select(Policy.text).filter_by(taught_by=pad.member.id, status="active", matter_id=None)
        saved = (
            db.scalar(taught.filter_by(inbox_id=last.inbox_id).limit(1)) if last and last.inbox_id else None
        )
        has_matters = db.scalar(
            select(MatterRow.id).where(MatterRow.owner_id == pad.member.id, IS_OPEN).limit(1)
        )
    # With a matter open, a "no" may be the answer to it.
    if saved and not has_matters and pad.desk.mind.approval(pad.text, saved).decision == "reject":
        return StaffRequest(kind="forget", why="It rejects what was just saved.")
    return request


def _is_for_a_customer(pad: Pad, request: StaffRequest, found: which.Found) -> bool:
    if not found.matters or request.kind == "move_tour":
        return found.sure and found.matters[0].is_open
    return bool(which.by_topic(pad, pad.text, list(found.matters))[0])


def _approves_a_draft(pad: Pad) -> which.Found:
    """A yes or no straight after Clara has shown a draft is about that draft, whatever else is open."""
    with pad.desk.store.read() as db:
        matter_id = which.last_written_about(db, pad)
        matter = db.get_one(MatterRow, matter_id).matter if matter_id else None
        if not (matter and matter.held) or any(
            named.id != matter.id for named in which.named_matters(db, pad)
        ):
            return which.Found()
    decided = pad.desk.mind.approval(pad.text, matter.held.gist).decision in ("approve", "reject")
    return which.Found.among([matter] if decided else [])


def _as_a_resident(pad: Pad, request: StaffRequest, found: which.Found) -> bool:
    """Someone who both works and lives here is staff when answering what Clara has just sent them."""
    with pad.desk.store.read() as db:
        last = next(iter(sent_to(db, pad.member.thread, pad.now, 1)), None)
    if emergency_in(pad.desk, pad.text) and not any(matter.is_emergency for matter in found.matters):
        return True
    if request.kind not in requests.NO_REQUEST:
        return False
    if not (found.matters and last and pad.now - last.at < JUST_SENT):
        return True
    reading = read_reply(pad.desk.mind, message_about(pad, found.matters[-1], pad.text))
    return (
        reading.outcome not in ("answer", "handled")
        and not which.by_topic(pad, pad.text, list(found.matters))[0]
    )


def _clears_up(pad: Pad, pending: Pending) -> bool:
    """Apply an earlier message now that this one has answered Clara's question about it."""
    reply, earlier = pad.text, str(pending.data.get("text", ""))
    with pad.desk.store.read() as db:
        places = properties_of(db, pad.member.company_id)
        local_now = hours_of(db, pad.member.company_id).local(pad.now)
        last = next(iter(sent_to(db, pad.member.thread, pad.now, 1)), None)
    brief = len(words_of(reply)) <= 2 * which.ONLY_A_CHOICE
    if pending.kind == "which_property" and brief and (place := property_named(reply, places, loosely=True)):
        pad.text = earlier
        requests.carry_out(pad, pad.desk.mind.staff_request(earlier), place)
        return True
    just_asked = last and last.key == pending.data.get("key") and pad.row.matter_id in (None, last.matter_id)
    if pending.kind == "end_date" and brief and just_asked and (last_day := last_day_in(reply, local_now)):
        teaching.end_on(pad, pending.data["policy_id"], last_day)
        return True
    if pending.kind != "which_matter" or (pad.row.matter_id and not brief):
        return False
    found = which.chosen(pad, reply, pending.data["matter_ids"])
    if found.sure and len(words_of(reply)) > which.ONLY_A_CHOICE:
        afresh = read_reply(pad.desk.mind, message_about(pad, found.matters[0], reply))
        earlier = reply if afresh.outcome in ("answer", "handled") else earlier
    if found.matters:
        pad.text = earlier
        about_matter(pad, found.matters[0]) if found.sure else which.ask_which(pad, found.matters)
    return bool(found.matters)
