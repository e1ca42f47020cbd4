"""What does a staff member say about a held draft?"""

from typing import Literal

from clara.facts import Value
from clara.minds.judgments.prompt import Prompt, judging, quoted


class Approval(Value):
    decision: Literal["approve", "reject", "amend", "other"]
    amendment: str = ""
    """On `amend`: what the customer should be told instead."""
    why: str = ""


_TASK = """\
Clara showed a staff member her draft of a message to a customer, and is holding it until they say. Decide \
what their reply says about it.

`decision` is one of:
- approve: send it as it is, with no change and no condition.
- reject: do not send it, and they give nothing to say in its place.
- amend: they change or add to what the customer should be told, even if they also say yes or no.
- other: anything else, such as that they dealt with the customer themselves, a question, a remark, or a \
wish to wait.

If you are unsure, the decision is other, and nothing is sent.

On amend, `amendment` is what they now want said, in whole sentences addressed to the customer as "you", in \
the author's language and as close to their words as that allows. Use the draft only to name the thing that \
they are correcting. Leave out words to Clara and remarks about the customer. Keep each amount, date and \
time as they wrote it, and bring none over from the draft: a verdict with a figure that the staff message \
does not hold is refused."""


def prompt(text: str, draft: str) -> Prompt[Approval]:
    return judging(Approval, _TASK, quoted("draft", draft), quoted("staff_message", text))
