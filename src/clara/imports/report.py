"""What an import changed, and what it would not take."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

Change = Literal["added", "updated", "retracted", "unchanged", "skipped"]


@dataclass
class Report:
    source: str
    company_id: str
    kind: str = "company file"
    rejections: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    learned: dict[str, str] = field(default_factory=dict)
    """The new policies' texts, by id."""
    _records: defaultdict[str, dict[str, Change]] = field(default_factory=lambda: defaultdict(dict))

    def count(self, what: str, record_id: str, change: Change) -> None:
        """A record counts once, however many rows speak of it."""
        if self._records[what].get(record_id, "unchanged") == "unchanged":
            self._records[what][record_id] = change

    @property
    def counts(self) -> dict[str, dict[Change, int]]:
        """Such as `{"units": {"added": 2}}`."""
        order: tuple[Change, ...] = ("added", "updated", "retracted", "unchanged", "skipped")
        changes = {what: list(records.values()) for what, records in self._records.items()}
        return {what: {c: made.count(c) for c in order if c in made} for what, made in changes.items()}

    @property
    def changed(self) -> bool:
        return any(
            change not in ("unchanged", "skipped") for counts in self.counts.values() for change in counts
        )
