"""The embedded model's two checks on knowledge from a file. Neither runs inside a transaction."""

from collections.abc import Iterator
from datetime import date

from sqlalchemy import select

from clara.imports.report import Report
from clara.knowledge.lessons import compare
from clara.knowledge.shelf import Shelf
from clara.matters.office import Settings
from clara.minds.judgments.fair_housing import Screening
from clara.minds.mind import Mind
from clara.store.database import Store
from clara.store.tables import Policy

_NEIGHBOURS = 3


def objection(screening: Screening, settings: Settings) -> str | None:
    if screening.concern == "protected_class":
        return "it may exclude or steer people by a protected class (fair housing)"
    if screening.concern == "source_of_income" and settings.protect_source_of_income:
        return "it may exclude people by their source of income (fair housing)"
    return None


def contradictions(store: Store, mind: Mind, shelf: Shelf, report: Report, today: date) -> Iterator[str]:
    """A file never overrules another source by itself: the operator is told, and chooses."""
    with store.read() as db:
        live = select(Policy).where(Policy.company_id == report.company_id, Policy.status == "active")
        policies = {policy.id: policy for policy in db.scalars(live)}
    shared = {policy.property_id for policy in policies.values() if policy.source != report.source}
    for new in (policies[i] for i in report.learned if i in policies and policies[i].property_id in shared):
        near = shelf.nearest(new.property_id, f"{new.question} {new.text}".strip(), today)
        others = [fact for fact in near if fact.id in policies and policies[fact.id].source != new.source]
        for old in (policies[i] for i in compare(mind, new.text, others[:_NEIGHBOURS]).replaces):
            yield (
                f'"{new.text}" may contradict "{old.text}", from {old.source}. Both are in use; '
                f"`clara knowledge retract {old.id[:8]}` drops the second."
            )
