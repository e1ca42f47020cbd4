"""What each outcome of a staff message does to the matter, and who hears of it."""

import pytest

from clara.matters import effects as do
from clara.matters import events as on
from tests.matters.stories import Story, march, office

WAITING = ("waiting_on_staff", "dana")


def holding(task="knowledge"):
    story = Story(task, office(hold="staff_answers"))
    assert story.answers("dana", "draft") == [("dana", "held")]
    assert (story.drafts(do.HoldAnswer), story.drafts(do.Learn)) == (["draft"], [])
    return story


def test_an_answer_goes_out_once_and_is_learned():
    story = Story()
    assert story.answers("dana") == [("customer", "yes"), ("dana", "queued")]
    assert (story.stands, story.drafts(do.Learn)) == (("resolved", "answered"), ["yes"])
    assert story.answers("dana") == []
    assert story.writes("luis", on.StaffAgreed) == [("luis", "agreed")]
    assert story.waits(days=30) == []


def test_a_partial_answer_goes_out_and_the_rest_still_waits():
    story = Story()
    assert ("customer", "yes") in story.answers("dana", still_open="the price")
    assert story.stands == WAITING
    assert story.waits(days=3)[-1][1:] == ("customer", "honest line")


def test_an_owner_who_relays_keeps_the_matter():
    story = Story("maintenance")
    assert ("customer", "yes") in story.answers("maria", relaying=True)
    assert story.stands == ("human_owned", "maria")
    assert story.handles("maria", "back_to_you") == [("maria", "closed")]


def test_whoever_follows_up_takes_the_matter_and_the_card_and_reminders_stop():
    story = Story()
    assert story.handles("luis", "following_up") == [("dana", "taken_by"), ("luis", "thanked")]
    assert story.did(do.AssignGuestCard) == [do.AssignGuestCard(member_id="luis")]
    assert (story.waits(days=10), story.stands) == ([], ("human_owned", "luis"))


def test_done_closes_it_and_sends_the_customer_nothing():
    story = Story()
    assert (story.handles("dana", "done"), story.stands) == (
        [("dana", "closed")],
        ("resolved", "handled_by_staff"),
    )


def test_back_to_you_waits_while_the_customer_is_owed_an_answer():
    story = Story()
    story.handles("dana", "following_up")
    assert (story.handles("dana", "back_to_you"), story.stands) == ([("dana", "what_to_tell")], WAITING)


@pytest.mark.parametrize("taken", [False, True])
def test_back_to_you_waits_while_a_part_is_still_open(taken):
    story = Story()
    story.answers("dana", still_open="the price")
    if taken:
        story.handles("dana", "following_up")
    assert (story.handles("dana", "back_to_you"), story.stands) == ([("dana", "what_to_tell")], WAITING)


def test_back_to_you_waits_when_the_only_answer_was_taken_back():
    story = holding()
    story.writes("dana", on.DraftApproved, draft_id="draft")
    story.answers("dana", "no", corrects=True)
    story.writes("dana", on.DraftRejected, draft_id="no")
    assert (story.handles("dana", "back_to_you"), story.stands) == ([("dana", "what_to_tell")], WAITING)


@pytest.mark.parametrize(
    ("kind", "fields", "said"),
    [
        (on.StaffAsked, {"reply": "His tour is at 2."}, [("dana", "from_records")]),
        (on.StaffNoted, {}, [("dana", "noted")]),
        (on.StaffNoted, {"bare_thanks": True}, []),
        (on.StaffNoted, {"teammate_id": "a stranger"}, [("dana", "noted")]),
        (on.StaffUnclear, {}, [("dana", "unclear")]),
        (on.AnswerStopped, {"cause": "guard", "why": "A figure."}, [("dana", "stopped")]),
        (
            on.AnswerStopped,
            {"cause": "failure", "why": "Down."},
            [("dana", "stopped"), ("operator", "alert")],
        ),
    ],
)
def test_these_leave_the_matter_and_its_deadline_as_they_were(kind, fields, said):
    story = Story()
    story.waits(hours=1)
    assert story.writes("dana", kind, **fields) == said
    assert (story.stands, story.matter.deadline) == (WAITING, march(1, 13))


