"""Who is asked, when they are reminded, and how a matter ends without them."""

import pytest

from clara.matters import effects as do
from clara.matters import events as on
from clara.matters.matter import Answer, Lesson
from tests.matters.stories import Story, march, office

JOINED = {"joined_to": "first", "joined_owner_id": "dana"}


@pytest.mark.parametrize(
    ("task", "team", "asked"),
    [
        *[(task, office(), "dana") for task in ("knowledge", "tour_logistics", "paperwork")],
        *[(task, office(), "maria") for task in ("exception", "renewal", "maintenance", "collections")],
        ("other", office(), "pat"),
        ("renewal", office(removed=["maria"]), "pat"),
        ("renewal", office(routing={"renewal": "leasing_agent"}), "dana"),
        ("knowledge", office(default="luis"), "luis"),
        ("knowledge", office(away=["dana"]), "luis"),
        ("knowledge", office(away=["luis"], unreachable=["dana"]), "pat"),
    ],
)
def test_routing(task, team, asked):
    story = Story(task, team)
    assert story.opening == [(asked, "first")]
    assert story.did(do.AssignGuestCard) == [do.AssignGuestCard(member_id=asked)] * (task != "knowledge")
    assert not story.matter.honest_line_sent


def test_with_nobody_in_the_default_person_is_asked_and_the_turn_says_the_honest_line():
    story = Story(team=office(away=["dana", "luis", "pat"]))
    assert (story.opening, story.matter.honest_line_sent) == ([("pat", "first")], True)
    assert story.waits(days=20) == [(march(1, 13), "pat", "reminder")]


def test_nobody_answers_and_then_somebody_does():
    story = Story()
    assert story.waits(days=5) == [
        (march(1, 13), "dana", "reminder"),
        (march(1, 15), "luis", "passed_on"),
        (march(1, 17), "pat", "passed_on"),
        (march(2, 11), "customer", "honest line"),
    ]
    assert story.answers("dana") == [("pat", "answered_by"), ("customer", "yes"), ("dana", "queued")]


def test_a_tour_hurries_the_chain_and_its_passing_ends_the_matter_silently():
    story = Story(tour=march(1, 12))
    assert story.waits(days=1) == [
        (march(1, 11), "dana", "reminder"),
        (march(1, 11, 15), "luis", "passed_on"),
        (march(1, 11, 30), "pat", "passed_on"),
        (march(1, 11, 45), "customer", "honest line"),
    ]
    assert story.stands == ("expired", "appointment_passed")
    assert story.answers("dana") == [("dana", "not_needed")]


def test_the_timers_follow_a_moved_tour():
    story = Story(tour=march(1, 11))
    story.happens(on.TourMoved, appointment=march(4, 11))
    assert story.matter.deadline == march(1, 13)
    story.happens(on.TourMoved, appointment=march(1, 12))
    assert story.matter.deadline == march(1, 11)


def test_asking_again_and_moving_the_tour_do_not_put_the_deadline_off():
    story = Story(tour=march(4, 11))
    story.waits(march(1, 12))
    assert story.happens(on.CustomerChased, text="Any news?") == []
    story.happens(on.TourMoved, appointment=march(5, 11))
    assert story.matter.deadline == march(1, 13)


def test_moving_a_tour_resolves_the_matter_about_its_time():
    story = Story("tour_logistics", tour=march(2, 11), about_tour_time=True)
    assert story.happens(on.TourMoved, appointment=march(3, 11)) == []
    assert story.stands == ("resolved", "subject_closed")


@pytest.mark.parametrize("urgent", [{"task": "emergency"}, {"task": "exception", "accommodation": True}])
def test_a_moved_or_cancelled_tour_ends_no_urgent_matter(urgent):
    story = Story(**urgent, tour=march(2, 11), about_tour_time=True)
    story.happens(on.TourMoved, appointment=march(3, 11))
    story.happens(on.SubjectClosed, subject="tour")
    assert story.stands == ("human_owned", "maria")


def test_an_ask_outlives_its_cancelled_tour_even_if_news_of_a_move_comes_late():
    story = Story(tour=march(2, 11))
    story.happens(on.SubjectClosed, subject="tour")
    story.happens(on.TourMoved, appointment=march(1, 10))
    story.waits(days=3)
    assert story.matter.state == "waiting_on_staff"


@pytest.mark.parametrize(
    ("task", "subject", "ends"),
    [
        ("tour_logistics", "application", True),
        ("paperwork", "application", True),
        ("renewal", "application", False),
        ("renewal", "lease", True),
        ("maintenance", "lease", False),
        ("knowledge", "application", False),
        ("knowledge", "lease", False),
    ],
)
def test_a_subject_that_closes_ends_only_the_hand_offs_that_it_makes_moot(task, subject, ends):
    story = Story(task)
    assert story.happens(on.SubjectClosed, subject=subject) == []
    assert story.matter.is_open is not ends


def test_a_hand_off_that_nobody_acknowledges_ends_with_the_honest_line():
    story = Story("maintenance")
    assert [said[1:] for said in story.waits(days=15)] == [
        ("customer", "honest line"),
        ("pat", "expired_untaken"),
    ]
    assert story.stands == ("expired", "quiet")


