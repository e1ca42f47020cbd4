"""Which matter is a staff member's text about?"""

from collections.abc import Sequence

from clara.facts import Value
from clara.minds.judgments.context import MatterView, show_matter
from clara.minds.judgments.prompt import Prompt, group, judging, quoted


class MatterChoice(Value):
    matter_ids: tuple[str, ...]
    """Those that the text identifies by customer, time or topic."""
    reads_as_reply: bool
    """It identifies none, yet could be a reply to one."""
    why: str = ""


_TASK = """\
A staff member has written to Clara, and nothing but the words shows what it is about. These are the matters \
that it could concern. A wrong match sends one customer's answer to another.

`matter_ids` holds each matter that the message itself identifies, by the customer's name, a time, or its \
topic. If it fits several equally, list them all, and Clara will ask which. If it names a customer, \
list only that customer's matters, and none if that customer is not here. Never choose a matter because it \
is the latest or the only one, or because a reply that could be about anything would suit it.

`reads_as_reply` is true when the message identifies no matter, yet could be a reply to one: a bare yes, no \
or figure, or word that they will see to it. It is false when the message identifies a matter, and when it \
is plainly about something else, such as another topic, the author's own schedule or a request of Clara."""


def prompt(text: str, matters: Sequence[MatterView]) -> Prompt[MatterChoice]:
    known = group("matters", *map(show_matter, matters))
    return judging(MatterChoice, _TASK, known, quoted("staff_message", text))
