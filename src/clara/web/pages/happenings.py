"""A matter's events and their effects, in the office's words."""

from collections.abc import Callable, Mapping
from typing import Any, assert_never

from clara.matters import events as on
from clara.matters.matter import Origin
from clara.matters.office_hours import OfficeHours
from clara.web.rendering import moment

Name = Callable[[str], str]

_ORIGINS: dict[Origin, str] = {
    "message": "Clara opened this matter",
    "missed_call": "Clara opened this matter after a missed call",
    "missed_answer": "Clara opened this matter because her answer missed the question",
    "stale_records": "Clara opened this matter because her records were out of date",
    "blocked_draft": "Clara opened this matter because the guard blocked her draft",
    "held_draft": "Clara opened this matter to have a reply approved",
    "failure": "Clara opened this matter because she could not handle a message",
}
_HANDLED = {
    "following_up": "is following up in person",
    "done": "said that it is done",
    "back_to_you": "handed it back to Clara",
}
_LEFT = {"away": "is away", "unreachable": "could not be reached", "removed": "left the team"}
_CLOSED = {
    "tour": "The tour was cancelled",
    "application": "The application arrived",
    "lease": "The lease was signed",
}
_ASKED = {"first": "Asked", "reminder": "Reminded", "passed_on": "Passed to", "page": "Paged"}


def told(event: on.Event, name: Name, customer: str, hours: OfficeHours) -> tuple[str, str]:
    """What happened, and any reason recorded with it."""
    author = name(event.author_id) if isinstance(event, on.StaffWrote) else ""
    match event:
        case on.Opened(joined_to=str()):
            return "Clara joined this to the same question, already with the team", ""
        case on.Opened():
            return _ORIGINS[event.question.origin], event.question.tried
        case on.Ticked():
            return "A deadline passed", ""
        case on.CustomerChased():
            return f"{customer} wrote again", event.text
        case on.CustomerDropped():
            return f"{customer} no longer needs it", ""
        case on.CustomerOptedOut():
            return f"{customer} opted out of texts", ""
        case on.StaffAnswered():
            left = event.answer.still_open
            verb = "corrected the answer" if event.answer.corrects else "answered"
            return f"{author} {verb}", left and f"Still open: {left}"
        case on.StaffAgreed():
            return f"{author} gave the answer that {customer} already has", ""
        case on.AnswerStopped():
            return f"{author}'s answer was stopped", event.why
        case on.StaffHandled():
            return f"{author} {_HANDLED[event.how]}", ""
        case on.StaffAsked():
            return f"{author} asked Clara a question", ""
        case on.StaffNoted():
            return f"{author} {'is away' if event.away else 'left a note, which stays internal'}", ""
        case on.StaffUnclear():
            return f"Clara {'could not read' if event.model_error else 'was unsure of'} {author}'s reply", ""
        case on.DraftApproved():
            return f"{author} approved the draft", ""
        case on.DraftRejected():
            return f"{author} rejected the draft", ""
        case on.OwnerLeft():
            return f"{name(event.member_id)} {_LEFT[event.why]}", ""
        case on.TourMoved():
            return f"The tour moved to {moment(hours.local(event.appointment))}", ""
        case on.SubjectClosed():
            return _CLOSED[event.subject], ""
        case on.ReplyFailed(outdated=True):
            return "The facts changed before the reply went", ""
        case on.ReplyFailed():
            return f"The reply did not reach {customer}", ""
        case on.JoinedMatterEnded():
            return f"The matter that this joined ended {'with' if event.answer else 'without'} an answer", ""
        case on.AssignmentRefused():
            return "AppFolio refused to assign the guest card", event.why
        case _:
            assert_never(event)


def followed(effect: Mapping[str, Any], name: Name, customer: str) -> list[str]:
    """What an effect did. A note to staff needs no line: the note itself is shown."""
    lessons = (effect.get("answer") or {}).get("lessons", ())
    match effect["effect"]:
        case "AskTeam":
            return [f"{_ASKED[effect['occasion']]} {name(effect['member_id'])}."]
        case "SendHonestLine":
            return [f"Clara tells {customer} that she has no answer yet."]
        case "HoldAnswer":
            return ["Reply held for approval."]
        case "WithdrawAnswer":
            return [f"Any unsent draft is withdrawn. {effect['why']}"]
        case "Learn":
            return [
                f"Saved for {'everyone' if lesson['for_everyone'] else f'{customer} only'}: {lesson['text']}"
                for lesson in lessons
            ]
        case "Unlearn":
            return [f"No longer used: {lesson['text']}" for lesson in lessons]
        case "AlertOperator":
            return [f"Operator alerted. {effect['why']}"]
    return []