@pytest.mark.parametrize(
    ("fields", "gets_it"), [({"away": True}, "luis"), ({"teammate_id": "maria"}, "maria")]
)
def test_a_note_can_pass_the_matter_on(fields, gets_it):
    assert Story().writes("dana", on.StaffNoted, **fields) == [(gets_it, "passed_on"), ("dana", "passed_on")]


def test_a_model_error_is_always_reported_and_does_not_use_up_the_one_question():
    story, reported = Story(), [("dana", "model_error"), ("operator", "alert")]
    said = [story.writes("dana", on.StaffUnclear, model_error=error) for error in ("down", "", "", "down")]
    assert said == [reported, [("dana", "unclear")], [], reported]


def test_the_manager_is_told_once_of_an_answer_that_excludes():
    story = Story()
    said = [story.writes("dana", on.AnswerStopped, cause="fair_housing", why="It steers.") for _ in range(2)]
    assert said == [[("dana", "stopped"), ("maria", "fair_housing")], [("dana", "stopped")]]


def test_the_author_owns_the_matter_if_the_customer_cannot_be_reached():
    known, found_out = Story(), Story()
    assert known.answers("luis", reachable=False) == [("dana", "taken_by"), ("luis", "unreachable")]
    found_out.answers("luis")
    assert found_out.happens(on.ReplyFailed, draft_id="yes") == [("luis", "unreachable")]
    assert known.stands == found_out.stands == ("human_owned", "luis")


def test_an_answer_outdated_before_it_went_puts_the_matter_back_to_waiting():
    story = Story()
    story.answers("dana")
    assert story.happens(on.ReplyFailed, draft_id="yes", outdated=True) == [("dana", "outdated")]
    assert story.stands == WAITING


@pytest.mark.parametrize("outdated", [False, True])
def test_a_failed_reply_does_not_revive_a_question_that_the_customer_dropped(outdated):
    story = Story()
    story.answers("dana", still_open="the price")
    story.happens(on.CustomerDropped)
    story.happens(on.ReplyFailed, draft_id="yes", outdated=outdated)
    assert story.stands == ("resolved", "withdrawn")


def test_a_correction_after_the_close_replaces_the_reply_and_the_knowledge():
    story = Story()
    story.answers("dana")
    assert story.answers("dana", "no", corrects=True) == [("customer", "no"), ("dana", "queued")]
    assert [story.drafts(kind) for kind in (do.WithdrawAnswer, do.Unlearn, do.Learn)] == [
        ["yes"],
        ["yes"],
        ["no"],
    ]


def test_a_held_draft_is_sent_and_learned_only_on_approval():
    story = holding()
    assert story.writes("dana", on.DraftApproved, draft_id="draft") == [
        ("customer", "draft"),
        ("dana", "queued"),
    ]
    assert story.drafts(do.Learn) == ["draft"]
    assert story.writes("dana", on.DraftApproved, draft_id="draft") == [("dana", "no_draft")]


@pytest.mark.parametrize(
    "then",
    [
        lambda story: story.answers("luis", "another"),
        lambda story: story.handles("dana", "done"),
        lambda story: story.handles("dana", "following_up"),
        lambda story: story.writes("dana", on.DraftRejected, draft_id="draft"),
        lambda story: story.happens(on.CustomerDropped),
    ],
)
def test_approving_a_withdrawn_draft_sends_nothing(then):
    story = holding()
    then(story)
    assert story.drafts(do.WithdrawAnswer) == ["draft"]
    assert story.writes("dana", on.DraftApproved, draft_id="draft") == [("dana", "no_draft")]


def test_a_held_draft_follows_the_chain_with_no_second_reminder():
    story = Story(team=office(hold="staff_answers"))
    story.waits(hours=5)
    story.answers("dana")
    assert [said[2] for said in story.waits(days=3)] == ["passed_on", "passed_on", "honest line"]


def test_an_event_that_arrives_late_does_not_turn_the_clock_back():
    story = Story("paperwork")
    story.waits(march(3, 9))
    story.happens(on.CustomerChased, text="Any news?")
    story.happens(on.StaffHandled, at=march(1, 10), author_id="dana", inbox_id="late", how="back_to_you")
    assert (story.matter.active_at, story.matter.deadline) == (march(3, 9), march(3, 13))
