"""Clara cannot answer: does she ask the team, or hand the matter to a person?"""

from typing import Literal

from clara.facts import Task, Value


class Stuck(Value):
    path: Literal["ask", "handoff"]
    task: Task
    life_at_risk: bool = False
    accommodation: bool = False
    """A disability accommodation request."""
    why: str = ""
