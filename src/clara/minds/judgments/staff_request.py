"""What does a staff member want when they write unprompted?"""

from typing import Literal

from clara.facts import Value
from clara.minds.judgments.prompt import Prompt, judging, quoted

StaffRequestKind = Literal[
    "whats_open",
    "prefer_text",
    "prefer_email",
    "away",
    "returned",
    "move_tour",
    "block_tours",
    "unit_leased",
    "unit_vacant",
    "unit_rent",
    "teach",
    "forget",
    "thanks",
    "reply",  # reads as a reply to Clara, or concerns one customer
    "other",
]


class StaffRequest(Value):
    kind: StaffRequestKind
    policy: str = ""
    """On `teach`: the policy alone, fit to say to any customer."""
    temporary: bool = False
    why: str = ""


_TASK = """\
A staff member has written to Clara, and the message is tied to no matter. Decide what they want.

`kind` is one of:
- whats_open: they ask what is waiting on them.
- prefer_text, prefer_email: they say how Clara should reach them from now on.
- away: they themselves are out, or will be. returned: they are back.
- move_tour: a named customer's tour has a new time, and they give no message for that customer.
- block_tours: no tours are to be booked at some time.
- unit_leased, unit_vacant, unit_rent: a particular unit is taken, is available, or has a new rent.
- teach: they state a policy, price, process or notice that is true for every customer.
- forget: they withdraw something that they taught her.
- thanks: a courtesy and nothing more.
- reply: it reads as a reply to something that Clara asked, or it concerns one customer.
- other: anything else, such as chatter, a remark about a person, or something for staff alone.

Clara repeats what she is taught to any customer who asks. So a guess, a plan that is not yet decided, an \
exception for one person and anything that is the office's own business are never teach. If you are unsure, \
the kind is other, and nothing changes.

On teach, `policy` is the policy alone, in whole sentences fit to say to any customer, in the author's \
language and as close to their words as that allows. Leave out greetings, words to Clara, private reasons \
and remarks about people. Keep each amount, date and time as written, an end date included, and add none: a \
verdict with a figure that the message does not hold is refused. `temporary` is true for a special, a \
closure or the like that will end."""


def prompt(text: str) -> Prompt[StaffRequest]:
    return judging(StaffRequest, _TASK, quoted("staff_message", text))
