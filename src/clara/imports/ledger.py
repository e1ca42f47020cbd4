"""What each kind of file said last time, so that an import applies only what the file has changed.

That is how a repeat leaves alone whatever has happened since: a tour that moved, a unit that staff
said is leased, a member's own preference. Only digests are kept, never the values.
"""

from collections.abc import Mapping
from hashlib import blake2s

from sqlalchemy.orm import Session

from clara.store.tables import Bookmark


class Ledger:
    def __init__(self, db: Session, company_id: str, kind: str) -> None:
        self._db, key = db, f"import:{company_id}:{kind}"
        self._bookmark = db.get(Bookmark, key) or Bookmark(id=key, value={})
        self._before: dict[str, dict[str, str]] = self._bookmark.value
        self._after = dict(self._before)
        self._told: dict[str, tuple[str, ...]] = {}

    def knows(self, record_id: str) -> bool:
        return record_id in self._before

    def gave(self, record_id: str, field: str) -> bool:
        return field in self._before.get(record_id, ())

    def news(self, record_id: str, said: Mapping[str, object]) -> set[str]:
        """The fields that the file gives another value than last time. An absent field is None.

        Where several rows give one field, the first stands, or each repeat would swap them.
        """
        told = self._told.get(record_id, ())
        said = {name: value for name, value in said.items() if name not in told}
        before = self._before.get(record_id, {})
        digests = {name: _digest(value) for name, value in said.items() if value is not None}
        others = {name: digest for name, digest in self._after.get(record_id, {}).items() if name not in said}
        self._after[record_id] = others | digests
        self._told[record_id] = (*told, *digests)
        return {name for name in said if digests.get(name) != before.get(name)}

    def merge(self, row: object, record_id: str, said: Mapping[str, object]) -> bool:
        """Copy the news onto a row, and say whether it changed. None erases nothing."""
        news = self.news(record_id, said)
        return assign(row, {name: said[name] for name in news if said[name] is not None})

    def save(self) -> None:
        if self._after != self._before:
            self._bookmark.value = self._after
            self._db.add(self._bookmark)


def assign(row: object, fields: Mapping[str, object]) -> bool:
    """Set the fields, and say whether any changed."""
    changed = {name: value for name, value in fields.items() if getattr(row, name) != value}
    for name, value in changed.items():
        setattr(row, name, value)
    return bool(changed)


def _digest(value: object) -> str:
    return blake2s(str(value).encode(), digest_size=3).hexdigest()
