"""What `decide` can ask for. Each is carried out in the transaction that stores the matter."""

from typing import Literal

from clara.facts import Value
from clara.matters.matter import Answer

Notice = Literal[
    # To the person who just wrote.
    "queued",
    "held",
    "agreed",
    "not_needed",
    "stopped",
    "unreachable",
    "thanked",
    "closed",
    "what_to_tell",
    "from_records",
    "noted",
    "passed_on",
    "unclear",
    "model_error",
    "no_draft",
    "rejected",
    # To someone else.
    "answered_by",
    "taken_by",
    "closed_by",
    "chased",
    "dropped",
    "opted_out",
    "fair_housing",
    "expired_untaken",
    "outdated",
    "assignment_refused",
]


class AskTeam(Value):
    """Send the matter's packet to one person."""

    member_id: str
    occasion: Literal["first", "reminder", "passed_on", "page"]
    latest: str = ""
    """The customer's newest message, when that is why it is passed on."""


class TellStaff(Value):
    member_id: str
    notice: Notice
    words: str = ""
    other_id: str | None = None
    """The teammate that the notice is about."""
    answer: Answer | None = None
    reply_to: str | None = None
    """The inbox row that this replies to, on the channel that it came by."""


class SendHonestLine(Value):
    pass


class SendAnswer(Value):
    answer: Answer


class HoldAnswer(Value):
    answer: Answer


class WithdrawAnswer(Value):
    """Stop the draft, unless it has already gone."""

    answer: Answer
    why: str


class Learn(Value):
    answer: Answer


class Unlearn(Value):
    answer: Answer


class ReleaseJoiners(Value):
    """Tell the matters that joined this one that it no longer speaks for them."""

    policy_ids: tuple[str, ...] = ()


class AssignGuestCard(Value):
    member_id: str


class AlertOperator(Value):
    why: str


Effect = (
    AskTeam
    | TellStaff
    | SendHonestLine
    | SendAnswer
    | HoldAnswer
    | WithdrawAnswer
    | Learn
    | Unlearn
    | ReleaseJoiners
    | AssignGuestCard
    | AlertOperator
)
