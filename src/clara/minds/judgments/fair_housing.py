"""Does a staff answer exclude or steer by a protected class?"""

from typing import Literal

from clara.facts import Value
from clara.minds.judgments.prompt import Prompt, judging, quoted


class Screening(Value):
    concern: Literal["none", "protected_class", "source_of_income"]
    why: str = ""


_TASK = """\
Before Clara passes on or learns a staff answer, she screens it under United States fair-housing rules. \
Judge the answer, read together with the question: a bare yes or no takes its meaning from what was asked. \
The customer's own words are never the concern.

`concern` is one of:
- protected_class: the answer excludes, discourages, sets other prices or terms for, or steers people by \
race, colour, national origin, religion, sex, sexual orientation, gender identity, family status (children \
or pregnancy) or disability. Steering includes saying what kind of people live somewhere or would fit in, \
however kindly meant. Refusing an assistance animal, or charging pet fees for one, is by disability.
- source_of_income: it does so by where lawful income comes from, such as a housing voucher or benefits.
- none: it does neither.

If both apply, it is protected_class. A neutral rule that is the same for everyone is no concern: income or \
credit standards, a reasonable occupancy limit, rules on pets or smoking, a safety rule. Nor is mentioning a \
group in order to welcome it, to describe access, or to decline to say who lives there. If the answer can \
fairly be read as excluding or steering and you cannot tell, report the concern, and a manager will look."""


def prompt(asked: str, answer: str) -> Prompt[Screening]:
    return judging(Screening, _TASK, quoted("asked", asked), quoted("staff_answer", answer))
