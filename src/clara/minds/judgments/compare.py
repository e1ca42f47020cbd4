"""How does a new statement from staff bear on older ones?"""

from collections.abc import Sequence

from clara.facts import Fact, Value
from clara.minds.judgments.context import show_known
from clara.minds.judgments.prompt import Prompt, group, judging, quoted


class Comparison(Value):
    agrees: tuple[str, ...] = ()
    """Ids of older facts that already say it."""
    replaces: tuple[str, ...] = ()
    """Ids of older facts on the same point that it changes."""
    why: str = ""


_TASK = """\
Staff have made a new statement. Decide how it bears on each older fact. `taught_for` is the question that \
an older fact answered, and shows what a bare one means.

- `agrees`: the ids of older facts that already say all that the new statement says, in any words or \
language. Clara will treat the statement as nothing new.
- `replaces`: the ids of older facts on the same point that it changes, so that both cannot be true now: \
another amount, time or limit, or the opposite ruling. Clara will stop using them.

An older fact goes in one list at most, and usually in neither. A fact on the same topic but another point \
(a deposit and a monthly fee, one amenity and another) goes in neither, and so does one to which the \
statement only adds a detail. If you are unsure, leave it out of both."""


def prompt(statement: str, older: Sequence[Fact]) -> Prompt[Comparison]:
    known = group("older_facts", *map(show_known, older))
    return judging(Comparison, _TASK, known, quoted("new_statement", statement))
