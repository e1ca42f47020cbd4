"""Is a customer's message about a question that is already with the team?"""

from collections.abc import Sequence

from clara.facts import Value
from clara.minds.judgments.context import MatterView, show_matter
from clara.minds.judgments.prompt import Prompt, group, judging, quoted


class SameQuestion(Value):
    matter_id: str | None
    why: str = ""


_TASK = """\
Each matter here is something that Clara has already taken to the staff. Decide whether the new customer \
message is about one of them, so that staff are not asked twice.

It is about a matter when it asks the same thing in other words or another language, asks for news of it, \
adds a detail to it, or withdraws it. For two questions, the test is whether any full answer to the earlier \
one would also answer this one. A different question on the same topic is not the same, and neither is a \
second, separate problem.

`matter_id` is that matter's id. It is null if none fits, if several fit equally, or if you are unsure: a \
question wrongly taken for an old one never reaches the staff."""


def prompt(text: str, matters: Sequence[MatterView]) -> Prompt[SameQuestion]:
    known = group("matters", *map(show_matter, matters))
    return judging(SameQuestion, _TASK, known, quoted("customer_message", text))
