"""How does a new statement from staff bear on older ones?"""

from clara.facts import Value


class Comparison(Value):
    agrees: tuple[str, ...] = ()
    """Ids of older facts that already say it."""
    replaces: tuple[str, ...] = ()
    """Ids of older facts on the same point that it changes."""
    why: str = ""
