"""Events in any order, twice and late, while the team and the hold setting change."""

from collections import Counter
from datetime import UTC, timedelta

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from clara.matters import deadlines
from clara.matters import effects as do
from clara.matters import events as on
from clara.matters.decide import decide, open_matter
from clara.matters.matter import Answer, Matter
from tests.matters.stories import ROLES, heard, march, office, question

one_of = st.sampled_from
members, flags, seldom = one_of(list(ROLES)), st.booleans(), one_of([False, False, True])
offices = st.builds(
    office,
    away=st.sets(members),
    unreachable=st.sets(members, max_size=2),
    removed=st.sets(one_of(["dana", "luis", "maria"]), max_size=2),
    hold=one_of(["off", "staff_answers", "all"]),
)
questions = st.one_of(
    st.builds(question, about_tour_time=seldom),
    st.builds(
        question, one_of(["paperwork", "renewal", "emergency"]), about_tour_time=seldom, accommodation=seldom
    ),
)
hours_late = one_of([0, 0, 0, 3, 400])
OTHERS = [
    (on.Opened, {"question": question()}),
    (on.Ticked, {}),
    (on.CustomerChased, {"text": "Any news?"}),
    (on.CustomerOptedOut, {}),
    (on.AssignmentRefused, {"why": "No such user."}),
    (on.JoinedMatterEnded, {}),
    (on.CustomerDropped, {}),
    *[(on.SubjectClosed, {"subject": subject}) for subject in ("tour", "application", "lease")],
]
STAFF = [
    (on.StaffUnclear, {}),
    (on.StaffUnclear, {"model_error": "down"}),
    (on.StaffAgreed, {}),
    (on.StaffAsked, {"reply": "At 2."}),
    *[(on.StaffHandled, {"how": how}) for how in ("following_up", "back_to_you", "done")],
    *[(on.StaffNoted, fields) for fields in ({}, {"away": True}, {"teammate_id": "luis"})],
    *[(on.AnswerStopped, {"cause": cause, "why": "No."}) for cause in ("failure", "fair_housing")],
]


