"""Saving team members. A file adds and updates them; only a person removes one."""

from sqlalchemy import select

from clara.imports.entries import MemberEntry
from clara.imports.job import Job
from clara.imports.ledger import assign
from clara.imports.names import key_of
from clara.store.columns import derived_id
from clara.store.tables import Member

_DEFAULTS = {"admin": False, "aliases": [], "days_off": []}


class Team:
    def __init__(self, job: Job) -> None:
        self._job = job
        everyone = select(Member).where(Member.company_id == job.company_id).order_by(Member.removed)
        self.members = list(job.db.scalars(everyone))

    def save(self, entry: MemberEntry, position: int | None = None) -> Member:
        """Raises ValueError if the entry clashes with another member."""
        job = self._job
        found = self._find(entry)
        member_id = found.id if found else derived_id("member", job.company_id, key_of(entry.name))
        if found and found.removed:
            job.report.warnings.append(f"{found.name} was removed from the team, and stays removed.")
            return found
        addresses = {entry.email, *entry.aliases} - {None}
        for other in self.members:
            if other is not found and not other.removed and addresses & {other.email, *other.aliases}:
                raise ValueError(f"{entry.name} has an email address that is already {other.name}'s")
        last = max((member.position for member in self.members), default=-1)
        member = found or Member(id=member_id, company_id=job.company_id, position=last + 1, aliases=[])
        said = {**entry.model_dump(), "aliases": entry.aliases or None, "position": position}
        for phone in ("mobile", "work_phone"):
            if found and said[phone] in found.retired_numbers:
                job.report.warnings.append(f"{found.name}'s {phone} in the file is retired: left out.")
                said[phone] = None
        # Deleting one of these from the file puts it back to its default.
        deleted = {k: v for k, v in _DEFAULTS.items() if said[k] is None and job.ledger.gave(member_id, k)}
        changed = job.ledger.merge(member, member_id, said) | assign(member, deleted)
        if not (member.email or member.mobile or member.work_phone):
            job.report.warnings.append(f"{member.name} has no email or phone, so Clara cannot ask them.")
        if not found:
            job.db.add(member)
            job.db.flush()
            self.members.append(member)
        job.count("team members", member_id, new=not found, changed=changed)
        return member

    def _find(self, entry: MemberEntry) -> Member | None:
        first_id = derived_id("member", self._job.company_id, key_of(entry.name))
        named = [m for m in self.members if key_of(m.name) == key_of(entry.name) or m.id == first_id]
        renamed = [m for m in self.members if entry.email and m.email == entry.email and not m.removed]
        return next(iter(named + renamed), None)
