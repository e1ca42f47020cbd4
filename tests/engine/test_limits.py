"""Limits refuse quickly and never swallow an emergency; a poisoned message blocks nobody.

Emergencies are recognised by the embedded mind.
"""

from clara.minds.choice import choose_mind
from clara.minds.spending import DailyBudget
from clara.store.database import Store
from clara.store.tables import Inbound
from tests.service.lockers import PRIYA, ROSA, ROSAS_MOBILE, THEOS_EMAIL, answer, price, question

FIRE = "There is a fire in my apartment!"


def assert_the_alarm_was_raised(office, reply):
    assert "911" in reply
    assert "fire" in office.twilio.texts_to(ROSAS_MOBILE)[0]


def test_one_text_too_many_is_refused_once_and_an_emergency_still_gets_through(open_office, model):
    office = open_office(limits={"texts_an_hour": 2})
    for _ in range(2):
        office.text(PRIYA, question(1))
    calls = len(model.calls)
    assert "more messages than I can take" in office.text(PRIYA, question(1))[0]
    assert office.text(PRIYA, question(1)) == []
    assert len(model.calls) == calls
    assert_the_alarm_was_raised(office, *office.text(PRIYA, FIRE))


def test_a_message_too_long_is_refused_unless_it_ends_in_an_emergency(open_office, monkeypatch):
    monkeypatch.setattr("clara.engine.inbox.LONGEST_KEPT", 2_000)
    office = open_office(limits={"message_characters": 500})
    rambling = "We went for a walk in the park and the weather was nice.\n"
    office.mail.write(THEOS_EMAIL, rambling * 10)
    office.poll()
    assert "too long" in office.mails_to(THEOS_EMAIL)[0]
    office.mail.write(THEOS_EMAIL, rambling * 100 + FIRE)
    office.poll()
    assert_the_alarm_was_raised(office, office.mails_to(THEOS_EMAIL)[1])


def test_with_the_days_tokens_spent_questions_go_to_staff_and_emergencies_work(open_office, model, tmp_path):
    store = Store(f"sqlite:///{tmp_path}/clara.db")
    budget = DailyBudget(store, 100)
    office = open_office(mind=lambda _: choose_mind(model.settings(), None, budget))
    budget.spent(100)
    assert "our team" in office.text(PRIYA, question(1))[0]
    assert "CLARA_LIMIT_MODEL_TOKENS_A_DAY" in office.alerts()
    assert_the_alarm_was_raised(office, *office.text(PRIYA, FIRE))
    assert model.calls == []
    store.close()


class Poisoned:
    """A mind with a bug that locker 13 sets off."""

    def __init__(self, mind):
        self._mind = mind

    def __getattr__(self, name):
        return getattr(self._mind, name)

    def understand(self, message):
        if "ocker 13" in message.text:
            raise KeyError(message.text)
        return self._mind.understand(message)

    def read(self, message):
        if "ocker 13" in message.text:
            raise KeyError(message.text)
        return self._mind.read(message)


def test_a_poisoned_message_goes_to_a_person_and_the_thread_moves_on(open_office):
    office = open_office(mind=Poisoned)
    office.twilio.text_in(PRIYA, question(13))
    office.text(PRIYA, question(1))
    handed_off, answered = office.twilio.texts_to(PRIYA)
    assert "passed this to our team" in handed_off
    assert answered == price(1)
    assert question(13) in office.mails_to(ROSA)[0]

    ask = office.ask(7)
    office.mail.reply(ask, answer(13))
    office.mail.reply(ask, answer(7))
    office.poll()
    assert price(7) in office.twilio.texts_to(PRIYA)[-1]
    assert len(office.rows(Inbound, state="failed")) == office.alerts().count("set aside after 3 tries") == 2
    assert "ocker" not in office.alerts()


def test_a_poisoned_message_that_reports_an_emergency_still_raises_the_alarm(open_office):
    office = open_office(mind=Poisoned)
    assert_the_alarm_was_raised(office, *office.text(PRIYA, f"{FIRE} It started by locker 13."))
