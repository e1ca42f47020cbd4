"""What does a staff member want when they write unprompted?"""

from typing import Literal

from clara.facts import Value

StaffRequestKind = Literal[
    "whats_open",
    "prefer_text",
    "prefer_email",
    "away",
    "returned",
    "move_tour",
    "block_tours",
    "unit_leased",
    "unit_vacant",
    "unit_rent",
    "teach",
    "forget",
    "thanks",
    "reply",  # reads as a reply to Clara, or concerns one customer
    "other",
]


class StaffRequest(Value):
    kind: StaffRequestKind
    policy: str = ""
    """On `teach`: the policy alone, fit to say to any customer."""
    temporary: bool = False
    why: str = ""
