"""Which of the known facts answer this question?"""

from collections.abc import Sequence

from clara.facts import Fact, Value
from clara.minds.judgments.context import show_known
from clara.minds.judgments.prompt import Prompt, group, judging, quoted


class Recall(Value):
    fact_ids: tuple[str, ...]
    """Best first. Empty when none settles the question."""
    why: str = ""


_TASK = """\
A customer has asked something, and a search has found the facts that look most like it. Decide which of \
them, if any, answer it. Clara will state the ones you choose and will not ask the staff.

A fact answers when a customer who read it would have what they asked for, however differently the two are \
worded and in whichever language. A no answers. So does a general rule that plainly covers their case.

The search finds near misses easily: the same topic, but another question, thing, fee, place or time. That \
something is allowed does not give its price, and a rule for one thing does not settle another. Silence is \
not a no. A general rule does not answer a request for an exception to it. Use no knowledge of how such \
properties usually work.

`taught_for` is the question that staff were answering when they gave a fact. A bare fact, such as a yes or \
a figure, answers only that same question. A one_off fact was given for this customer, and outranks a \
general rule on the same point.

`fact_ids` holds the fewest facts that settle the question, best first. If none does, or you are unsure, \
leave it empty and Clara will ask the staff."""


def prompt(question: str, facts: Sequence[Fact]) -> Prompt[Recall]:
    known = group("facts", *map(show_known, facts))
    return judging(Recall, _TASK, known, quoted("customer_message", question))
