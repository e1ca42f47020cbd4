"""What every turn works with."""

from collections.abc import Callable
from dataclasses import dataclass

from clara.clock import Clock
from clara.knowledge.shelf import Shelf
from clara.limits import Limits
from clara.matters.events import Envelope
from clara.minds.mind import Mind
from clara.store.database import Store

Deliver = Callable[[Envelope], None]
"""Hands an event to its matter, and returns once the matter and its effects are stored."""


@dataclass(frozen=True)
class Desk:
    store: Store
    clock: Clock
    mind: Mind
    embedded: Mind
    """Always at hand, so that an emergency is recognised while a remote mind is down."""
    shelf: Shelf
    limits: Limits
    public_url: str
