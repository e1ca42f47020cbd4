"""Every event in every state."""

from typing import get_args

import pytest

from clara.matters import events as on
from clara.matters.matter import Answer
from tests.matters.stories import Story, march, question

BY = {"author_id": "luis", "inbox_id": "in"}
# The state afterwards, from Waiting, Human-owned, Resolved and eXpired in turn.
TABLE = [
    (on.Opened, {"question": question()}, "WHRX"),
    (on.Ticked, {}, "WHRX"),
    (on.Ticked, {"at": march(31, 9)}, "XXRX"),
    (on.CustomerChased, {"text": "Any news?"}, "WHRX"),
    (on.CustomerDropped, {}, "RRRX"),
    (on.CustomerOptedOut, {}, "WHRX"),
    (on.StaffAnswered, {**BY, "answer": Answer(draft_id="new")}, "RRRX"),
    (on.StaffAnswered, {**BY, "answer": Answer(draft_id="new", relaying=True)}, "HHRX"),
    (on.StaffAnswered, {**BY, "answer": Answer(draft_id="new", still_open="the price")}, "WHRX"),
    (on.StaffAnswered, {**BY, "answer": Answer(draft_id="new"), "customer_reachable": False}, "HHHX"),
    (on.StaffAgreed, BY, "WHRX"),
    (on.AnswerStopped, {**BY, "cause": "guard", "why": "A figure."}, "WHRX"),
    (on.StaffHandled, {**BY, "how": "following_up"}, "HHRX"),
    (on.StaffHandled, {**BY, "how": "done"}, "RRRX"),
    (on.StaffHandled, {**BY, "how": "back_to_you"}, "WWRX"),
    (on.StaffAsked, {**BY, "reply": "At 2."}, "WHRX"),
    (on.StaffNoted, {**BY, "teammate_id": "maria"}, "WHRX"),
    (on.StaffUnclear, BY, "WHRX"),
    (on.DraftApproved, {**BY, "draft_id": "yes"}, "WHRX"),
    (on.DraftRejected, {**BY, "draft_id": "yes"}, "WHRX"),
    (on.OwnerLeft, {"member_id": "dana", "why": "away"}, "WHRX"),
    (on.TourMoved, {"appointment": march(9, 11)}, "WHRX"),
    (on.SubjectClosed, {"subject": "application"}, "WRRX"),
    (on.ReplyFailed, {"draft_id": "yes"}, "WHHX"),
    (on.ReplyFailed, {"draft_id": "yes", "outdated": True}, "WHWX"),
    (on.JoinedMatterEnded, {"answer": Answer(draft_id="policy")}, "WHRX"),
    (on.AssignmentRefused, {"why": "No such user."}, "WHRX"),
]
STATES = {"W": "waiting_on_staff", "H": "human_owned", "R": "resolved", "X": "expired"}


def story_in(letter):
    story = Story("paperwork" if letter == "H" else "knowledge", tour=march(4, 11))
    if letter == "R":
        story.answers("dana")
    if letter == "X":
        story.waits(days=5)
    assert story.matter.state == STATES[letter]
    return story


def test_the_table_has_every_event():
    assert {kind for kind, _, _ in TABLE} == set(get_args(on.Event))


@pytest.mark.parametrize(("kind", "fields", "after"), TABLE)
def test_where_an_event_leaves_each_state(kind, fields, after):
    stories = [story_in(letter) for letter in STATES]
    to_customer = [any(who == "customer" for who, _ in story.happens(kind, **fields)) for story in stories]
    assert [story.matter.state for story in stories] == [STATES[letter] for letter in after]
    sends = kind is on.StaffAnswered and fields.get("customer_reachable", True)
    assert to_customer == [sends, sends, sends, False]


@pytest.mark.parametrize(("kind", "fields", "after"), TABLE)
def test_an_event_survives_its_envelope(kind, fields, after):
    event = kind(**{"at": march(1, 9), **fields})
    assert (
        on.Envelope.model_validate_json(on.Envelope.of("matter", "event", event).model_dump_json()).open()
        == event
    )
