"""What does a staff member say about a held draft?"""

from typing import Literal

from clara.facts import Value


class Approval(Value):
    decision: Literal["approve", "reject", "amend", "other"]
    amendment: str = ""
    """On `amend`: what the customer should be told instead."""
    why: str = ""
