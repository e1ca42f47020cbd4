"""Is a customer's message about a question that is already with the team?"""

from clara.facts import Value


class SameQuestion(Value):
    matter_id: str | None
    why: str = ""
