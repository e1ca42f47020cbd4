"""Clara cannot answer: does she ask the team, or hand the matter to a person?"""

from typing import Literal

from clara.facts import CustomerRole, Task, Value
from clara.minds.judgments.prompt import Prompt, judging, quoted


class Stuck(Value):
    path: Literal["ask", "handoff"]
    task: Task
    life_at_risk: bool = False
    accommodation: bool = False
    """A disability accommodation request."""
    why: str = ""


_TASK = """\
Clara cannot answer this customer from what she knows. Decide how she brings in the staff.

`path` is one of:
- ask: the customer wants a policy, process or price that is the same for everyone. Staff tell Clara once, \
and she answers from then on.
- handoff: a person must act or decide, such as show up, call, sign, repair, look into this customer's own \
account or application, negotiate, grant an exception, or calm someone down.

The test is whether one general statement would satisfy anyone who wrote this. Asking what a rule is, is an \
ask, even with a personal reason attached. Asking to be excused from it is a hand-off. If the message holds \
both, or you are in doubt, hand off: a decision mistaken for a question leaves a person without help.

`task` says whose job it is. An ask is always knowledge, and a hand-off is one of the others:
- tour_logistics: arranging, reaching or getting into a tour, beyond booking an ordinary time.
- paperwork: an application, a lease, a signature, a notice or another document.
- exception: a departure from a rule, fee, price or date for this customer; an accommodation.
- renewal: negotiating or deciding on a lease renewal.
- maintenance: something to repair or service that is no danger now.
- collections: their balance, a late or failed payment, a disputed charge or a payment plan.
- emergency: danger to life or property now. Staff are paged at any hour.
- other: a person is needed and none of these fits, as with a complaint or a wish to speak to someone.

`life_at_risk` is true in an emergency where someone could be hurt, so that Clara tells them to call 911 \
first. In an emergency where you cannot tell, it is true.
`accommodation` is true when they ask for a change to a rule, a service or a home because of a disability, \
an assistance animal included, whether or not they use that word. It is always a hand-off."""


def prompt(text: str, role: CustomerRole) -> Prompt[Stuck]:
    return judging(Stuck, _TASK, quoted("customer_message", text, role=role))
