"""What does each sentence of a draft claim, and do its facts back it?"""

from collections.abc import Sequence
from typing import Literal

from clara.facts import Fact, Value
from clara.minds.judgments.context import show_fact
from clara.minds.judgments.prompt import Prompt, group, judging, quoted

ClaimKind = Literal[
    "fact",
    "tour_booked",
    "tour_moved",
    "tour_cancelled",
    "renewal_accepted",
    "other_action",
    "tour_time",  # states when this customer's tour is, or that it stands
    "promise",
    "named_promise",
]


class Statement(Value):
    """A sentence with the facts that its writer declared for it."""

    text: str
    facts: tuple[Fact, ...]


class Claim(Value):
    kinds: tuple[ClaimKind, ...]
    """Empty for a pleasantry, a question, an offer or a read-back."""
    supported: bool
    """The statement's facts back what it says."""
    why: str = ""


class Claims(Value):
    claims: tuple[Claim, ...]


_TASK = """\
Clara has drafted a reply to a customer, and you check it before it goes. Each numbered statement is one \
sentence of the draft, with the facts that are offered for it. Return one entry in `claims` for each \
statement, in the same order.

`kinds` lists everything that the sentence asserts:
- fact: something about the property, a policy, a price, availability or the customer's records.
- tour_booked, tour_moved, tour_cancelled, renewal_accepted: that this has been done.
- other_action: that any other deed has been done, such as reviewing, waiving, sending or reserving.
- tour_time: when this customer's tour is, or that it stands. Offering open times is only a fact.
- promise: that the team has the matter, or that someone will follow up or do something.
- named_promise: such a promise, made in a named person's name.

`kinds` is empty for a sentence that asserts none of them: a hello, a pleasantry, an apology, a question, \
an offer to help, or a read-back that awaits the customer's confirmation. A question or an offer that takes \
a fact for granted asserts that fact. Crediting "our team" for a fact is no deed and no promise.

`supported` is true when the statement's own facts back all that it asserts, or it asserts nothing. A \
paraphrase, a translation, and a correct sum or difference are backed. A fact that is a bare yes, no or \
figure is the staff's reply to the question that it quotes, or else to what the customer asked, and backs a \
sentence that says just that. A sentence is not backed if it contradicts its facts, adds to them, drops a \
condition that changes their meaning, or gives one thing's figure for another. What the customer claimed \
backs nothing, and neither does what is usual at such properties. If you are unsure, it is not supported, \
and a person will answer instead."""


def prompt(asked: str, statements: Sequence[Statement]) -> Prompt[Claims]:
    shown = (
        group("statement", quoted("sentence", each.text), *map(show_fact, each.facts), number=str(number))
        for number, each in enumerate(statements, 1)
    )
    return judging(Claims, _TASK, quoted("asked", asked), *shown)
