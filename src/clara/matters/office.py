"""The office as `decide` sees it: who is on the team, who is in, and the company's settings."""

from datetime import time
from typing import Literal

from pydantic import ConfigDict, Field

from clara.facts import Task, Value
from clara.matters.office_hours import OfficeHours

Role = Literal["leasing_agent", "property_manager", "company_admin"]
Hold = Literal["off", "staff_answers", "all"]

DEFAULT_ROLES: dict[Task, Role] = {
    "knowledge": "leasing_agent",
    "tour_logistics": "leasing_agent",
    "paperwork": "leasing_agent",
    "exception": "property_manager",
    "renewal": "property_manager",
    "maintenance": "property_manager",
    "collections": "property_manager",
    "emergency": "property_manager",
}


class Settings(Value):
    """A company's settings. docs/company.md describes each."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    hold: Hold = "off"
    deadline_hours: float = Field(default=4, gt=0, le=200)
    next_person_hours: float = Field(default=2, gt=0, le=200)
    before_appointment_hours: float = Field(default=1, ge=0, le=200)
    shortest_wait_minutes: float = Field(default=15, gt=0, le=1440)
    emergency_minutes: float = Field(default=10, gt=0, le=1440)
    expiry_days: float = Field(default=14, gt=0, le=365)
    away_days: float = Field(default=7, gt=0, le=365)
    stale_days: float = Field(default=7, gt=0, le=3650)
    tour_minutes: int = Field(default=30, ge=5, le=240)
    tour_reminder_hours: float = Field(default=2, gt=0, le=72)
    quiet_from: time = time(21)
    quiet_until: time = time(8)
    protect_source_of_income: bool = True


class Teammate(Value):
    id: str
    role: Role
    reachable: bool = True
    """They have an address that works."""
    present: bool = True
    """They are neither away nor off today."""


class Office(Value):
    team: tuple[Teammate, ...]
    default_id: str
    hours: OfficeHours
    routing: dict[Task, Role] = Field(default_factory=dict)
    settings: Settings = Settings()

    def has(self, member_id: str) -> bool:
        return any(member.id == member_id for member in self.team)

    def in_order(self) -> list[Teammate]:
        """The default person, then Team order."""
        return sorted(self.team, key=lambda member: member.id != self.default_id)

    def chain(self, task: Task) -> list[str]:
        """Who can be asked now, in turn: the holders of the task's role, then the default person."""
        role = self.routing.get(task, DEFAULT_ROLES.get(task))
        here = [member for member in self.in_order() if member.reachable and member.present]
        holders = [member.id for member in here if member.role == role]
        return holders + [m.id for m in here if m.id == self.default_id and m.id not in holders]

    def manager_id(self) -> str:
        managers = (m.id for m in self.in_order() if m.role == "property_manager" and m.reachable)
        return next(managers, self.default_id)
