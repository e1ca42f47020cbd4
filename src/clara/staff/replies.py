"""A staff message about one matter: what it means, as an event for that matter."""

from sqlalchemy.orm import Session

from clara.customers import door
from clara.customers.judging import view_of
from clara.matters import events as on
from clara.matters.matter import Matter
from clara.minds.judgments.approval import Approval
from clara.minds.judgments.context import Turn
from clara.minds.judgments.reader import Extracted, Reading, StaffMessage
from clara.minds.judgments.staff_request import StaffRequest
from clara.minds.mind import MindError
from clara.staff import requests, which
from clara.staff.answers import answered, gives_another_figure
from clara.staff.names import named_in
from clara.staff.pad import Pad
from clara.staff.reading import read_reply
from clara.staff.records import answer_from_records
from clara.store.offices import settings_of, team_of
from clara.store.tables import Customer, Inbound, Property
from clara.store.threads import last_turns, sent_to
from clara.words.contacts import words_of

LEANS_UP_TO = 3
"""An amendment of so few words is only a figure or a name, and needs the question beside it."""


def message_about(pad: Pad, matter: Matter, text: str) -> StaffMessage:
    with pad.desk.store.read() as db:
        customer = db.get_one(Customer, matter.question.customer_id)
        told = next((row.data["said"] for row in sent_to(db, customer.thread, pad.now, 1)), "")
        turns = last_turns(db, pad.member.thread, pad.row.arrival, pad.now)
    return StaffMessage(
        matter=view_of(matter, customer, told),
        author=pad.member.name,
        channel=pad.row.channel,
        text=text,
        turns=tuple(Turn(speaker="clara" if said.by_clara else "staff", text=said.text) for said in turns),
    )


def about_matter(pad: Pad, matter: Matter, request: StaffRequest | None = None) -> None:
    """`request` is what the message would be if it were about no matter, where that is already known."""

    def file_under_it(db: Session) -> None:
        db.get_one(Inbound, pad.row.id).matter_id = matter.id

    pad.writes.append(file_under_it)
    try:
        _about_matter(pad, matter, request)
    except MindError as error:
        pad.send(matter.id, on.StaffUnclear(**pad.by, model_error=str(error)))


def _about_matter(pad: Pad, matter: Matter, request: StaffRequest | None) -> None:
    approval = _approval(pad, matter)
    draft_id = matter.held.draft_id if matter.held else ""
    if approval.decision == "approve":
        pad.send(matter.id, on.DraftApproved(**pad.by, draft_id=draft_id))
        return
    reading = _read(pad, matter)
    if matter.held and reading.outcome != "handled" and approval.decision == "reject":
        pad.send(matter.id, on.DraftRejected(**pad.by, draft_id=draft_id))
        return
    if matter.held and reading.outcome not in ("handled", "answer") and approval.amendment:
        policy = any(lesson.for_everyone for lesson in matter.held.lessons)
        leans = len(words_of(approval.amendment)) <= LEANS_UP_TO
        fact = Extracted(
            id="amended", text=approval.amendment, scope="policy" if policy else "one_off", leans=leans
        )
        reading = Reading(outcome="answer", facts=(fact,))
    if not _is_a_request(pad, matter, reading, request):
        _send(pad, matter, reading)


def _approval(pad: Pad, matter: Matter) -> Approval:
    """Asked while a draft is held, and after one was withdrawn, so that a late approval sends nothing."""
    withdrawn = matter.draft_ids and not (matter.answer and matter.answer.draft_id == matter.draft_ids[-1])
    with pad.desk.store.read() as db:
        holds = settings_of(db, pad.member.company_id).hold != "off"
        draft = door.draft_text(db, matter.draft_ids[-1]) if matter.draft_ids else ""
    if matter.held or (holds and matter.draft_ids and not matter.is_open):
        return pad.desk.mind.approval(pad.text, draft)
    # On an open matter a bare "yes" may be the answer itself. It is held again, so it is safe to read so.
    if holds and withdrawn and len(words_of(pad.text)) > 1:
        return pad.desk.mind.approval(pad.text, draft)
    return Approval(decision="other")


def _read(pad: Pad, matter: Matter) -> Reading:
    message = message_about(pad, matter, pad.text)
    reading = pad.journal.think(f"reading:{matter.id}", Reading, lambda: read_reply(pad.desk.mind, message))

    def keep(db: Session) -> None:
        row = db.get_one(Inbound, pad.row.id)
        read = {"message": message.model_dump(mode="json"), "reading": reading.model_dump(mode="json")}
        row.data = {**row.data, "read": read}

    pad.writes.append(keep)
    return reading


def _is_a_request(pad: Pad, matter: Matter, reading: Reading, request: StaffRequest | None) -> bool:
    """Carry out a request that merely came as a reply. True if that is all there is to the message."""
    with pad.desk.store.read() as db:
        place = db.get(Property, matter.question.property_id) if matter.question.property_id else None
    answers = reading.outcome == "answer"
    if (
        reading.away
        or reading.passes_on
        or reading.bare_thanks
        or (answers and not requests.units_named(pad, place))
    ):
        return False
    request = request or pad.desk.mind.staff_request(pad.text)
    if answers:
        if request.kind in requests.ABOUT_A_UNIT:
            requests.update_unit(pad, request.kind, place)
            pad.about_a_unit = True
        return False
    if request.kind in requests.NO_REQUEST or request.kind == "returned":
        return False
    if reading.outcome == "question" and request.kind not in requests.ABOUT_THEMSELVES:
        return False
    if reading.outcome == "handled" and request.kind != "move_tour" and matter.is_open:
        return False
    # A remark about the matter in hand stays inside, however much it sounds like a policy.
    if request.kind == "teach" and (reading.outcome != "note" or which.by_topic(pad, pad.text, [matter])[0]):
        return False
    requests.carry_out(pad, request, place, matter)
    if reading.outcome == "question" and request.kind == "whats_open":
        pad.reply(f"\n\n{answer_from_records(pad, matter)}")
    return True


def _send(pad: Pad, matter: Matter, reading: Reading) -> None:
    match reading.outcome:
        case "answer":
            answered(pad, matter, reading)
        case "handled":
            pad.send(matter.id, on.StaffHandled(**pad.by, how=reading.handled or "following_up"))
        case "question":
            pad.send(matter.id, on.StaffAsked(**pad.by, reply=answer_from_records(pad, matter)))
        case "note" if (
            matter.answer and not reading.away and gives_another_figure(pad.text, matter.answer.gist)
        ):
            # It may be a terse correction, and "noted" would leave a wrong price in use.
            pad.send(matter.id, on.StaffUnclear(**pad.by))
        case "note":
            if reading.away:
                requests.mark_away(pad, already=True, besides=matter.id)
            teammate_id = None if reading.bare_thanks else _teammate(pad)
            pad.send(
                matter.id,
                on.StaffNoted(
                    **pad.by, away=reading.away, teammate_id=teammate_id, bare_thanks=reading.bare_thanks
                ),
            )
        case "unclear":
            pad.send(matter.id, on.StaffUnclear(**pad.by))


def _teammate(pad: Pad) -> str | None:
    with pad.desk.store.read() as db:
        others = {
            member.id: member.name
            for member in team_of(db, pad.member.company_id)
            if member.id != pad.member.id
        }
    named = named_in(pad.text, others)
    return named[0] if len(named) == 1 else None
