"""What does a staff reply mean?"""

from typing import Literal

from clara.facts import Channel, Value
from clara.minds.judgments.context import MatterView, Turn, show_matter, show_turns
from clara.minds.judgments.prompt import Prompt, judging, quoted

Outcome = Literal["answer", "handled", "question", "note", "unclear"]
Handled = Literal["following_up", "done", "back_to_you"]


class StaffMessage(Value):
    matter: MatterView
    author: str
    channel: Channel
    text: str
    turns: tuple[Turn, ...] = ()


class Extracted(Value):
    """A part of a staff message that is meant for the customer, addressed to them."""

    id: str
    text: str
    scope: Literal["policy", "one_off"]
    leans: bool = False
    """It makes no sense without the question: a bare yes, or a bare figure."""
    temporary: bool = False
    """A special or a closure, which needs an end date."""


class Reading(Value):
    outcome: Outcome
    facts: tuple[Extracted, ...] = ()
    still_open: str = ""
    """On `answer`: the part of the question that is still unanswered."""
    relaying: bool = False
    """On `answer`: only an interim word for the customer, while the author keeps the matter."""
    sets_tour: bool = False
    """On `answer`: it sets a time for this customer's tour."""
    handled: Handled | None = None
    away: bool = False
    """On `note`: the author is out and cannot take it."""
    passes_on: bool = False
    """On `note`: the author says that a named teammate should get it."""
    bare_thanks: bool = False
    why: str = ""


_TASK = """\
Clara wrote to a staff member about one customer's matter, and this is the reply. With path "ask" she \
asked for something she did not know. With path "handoff" she passed the matter to a person to act on. \
Decide what the reply means. Staff write to her as to a colleague, so one message can mix an answer for the \
customer with things that the customer must never see. Whatever you put in `facts` will be told to the \
customer, and nothing else will.

`outcome` is one of:
- answer: it holds information or a decision meant for this customer. A no is an answer, and so is a \
message that Clara is asked to pass on.
- handled: staff have dealt with the customer themselves, or will, or they hand the matter back.
- question: they ask Clara something, and give no answer yet.
- note: it is for Clara or the team only, such as a private remark, a policy unrelated to what was asked, \
word that they do not know or are finding out, an absence, or a courtesy.
- unclear: a careful coworker could not tell which of these is meant.

If you are unsure, the outcome is unclear. That costs the author one short question, whereas a wrong answer \
reaches a customer and cannot be taken back.

Defaults:
- A short reply that directly settles what was asked is an answer. A bare acknowledgement that settles \
nothing is handled on a hand-off, where it accepts the job, and unclear on an ask.
- When the author says that they have told the customer or will tell them, it is handled, even if they \
mention what was said. Clara must not say it a second time.
- A guess, or an answer that the author wants kept back for now, is a note.
- An answer that comes with a side question or a remark for Clara is still an answer.
- Where the author corrects themselves, only the final version stands. Where the message contradicts itself \
and does not say which stands, it is unclear.
- Earlier turns are Clara's thread with this author. They help you read the reply, and may concern other \
matters. Take facts from the new message alone.

On answer, `facts` holds what the customer should hear: one entry for each separate point, with its \
conditions, and with ids a1, a2 and so on. On any other outcome it is empty.
- `text` is a whole sentence addressed to the customer as "you", in the author's language and as close to \
their words as that allows. Where the author or a teammate will do something, say "our team". Leave out \
greetings, signatures, words to Clara, opinions of the customer, anything about another customer, and the \
office's private reasons, costs, limits and room to bargain.
- Keep each amount, date, time, phone number, unit and place name as the author wrote it. Add none, work \
none out, and bring none over from the customer's question or an earlier turn: a verdict with a figure that \
the staff message does not hold is refused.
- `leans` is true when the words make no sense without the question, as with a bare yes, no or figure. \
Leave those bare. The writer will have the question.
- `scope` is policy when it would be true for any customer of the property who asked, because Clara will \
repeat it to others. It is one_off for an exception, a decision, an appointment or a status that concerns \
this customer. In doubt, one_off. A rule and an exception to it are two facts.
- `temporary` is true for a special, a closure or the like that will end.

Also on answer:
- `still_open`: if the customer asked several things and one is unanswered, that part, in their words.
- `relaying`: the author asks only that an interim word be passed on, and keeps the matter.
- `sets_tour`: it sets or confirms a time for this customer's tour.

On handled, `handled` is following_up if they will deal with the customer or are doing so, done if they \
have, and back_to_you if they return the matter to Clara without an answer.

On note, `away` means that the author is out and cannot take it, `passes_on` that they name a teammate who \
should get it, and `bare_thanks` that the message is a courtesy and nothing more."""


def prompt(message: StaffMessage) -> Prompt[Reading]:
    return judging(
        Reading,
        _TASK,
        show_matter(message.matter),
        show_turns(message.turns),
        quoted("author", message.author),
        quoted("staff_message", message.text, channel=message.channel),
    )