def test_an_acknowledged_hand_off_expires_silently_after_14_quiet_days():
    story = Story("maintenance")
    story.waits(days=5)
    story.writes("maria", on.StaffNoted, bare_thanks=True)
    assert (story.waits(days=13), story.matter.is_open) == ([], True)
    assert (story.waits(days=2), story.stands) == ([], ("expired", "quiet"))


def test_a_second_chase_moves_an_ignored_hand_off_and_its_guest_card():
    story = Story("paperwork")
    assert story.happens(on.CustomerChased, text="Hello?") == [("dana", "chased")]
    assert story.happens(on.CustomerChased, text="Anyone?")[0] == ("luis", "passed_on")
    assert story.did(do.AssignGuestCard) == [do.AssignGuestCard(member_id="luis")]


def test_an_owner_who_has_replied_keeps_it_however_often_the_customer_chases():
    story = Story("paperwork")
    story.handles("dana", "following_up")
    assert [story.happens(on.CustomerChased, text="Hello?") for _ in range(3)] == [[("dana", "chased")]] * 3


def test_a_customer_drops_a_question_and_a_later_answer_stays_inside():
    story = Story()
    assert story.happens(on.CustomerDropped) == [("dana", "dropped")]
    assert (story.answers("dana"), story.drafts(do.Learn)) == ([("dana", "not_needed")], ["yes"])


@pytest.mark.parametrize("why", ["away", "unreachable"])
def test_what_waits_on_someone_who_has_gone_moves_at_once_and_what_they_took_stays(why):
    waiting, taken = Story(), Story()
    taken.handles("dana", "following_up")
    assert waiting.happens(on.OwnerLeft, member_id="dana", why=why) == [("luis", "passed_on")]
    assert waiting.happens(on.OwnerLeft, member_id="dana", why=why) == []
    assert taken.happens(on.OwnerLeft, member_id="dana", why=why) == []


def test_removing_a_member_moves_even_what_they_took():
    story = Story()
    story.handles("dana", "following_up")
    story.office = office(removed=["dana"])
    assert story.happens(on.OwnerLeft, member_id="dana", why="removed") == [("luis", "passed_on")]


def test_someone_removed_hears_nothing_more_even_before_the_matter_is_told():
    story = Story("paperwork")
    story.office = office(removed=["dana"])
    assert story.happens(on.CustomerChased, text="Hello?") == [("luis", "passed_on"), ("luis", "chased")]


def test_an_emergency_pages_everyone_in_turn_and_alerts_after_three_rounds():
    story = Story("emergency", office(away=["luis"]))
    said = story.waits(minutes=125)
    assert story.opening == [("maria", "page")]
    assert [who for _, who, _ in said] == [*(["pat", "dana", "luis", "maria"] * 3)[:11], "operator", "maria"]
    assert said[0][0] == march(1, 9, 10)
    story.handles("dana", "following_up")
    assert (story.waits(days=60), story.stands) == ([], ("human_owned", "dana"))


@pytest.mark.parametrize(("before", "after"), [([], ["dana", "luis"]), (["dana", "luis"], [])])
def test_the_operator_is_alerted_once_though_the_team_changes_during_an_emergency(before, after):
    story = Story("emergency", office(unreachable=before))
    said = story.waits(minutes=85)
    story.office = office(unreachable=after)
    assert [who for _, who, _ in said + story.waits(hours=4)].count("operator") == 1


def test_only_taking_an_emergency_stops_the_paging():
    story = Story("emergency")
    story.writes("maria", on.StaffNoted, bare_thanks=True)
    story.handles("maria", "back_to_you")
    story.happens(on.CustomerDropped)
    assert story.waits(minutes=10) == [(march(1, 9, 10), "pat", "page")]


def test_an_accommodation_request_follows_the_chain_and_never_expires_silently():
    story = Story("exception", accommodation=True, tour=march(4, 11))
    said = [message[1:] for message in story.waits(days=5)]
    assert said == [
        ("maria", "reminder"),
        ("pat", "passed_on"),
        ("customer", "honest line"),
        ("pat", "expired_untaken"),
    ]


def test_a_joiner_asks_nobody_and_still_gets_the_honest_line():
    story = Story(opened=JOINED)
    assert (story.opening, story.waits(days=5)) == ([], [(march(2, 11), "customer", "honest line")])


def test_a_policy_answers_the_joiner_and_any_other_ending_sends_its_own_ask():
    answered, alone = Story(opened=JOINED), Story(opened=JOINED)
    assert answered.happens(on.JoinedMatterEnded, answer=Answer(draft_id="policy")) == [
        ("customer", "policy")
    ]
    assert alone.happens(on.JoinedMatterEnded) == [("dana", "first")]
    assert alone.happens(on.JoinedMatterEnded) == []


def test_only_what_is_true_for_everyone_is_passed_to_joiners():
    story = Story()
    story.answers(
        "dana", lessons=[Lesson(id=name, text="", for_everyone=name == "all") for name in ("all", "one")]
    )
    assert story.did(do.ReleaseJoiners) == [do.ReleaseJoiners(policy_ids=["all"])]


def test_an_emergency_whose_owner_is_removed_pages_its_new_owner():
    story = Story("emergency")
    story.office = office(removed=["maria"])
    assert story.happens(on.OwnerLeft, member_id="maria", why="removed") == [("pat", "page")]
    assert story.stands == ("human_owned", "pat")
