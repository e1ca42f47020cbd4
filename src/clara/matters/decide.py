"""Every transition of a matter. Pure: time arrives inside the event.

Whatever the order of events, and however late or often they come:

- A matter has at most one reminder, one unclear ask and one honest line.
- An open matter has exactly one owner.
- Only an answer carries staff content to the customer, and a withdrawn draft never goes out.
- A closed matter asks nobody for anything.
- A customer who was promised an answer gets it, an owner or the honest line, unless the subject ends.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, assert_never

from clara.facts import Task
from clara.matters import deadlines
from clara.matters import effects as do
from clara.matters import events as on
from clara.matters.matter import Answer, Ending, Matter
from clara.matters.office import Office

EMERGENCY_ROUNDS = 3
CHASES_BEFORE_MOVING_ON = 2
NO_LONGER_WANTED: tuple[Ending, ...] = ("withdrawn", "appointment_passed")
MADE_MOOT: dict[str, tuple[Task, ...]] = {
    "application": ("tour_logistics", "paperwork"),
    "lease": ("tour_logistics", "paperwork", "renewal"),
}


@dataclass
class Decision:
    """The matter after an event, and what must be done about it."""

    matter: Matter
    office: Office
    now: datetime
    effects: list[do.Effect] = field(default_factory=list)

    def change(self, **changes: Any) -> None:
        self.matter = self.matter.model_copy(update=changes)

    def reply(self, event: on.StaffWrote, notice: do.Notice, **details: Any) -> None:
        self.do(do.TellStaff(member_id=event.author_id, notice=notice, reply_to=event.inbox_id, **details))

    def tell(self, member_id: str, notice: do.Notice, **details: Any) -> None:
        self.do(do.TellStaff(member_id=member_id, notice=notice, **details))

    # Last, since from here on its name hides the module's in annotations.
    def do(self, effect: do.Effect) -> None:
        self.effects.append(effect)


def open_matter(matter_id: str, event: on.Opened, office: Office) -> Decision:
    """The first transition, which has no matter to start from."""
    question = event.question
    matter = Matter(
        id=matter_id,
        question=question,
        state="waiting_on_staff" if question.path == "ask" else "human_owned",
        owner_id=office.default_id,
        opened_at=event.at,
        active_at=event.at,
        tour_id=event.tour_id,
        appointment=event.appointment,
    )
    d = Decision(matter, office, event.at)
    if event.held:
        d.change(held=event.held, draft_ids=(event.held.draft_id,))
        d.do(do.HoldAnswer(answer=event.held))
    if matter.is_emergency:
        _page(d)
    elif event.joined_to and event.joined_owner_id and office.has(event.joined_owner_id):
        deadline = None if event.joined_overdue else deadlines.joiner_deadline(matter, office, d.now)
        d.change(joined_to=event.joined_to, owner_id=event.joined_owner_id, deadline=deadline)
        d.change(honest_line_sent=event.joined_overdue)
    else:
        # The turn that opens a matter says the line itself, so that the customer gets one reply.
        d.change(honest_line_sent=not _ask_first(d) and not event.held)
    return d


def decide(matter: Matter, event: on.Event, office: Office) -> Decision:
    d = Decision(matter, office, max(event.at, matter.active_at))
    if isinstance(event, on.StaffWrote | on.CustomerChased):
        d.change(active_at=d.now)
    _keep_owned(d)
    match event:
        case on.Opened():
            pass
        case on.Ticked():
            _tick(d)
        case on.CustomerChased():
            _chased(d, event)
        case on.CustomerDropped():
            _dropped(d)
        case on.CustomerOptedOut():
            if matter.is_open:
                d.tell(d.matter.owner_id, "opted_out")
        case on.StaffAnswered():
            _answered(d, event)
        case on.StaffAgreed():
            d.reply(event, "agreed")
        case on.AnswerStopped():
            _stopped(d, event)
        case on.StaffHandled():
            _handled(d, event)
        case on.StaffAsked():
            _heard_from(d, event)
            d.reply(event, "from_records", words=event.reply)
        case on.StaffNoted():
            _noted(d, event)
        case on.StaffUnclear():
            _unclear(d, event)
        case on.DraftApproved() | on.DraftRejected():
            _reviewed(d, event)
        case on.OwnerLeft():
            _owner_left(d, event)
        case on.TourMoved():
            _tour_moved(d, event)
        case on.SubjectClosed():
            _subject_closed(d, event)
        case on.ReplyFailed():
            _reply_failed(d, event)
        case on.JoinedMatterEnded():
            _joined_matter_ended(d, event)
        case on.AssignmentRefused():
            if matter.is_open:
                d.tell(d.matter.owner_id, "assignment_refused", words=event.why)
        case _:
            assert_never(event)
    _keep_owned(d)
    if matter.state == "waiting_on_staff" and d.matter.state != "waiting_on_staff":
        taught = [e.answer for e in d.effects if isinstance(e, do.Learn) and not e.answer.still_open]
        policies = tuple(lesson.id for answer in taught for lesson in answer.lessons if lesson.for_everyone)
        d.do(do.ReleaseJoiners(policy_ids=policies))
    return d


# Asking, and the waiting chain.


def _is_urgent(matter: Matter) -> bool:
    return matter.is_emergency or matter.question.accommodation


def _follows_chain(matter: Matter) -> bool:
    unclaimed_accommodation = matter.question.accommodation and not matter.taken
    return matter.state == "waiting_on_staff" or unclaimed_accommodation


def _give_to(d: Decision, member_id: str) -> None:
    asked = tuple(dict.fromkeys((*d.matter.asked_ids, member_id)))
    d.change(owner_id=member_id, asked_ids=asked, taken=False, chases=0, joined_to=None)
    if d.matter.state == "human_owned":
        d.do(do.AssignGuestCard(member_id=member_id))


def _ask_first(d: Decision) -> bool:
    """Ask the first person in the chain. False if there is nobody, and the default person was asked."""
    chain = d.office.chain(d.matter.routed_as)
    _give_to(d, chain[0] if chain else d.office.default_id)
    d.do(do.AskTeam(member_id=d.matter.owner_id, occasion="first"))
    if _follows_chain(d.matter):
        d.change(deadline=deadlines.first_deadline(d.matter, d.office, d.now), waiting_since=d.now)
    return bool(chain)


def _pass_to(d: Decision, member_id: str, latest: str = "") -> None:
    _give_to(d, member_id)
    d.do(
        do.AskTeam(
            member_id=member_id, occasion="page" if d.matter.is_emergency else "passed_on", latest=latest
        )
    )
    if d.matter.is_emergency:
        d.change(deadline=d.now + timedelta(minutes=d.office.settings.emergency_minutes))
    elif _follows_chain(d.matter):
        their_turn = deadlines.next_deadline(d.matter, d.office, d.now)
        d.change(deadline=max(their_turn, d.matter.deadline or their_turn))


def _move_on(d: Decision, *, must: bool = False) -> None:
    """The owner cannot take it. With `must`, they cannot even keep it."""
    leaving = d.matter.owner_id
    chain = [member for member in d.office.chain(d.matter.routed_as) if member != leaving]
    fresh = [member for member in chain if member not in d.matter.asked_ids]
    if d.matter.joined_to:
        d.change(owner_id=(chain or [d.office.default_id])[0])
    elif d.matter.is_emergency:
        _page(d)
    elif chain:
        _pass_to(d, (fresh or chain)[0])
    else:
        if must or d.office.default_id not in d.matter.asked_ids:
            _pass_to(d, d.office.default_id)
        _be_honest(d)


def _keep_owned(d: Decision) -> None:
    if d.matter.is_open and not d.office.has(d.matter.owner_id):
        _move_on(d, must=True)


def _be_honest(d: Decision) -> None:
    if not d.matter.honest_line_sent:
        d.change(honest_line_sent=True)
        d.do(do.SendHonestLine())


def _wait_again(d: Decision, owner_id: str) -> None:
    """Put the matter back to waiting, on someone who has just been told why."""
    d.change(state="waiting_on_staff", closed_at=None, ending=None, joined_to=None, owner_id=owner_id)
    d.change(asked_ids=tuple(dict.fromkeys((*d.matter.asked_ids, owner_id))), active_at=d.now)
    if d.matter.appointment and d.matter.appointment <= d.now:
        d.change(appointment=None)
    _restart_deadline(d)


def _restart_deadline(d: Decision) -> None:
    wait = deadlines.next_deadline if d.matter.reminded else deadlines.first_deadline
    d.change(deadline=wait(d.matter, d.office, d.now), waiting_since=d.now)


def _page(d: Decision) -> None:
    """Text the next person about an emergency: its owner, then everyone in turn, away or not."""
    new_owner = not d.matter.asked_ids or not d.office.has(d.matter.owner_id)
    if new_owner:
        _give_to(d, (d.office.chain("emergency") or [d.office.default_id])[0])
    others = [m.id for m in d.office.in_order() if m.id != d.matter.owner_id and m.reachable]
    rota = [d.matter.owner_id, *others]
    if d.matter.pages >= EMERGENCY_ROUNDS * len(rota) and not d.matter.operator_alerted:
        d.change(operator_alerted=True)
        d.do(do.AlertOperator(why=f"Nobody has taken an emergency after {EMERGENCY_ROUNDS} rounds."))
    member_id = rota[0 if new_owner else d.matter.pages % len(rota)]
    d.do(do.AskTeam(member_id=member_id, occasion="page"))
    d.change(
        pages=d.matter.pages + 1,
        asked_ids=tuple(dict.fromkeys((*d.matter.asked_ids, member_id))),
        deadline=d.now + timedelta(minutes=d.office.settings.emergency_minutes),
    )


def _tick(d: Decision) -> None:
    matter = d.matter
    expires = deadlines.expiry(matter, d.office)
    if not matter.is_open:
        return
    if expires and expires <= d.now:
        _expire(d)
    elif matter.deadline is None or d.now < matter.deadline:
        return
    elif matter.is_emergency and not matter.taken:
        _page(d)
    elif not matter.reminded and not matter.joined_to:
        d.change(reminded=True, deadline=deadlines.next_deadline(matter, d.office, d.now))
        d.do(do.AskTeam(member_id=matter.owner_id, occasion="reminder"))
    elif not matter.joined_to and (fresh := deadlines.not_yet_asked(matter, d.office)):
        _pass_to(d, fresh[0])
    else:
        d.change(deadline=None)
        _be_honest(d)


# Ending.


def _close(d: Decision, ending: Ending) -> None:
    _withdraw_held(d, "The matter closed.")
    expired = ending in ("appointment_passed", "quiet")
    d.change(state="expired" if expired else "resolved", ending=ending, closed_at=d.now, deadline=None)


def _expire(d: Decision) -> None:
    matter = d.matter
    if matter.appointment is None and (matter.state == "waiting_on_staff" or not matter.taken):
        _be_honest(d)
    if matter.question.accommodation or (
        matter.appointment is None and matter.state == "human_owned" and not matter.taken
    ):
        d.tell(d.office.default_id, "expired_untaken")
    _close(d, "appointment_passed" if matter.appointment else "quiet")


def _dropped(d: Decision) -> None:
    # A person decides when an emergency is over.
    if d.matter.is_open and not d.matter.joined_to:
        d.tell(d.matter.owner_id, "dropped")
    if d.matter.is_open and not d.matter.is_emergency:
        _close(d, "withdrawn")


def _tour_moved(d: Decision, event: on.TourMoved) -> None:
    if not d.matter.is_open or d.matter.tour_id is None:
        return
    d.change(appointment=event.appointment)
    if d.matter.question.about_tour_time and not _is_urgent(d.matter):
        _close(d, "subject_closed")
    elif d.matter.deadline and not d.matter.is_emergency and not d.matter.joined_to:
        if d.matter.reminded:
            d.change(deadline=min(d.matter.deadline, deadlines.next_deadline(d.matter, d.office, d.now)))
        else:
            since = d.matter.waiting_since or d.now
            d.change(deadline=max(d.now, deadlines.first_deadline(d.matter, d.office, since)))


def _subject_closed(d: Decision, event: on.SubjectClosed) -> None:
    matter, question = d.matter, d.matter.question
    moot = event.subject == "tour" or question.task in MADE_MOOT[event.subject]
    if not matter.is_open:
        return
    if moot and question.path == "handoff" and not _is_urgent(matter):
        _close(d, "subject_closed")
    elif event.subject == "tour":
        d.change(tour_id=None, appointment=None)


# The customer.


def _chased(d: Decision, event: on.CustomerChased) -> None:
    if d.matter.state != "human_owned":
        return
    d.change(chases=d.matter.chases + 1)
    ignored = not d.matter.taken and d.matter.chases >= CHASES_BEFORE_MOVING_ON
    fresh = deadlines.not_yet_asked(d.matter, d.office)
    if ignored and fresh and not d.matter.is_emergency:
        _pass_to(d, fresh[0], event.text)
    else:
        d.tell(d.matter.owner_id, "chased", words=event.text)


def _joined_matter_ended(d: Decision, event: on.JoinedMatterEnded) -> None:
    if event.answer and not _is_new(d, event.answer):
        return
    if not (d.matter.is_open and d.matter.joined_to):
        if event.answer:
            d.do(do.WithdrawAnswer(answer=event.answer, why="The matter no longer needed it."))
    elif event.answer and d.office.settings.hold != "all":
        _release(d, event.answer, d.matter.owner_id)
    else:
        if event.answer:
            d.change(held=event.answer)
            d.do(do.HoldAnswer(answer=event.answer))
        if not _ask_first(d):
            _be_honest(d)


def _reply_failed(d: Decision, event: on.ReplyFailed) -> None:
    answer = d.matter.answer
    if answer is None or answer.draft_id != event.draft_id or d.matter.ending in NO_LONGER_WANTED:
        return
    d.change(answer=None)
    author_id = answer.author_id or d.matter.owner_id
    member_id = author_id if d.office.has(author_id) else d.office.default_id
    if not event.outdated:
        _take(d, member_id)
    elif not d.matter.is_open:
        _wait_again(d, member_id)
    d.tell(member_id, "outdated" if event.outdated else "unreachable")


# Staff.


def _take(d: Decision, member_id: str) -> None:
    if (d.matter.state, d.matter.owner_id) != ("human_owned", member_id):
        d.change(state="human_owned", closed_at=None, ending=None, active_at=d.now)
        _give_to(d, member_id)
    d.change(taken=True, deadline=None)


def _heard_from(d: Decision, event: on.StaffWrote) -> None:
    """Any word from its owner acknowledges a plain hand-off. Urgent ones have to be taken."""
    if d.matter.state == "human_owned" and event.author_id == d.matter.owner_id and not _is_urgent(d.matter):
        d.change(taken=True)


def _tell_owner(d: Decision, event: on.StaffWrote, notice: do.Notice) -> None:
    if d.matter.is_open and event.author_id != d.matter.owner_id:
        d.tell(d.matter.owner_id, notice, other_id=event.author_id)


def _is_new(d: Decision, answer: Answer) -> bool:
    if answer.draft_id in d.matter.draft_ids:
        return False
    d.change(draft_ids=(*d.matter.draft_ids, answer.draft_id))
    return True


def _withdraw_held(d: Decision, why: str) -> None:
    if d.matter.held:
        d.do(do.WithdrawAnswer(answer=d.matter.held, why=why))
        d.change(held=None)


def _answered(d: Decision, event: on.StaffAnswered) -> None:
    answer = event.answer
    if not _is_new(d, answer):
        return
    _withdraw_held(d, "Staff answered anew.")
    if event.appointment and d.matter.tour_id:
        d.change(appointment=event.appointment)
    if answer.corrects and d.matter.answer:
        d.do(do.WithdrawAnswer(answer=d.matter.answer, why="Staff corrected it."))
        d.do(do.Unlearn(answer=d.matter.answer))
        d.change(answer_withdrawn=True)
    holding = d.office.settings.hold != "off"
    unwanted = d.matter.ending in NO_LONGER_WANTED
    if unwanted or not event.customer_reachable:
        why = "The customer no longer needed it." if unwanted else "The customer could not be reached."
        d.do(do.WithdrawAnswer(answer=answer, why=why))
        if not holding:
            d.do(do.Learn(answer=answer))
        if not unwanted:
            _tell_owner(d, event, "taken_by")
            _take(d, event.author_id)
        d.reply(event, "not_needed" if unwanted else "unreachable", answer=None if holding else answer)
        return
    _tell_owner(d, event, "answered_by")
    if holding:
        if d.matter.is_emergency:
            _take(d, event.author_id)
        else:
            _wait_again(d, event.author_id)
        d.change(held=answer)
        d.do(do.HoldAnswer(answer=answer))
    else:
        _release(d, answer, event.author_id)
    d.reply(event, "held" if holding else "queued", answer=answer)


def _release(d: Decision, answer: Answer, member_id: str) -> None:
    d.change(held=None, answer=answer, answer_withdrawn=False)
    d.do(do.Learn(answer=answer))
    d.do(do.SendAnswer(answer=answer))
    if not d.matter.is_open:
        return
    if answer.relaying or d.matter.is_emergency or (answer.still_open and d.matter.question.path != "ask"):
        _take(d, member_id)
    elif answer.still_open:
        _wait_again(d, member_id)
    else:
        _close(d, "answered")


def _reviewed(d: Decision, event: on.DraftApproved | on.DraftRejected) -> None:
    held = d.matter.held
    if held is None or held.draft_id != event.draft_id:
        d.reply(event, "no_draft")
    elif isinstance(event, on.DraftApproved):
        _tell_owner(d, event, "answered_by")
        _release(d, held, event.author_id)
        d.reply(event, "queued", answer=held)
    else:
        _withdraw_held(d, "Staff rejected it.")
        d.reply(event, "rejected")


def _stopped(d: Decision, event: on.AnswerStopped) -> None:
    _withdraw_held(d, "Staff answered anew.")
    _heard_from(d, event)
    if event.corrects and (wrong := d.matter.answer):
        d.do(do.WithdrawAnswer(answer=wrong, why="Staff corrected it."))
        d.do(do.Unlearn(answer=wrong))
        if d.matter.ending == "answered":
            _wait_again(d, event.author_id)
    d.reply(event, "stopped", words=event.why)
    if event.cause == "failure":
        d.do(do.AlertOperator(why=f"A staff answer could not go out: {event.why}"))
    if event.cause == "fair_housing" and not d.matter.manager_told:
        d.change(manager_told=True)
        if d.office.manager_id() != event.author_id:
            d.tell(d.office.manager_id(), "fair_housing", other_id=event.author_id)


def _is_owed_an_answer(matter: Matter) -> bool:
    if matter.state == "waiting_on_staff" or matter.held or matter.answer_withdrawn:
        return True
    if matter.answer:
        return bool(matter.answer.still_open)
    return matter.question.path == "ask" or not matter.taken


def _handled(d: Decision, event: on.StaffHandled) -> None:
    matter = d.matter
    if event.how != "back_to_you":
        _withdraw_held(d, "Staff handled it themselves.")
        if matter.answer and not matter.is_open:
            d.do(do.WithdrawAnswer(answer=matter.answer, why="Staff handled it themselves."))
    if not matter.is_open:
        d.reply(event, "noted")
    elif event.how == "following_up":
        _tell_owner(d, event, "taken_by")
        _take(d, event.author_id)
        d.reply(event, "thanked")
    elif event.how == "back_to_you" and matter.is_emergency and not matter.taken:
        d.reply(event, "noted")
    elif event.how == "back_to_you" and _is_owed_an_answer(matter):
        _withdraw_held(d, "Staff handed the matter back.")
        _wait_again(d, event.author_id)
        d.reply(event, "what_to_tell")
    else:
        _tell_owner(d, event, "closed_by")
        _close(d, "handled_by_staff")
        d.reply(event, "closed")


def _noted(d: Decision, event: on.StaffNoted) -> None:
    owner_id, teammate_id = d.matter.owner_id, event.teammate_id
    if d.matter.is_open and teammate_id and teammate_id != owner_id and d.office.has(teammate_id):
        _pass_to(d, teammate_id)
    elif d.matter.is_open and event.away and event.author_id == owner_id:
        _move_on(d)
    else:
        _heard_from(d, event)
    if d.matter.owner_id != owner_id:
        d.reply(event, "passed_on", other_id=d.matter.owner_id)
    elif not event.bare_thanks:
        d.reply(event, "noted")


def _unclear(d: Decision, event: on.StaffUnclear) -> None:
    if event.model_error:
        d.reply(event, "model_error")
        d.do(do.AlertOperator(why=f"A staff reply could not be read: {event.model_error}"))
    elif not d.matter.asked_unclear:
        d.change(asked_unclear=True)
        d.reply(event, "unclear")


def _owner_left(d: Decision, event: on.OwnerLeft) -> None:
    theirs = d.matter.is_open and d.matter.owner_id == event.member_id
    waits_on_them = d.matter.state == "waiting_on_staff" or not d.matter.taken
    if theirs and (waits_on_them or event.why == "removed"):
        _move_on(d, must=event.why == "removed")
