"""Which of the known facts answer this question?"""

from clara.facts import Value


class Recall(Value):
    fact_ids: tuple[str, ...]
    """Best first. Empty when none settles the question."""
    why: str = ""
