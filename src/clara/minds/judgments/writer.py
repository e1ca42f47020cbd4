"""Write the reply to a customer, from fact rows alone."""

from clara.facts import Channel, Fact, Language, Value
from clara.minds.judgments.context import Turn


class Brief(Value):
    """All that a writer gets. It never holds a staff message."""

    customer: str
    language: Language
    channel: Channel
    asked: str
    facts: tuple[Fact, ...]
    """What the reply must say, in order."""
    turns: tuple[Turn, ...] = ()
    """The customer's own thread."""
    before: str = ""
    after: str = ""
    """Fixed lines that Clara puts before and after the draft, which it need not repeat."""