class OneMatter(RuleBasedStateMachine):
    """Beside the matter it keeps what an onlooker would know, from the effects alone."""

    @initialize(
        team=offices, asked=questions, tour=one_of([None, None, 1, 30, 500]), how=one_of([0, 0, 1, 2, 3])
    )
    def opens(self, team, asked, tour, how):
        self.office, self.now, self.past = team, march(1, 9).astimezone(UTC), []
        self.said, self.drafts, self.fate, self.owners = Counter(), ["none"], {}, set()
        self.staff_took_it = self.subject_ended = False
        fields = {"tour_id": "tour", "appointment": self.now + timedelta(hours=tour)} if tour else {}
        if asked.path == "ask" and how == 3:
            fields["held"] = self.draft()
        elif asked.path == "ask" and how:
            fields |= {"joined_to": "first", "joined_owner_id": "dana", "joined_overdue": how == 2}
        event = on.Opened(at=self.now, question=asked, **fields)
        decision = open_matter("matter", event, team)
        self.said["honest line"] += decision.matter.honest_line_sent
        self.watch(None, event, decision)

    def draft(self, **fields):
        self.drafts.append(f"draft{len(self.drafts)}")
        return Answer(draft_id=self.drafts[-1], **fields)

    def send(self, kind, late=0, **fields):
        if issubclass(kind, on.StaffWrote):
            fields["inbox_id"] = f"in{len(self.past)}"
        self.past.append(kind(at=self.now - timedelta(hours=late), **fields))
        self.deliver(self.past[-1])

    def deliver(self, event):
        self.watch(self.matter, event, decide(self.matter, event, self.office))

    def watch(self, before, event, decision):
        self.matter = matter = decision.matter
        self.said.update(what for _, what in heard(decision.effects))
        for effect in decision.effects:
            self.check_effect(event, effect)
        if matter.is_open:
            assert self.office.has(matter.owner_id)
            assert matter.joined_to or matter.owner_id in self.owners, "the owner has never heard of it"
        if before and not before.is_open:
            may_reopen = on.StaffAnswered | on.ReplyFailed
            assert isinstance(event, may_reopen) or not matter.is_open
            assert matter.is_open or not {"first", "reminder", "page", "passed_on", "honest line"} & {
                what for _, what in heard(decision.effects)
            }
        if before and before.state == "waiting_on_staff" != matter.state:
            assert any(isinstance(effect, do.ReleaseJoiners) for effect in decision.effects)
        handled = isinstance(event, on.StaffHandled) and event.how != "back_to_you"
        self.staff_took_it |= handled or matter.taken
        self.subject_ended |= isinstance(event, on.CustomerDropped | on.SubjectClosed | on.TourMoved)

    def check_effect(self, event, effect):
        match effect:
            case do.SendAnswer(answer=answer):
                approved = isinstance(event, on.DraftApproved) and event.draft_id == answer.draft_id
                assert approved or getattr(event, "answer", None) == answer
                assert self.fate.get(answer.draft_id) == ("held" if approved else None)
                unheld = ["off"] if isinstance(event, on.StaffAnswered) else ["off", "staff_answers"]
                assert approved or self.office.settings.hold in unheld
                self.fate[answer.draft_id] = "sent"
            case do.HoldAnswer(answer=answer):
                assert answer.draft_id not in self.fate
                self.fate[answer.draft_id] = "held"
            case do.WithdrawAnswer(answer=answer):
                self.fate[answer.draft_id] = "withdrawn"
            case do.Learn():
                assert isinstance(event, on.StaffAnswered | on.DraftApproved | on.JoinedMatterEnded)
            case do.AskTeam() | do.TellStaff():
                assert self.office.has(effect.member_id) or getattr(effect, "reply_to", None)
                self.owners.add(effect.member_id)

    @rule(event=one_of(OTHERS), late=hours_late)
    def something_happens(self, event, late):
        self.send(event[0], late, **event[1])

    @rule(event=one_of(STAFF), author=members, late=hours_late)
    def staff_write(self, event, author, late):
        self.send(event[0], late, author_id=author, **event[1])

    @rule(
        author=members, kind=one_of(["", "still_open", "relaying", "corrects"]), lost=seldom, late=hours_late
    )
    def staff_answer(self, author, kind, lost, late):
        answer = self.draft(
            author_id=author, **{kind: "the price" if kind == "still_open" else True} if kind else {}
        )
        self.send(on.StaffAnswered, late, author_id=author, answer=answer, customer_reachable=not lost)

    @rule(kind=one_of([on.DraftApproved, on.DraftRejected]), author=members, older=seldom)
    def staff_review(self, kind, author, older):
        self.send(kind, author_id=author, draft_id=self.drafts[-2:][0 if older else -1])

    @rule(outdated=flags)
    def the_reply_fails(self, outdated):
        self.send(on.ReplyFailed, draft_id=self.drafts[-1], outdated=outdated)

    @rule()
    def a_policy_is_taught(self):
        self.send(on.JoinedMatterEnded, answer=self.draft())

    @rule(hours=one_of([-1, 1, 30, 500]), late=hours_late)
    def the_tour_moves(self, hours, late):
        self.send(on.TourMoved, late, appointment=self.now + timedelta(hours=hours))

    @rule(team=offices, why=one_of([None, "away", "unreachable"]))
    def the_office_changes(self, team, why):
        self.office, owner_id = team, self.matter.owner_id
        if why:
            self.send(on.OwnerLeft, member_id=owner_id, why=why if team.has(owner_id) else "removed")

    @precondition(lambda self: self.past)
    @rule(which=st.integers(0, 40))
    def an_event_comes_again(self, which):
        self.deliver(self.past[which % len(self.past)])

    @rule(hours=one_of([0.5, 4, 24, 400]))
    def time_passes(self, hours):
        paging = self.matter.is_emergency and not self.matter.taken
        end = self.now + timedelta(hours=min(hours, 1) if paging else hours)
        while (due := deadlines.due(self.matter, self.office)) and due <= end:
            self.now, before = max(self.now, due), self.matter
            self.deliver(on.Ticked(at=self.now))
            assert self.matter != before, "a tick that changes nothing would come for ever"
        self.now = end

    @invariant()
    def nothing_is_said_twice(self):
        assert all(self.said[what] <= 1 for what in ("reminder", "unclear", "honest line", "fair_housing"))

    @invariant()
    def only_an_open_matter_holds_a_draft_or_has_a_timer(self):
        held = [draft for draft, fate in self.fate.items() if fate == "held"]
        assert held == ([self.matter.held.draft_id] if self.matter.held else [])
        assert self.matter.is_open == (self.matter.ending is None) == (self.matter.closed_at is None)
        assert self.matter.is_open or not (held or deadlines.due(self.matter, self.office))

    @invariant()
    def an_emergency_is_paged_until_it_is_taken(self):
        if self.matter.is_emergency:
            assert self.matter.ending in (None, "handled_by_staff")
            assert not self.matter.is_open or self.matter.taken or self.matter.deadline

    @invariant()
    def the_promise_is_kept_or_has_a_timer(self):
        matter = self.matter
        if matter.state == "waiting_on_staff":
            assert matter.deadline or self.said["honest line"]
        elif not matter.is_open:
            moot = matter.ending == "appointment_passed" or (
                self.subject_ended and matter.ending in ("withdrawn", "subject_closed")
            )
            assert moot or self.staff_took_it or self.said["honest line"] or "sent" in self.fate.values()

    def teardown(self):
        if hasattr(self, "matter"):
            self.time_passes(24 * 60)
            self.nothing_is_said_twice()
            self.the_promise_is_kept_or_has_a_timer()
            assert self.matter.is_emergency or not self.matter.is_open
            assert Matter.model_validate_json(self.matter.model_dump_json()) == self.matter


TestOneMatter = OneMatter.TestCase
TestOneMatter.settings = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=600,
    stateful_step_count=20,
    suppress_health_check=list(HealthCheck),
)
