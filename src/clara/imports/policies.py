"""Saving the knowledge in a file, in place of what a file of that name said before."""

from collections.abc import Iterable

from sqlalchemy import func, select

from clara.imports.job import Job
from clara.knowledge.policies import Provenance, learn, retract
from clara.matters.matter import Lesson
from clara.store.columns import derived_id
from clara.store.tables import Policy, Property


def save_policies(job: Job, place: Property, facts: Iterable[tuple[str, str]]) -> None:
    """Each fact is a question, which may be empty, and a statement."""
    db, source = job.db, job.report.source
    earlier = select(Policy).where(
        Policy.property_id == place.id, func.lower(Policy.source) == func.lower(source)
    )
    before = {policy.id: policy for policy in db.scalars(earlier)}
    facts_now = {derived_id("policy", place.id, source.lower(), *fact): fact for fact in facts}
    provenance = Provenance(job.company_id, place.id, source, job.now)
    for policy_id, (question, text) in facts_now.items():
        policy = before.get(policy_id)
        # A line that left the file and came back is news. One that staff ended, and that stayed, is not.
        news = job.ledger.news(policy_id, {"listed": True})
        new = policy is None or (bool(news) and policy.status == "retracted")
        if new:
            learn(db, Lesson(id=policy_id, text=text, question=question, for_everyone=True), provenance)
            job.report.learned[policy_id] = text
        elif policy and policy.status != "active":
            job.report.warnings.append(f"This has since been {policy.status}, and stays so: {text}")
        job.count("policies", policy_id, new=new, changed=False)
    for policy in before.values():
        if policy.id not in facts_now and policy.status == "active":
            job.ledger.news(policy.id, {"listed": None})
            retract(db, policy)
            job.report.count("policies", policy.id, "retracted")
