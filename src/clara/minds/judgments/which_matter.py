"""Which matter is a staff member's text about?"""

from clara.facts import Value


class MatterChoice(Value):
    matter_ids: tuple[str, ...]
    """Those that the text identifies by customer, time or topic."""
    reads_as_reply: bool
    """It identifies none, yet could be a reply to one."""
    why: str = ""
