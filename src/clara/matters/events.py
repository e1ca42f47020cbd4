"""What can happen to a matter. Every way in becomes one of these."""

from datetime import datetime
from typing import Any, Literal, get_args

from clara.facts import Value
from clara.matters.matter import Answer, Question


class Happened(Value):
    at: datetime


class StaffWrote(Happened):
    author_id: str
    inbox_id: str
    """Their message, which Clara's acknowledgement replies to."""


class Opened(Happened):
    question: Question
    tour_id: str | None = None
    appointment: datetime | None = None
    joined_to: str | None = None
    joined_owner_id: str | None = None
    joined_overdue: bool = False
    """The team has already let the joined question run out of time."""
    held: Answer | None = None


class Ticked(Happened):
    pass


class CustomerChased(Happened):
    text: str


class CustomerDropped(Happened):
    pass


class CustomerOptedOut(Happened):
    pass


class StaffAnswered(StaffWrote):
    answer: Answer
    customer_reachable: bool = True
    appointment: datetime | None = None
    """The tour time that the answer set."""


class StaffAgreed(StaffWrote):
    """A second answer that says what the customer has already been told."""


class AnswerStopped(StaffWrote):
    cause: Literal["failure", "guard", "fair_housing"]
    why: str
    corrects: bool = False
    """It said that the earlier answer was wrong."""


class StaffHandled(StaffWrote):
    how: Literal["following_up", "done", "back_to_you"]


class StaffAsked(StaffWrote):
    reply: str


class StaffNoted(StaffWrote):
    away: bool = False
    teammate_id: str | None = None
    bare_thanks: bool = False


class StaffUnclear(StaffWrote):
    model_error: str = ""


class DraftApproved(StaffWrote):
    draft_id: str


class DraftRejected(StaffWrote):
    draft_id: str


class OwnerLeft(Happened):
    member_id: str
    why: Literal["away", "unreachable", "removed"]


class TourMoved(Happened):
    appointment: datetime


class SubjectClosed(Happened):
    subject: Literal["tour", "application", "lease"]


class ReplyFailed(Happened):
    draft_id: str
    outdated: bool = False
    """Its facts changed before it went. Otherwise the customer could not be reached."""


class JoinedMatterEnded(Happened):
    answer: Answer | None = None
    """A reply from the policy that it taught, if it taught one."""


class AssignmentRefused(Happened):
    why: str


Event = (
    Opened
    | Ticked
    | CustomerChased
    | CustomerDropped
    | CustomerOptedOut
    | StaffAnswered
    | StaffAgreed
    | AnswerStopped
    | StaffHandled
    | StaffAsked
    | StaffNoted
    | StaffUnclear
    | DraftApproved
    | DraftRejected
    | OwnerLeft
    | TourMoved
    | SubjectClosed
    | ReplyFailed
    | JoinedMatterEnded
    | AssignmentRefused
)
_BY_NAME: dict[str, type[Event]] = {kind.__name__: kind for kind in get_args(Event)}


class Envelope(Value):
    """An event on its way to a matter. One with an `event_id` already seen there is dropped."""

    matter_id: str
    event_id: str
    kind: str
    data: dict[str, Any]

    @classmethod
    def of(cls, matter_id: str, event_id: str, event: Event) -> "Envelope":
        kind = type(event).__name__
        return cls(matter_id=matter_id, event_id=event_id, kind=kind, data=event.model_dump(mode="json"))

    def open(self) -> Event:
        return _BY_NAME[self.kind].model_validate(self.data)
