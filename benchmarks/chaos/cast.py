"""Who asks what in a fault run, and what staff will do about it. The seed alone decides."""

import math
import random
from dataclasses import dataclass
from typing import Literal

from tests.service import lockers

CUSTOMERS_A_COMPANY = 40
REMINDER_SECONDS = 12
Fate = Literal["answered", "taken", "ignored"]
_FATES: tuple[Fate, ...] = ("ignored", "taken", *["answered"] * 8)


@dataclass(frozen=True)
class Company:
    number: str
    email: str
    agent: str
    """The address of its one team member, who has no phone."""

    def file(self):
        name = f"{self.email.partition('@')[0].title()} Homes"
        return lockers.company({"deadline_hours": REMINDER_SECONDS / 3600}) | {
            "company": name,
            "sms_number": self.number,
            "email": self.email,
            "team": [{"name": "Rosa Delgado", "role": "leasing_agent", "email": self.agent}],
            "properties": [{"name": "Maple Court"}],
        }


@dataclass(frozen=True)
class Customer:
    mobile: str
    company: Company
    lockers: tuple[int, ...]
    """Nobody else asks about these, so every message shows whose it is."""
    fate: Fate


def cast(customers, spares, seed):
    """The companies, and the customers in their order, spares last. One in seven asks two questions."""
    count = max(2, math.ceil(customers / CUSTOMERS_A_COMPANY))
    companies = [
        Company(f"+1737555{n:04}", f"office{n}@maple.example", f"rosa{n}@staff.example") for n in range(count)
    ]
    chance = random.Random(seed)
    people = [
        Customer(
            f"+1512555{n:04}",
            chance.choice(companies),
            (100 + 2 * n, 101 + 2 * n)[: 2 if n % 7 == 3 else 1],
            _FATES[n % len(_FATES)],
        )
        for n in range(customers + spares)
    ]
    return companies, chance.sample(people[:customers], customers) + people[customers:]
