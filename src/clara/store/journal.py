"""What a turn has already worked out, so that a retry repeats no judgment and no action."""

from collections.abc import Callable
from typing import TypeVar

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.facts import Value
from clara.store.columns import derived_id
from clara.store.database import Store
from clara.store.tables import Inbound, Step

V = TypeVar("V", bound=Value)


class TurnTaken(Exception):
    """Another worker has finished this turn."""


class Journal:
    def __init__(self, store: Store, row: Inbound) -> None:
        self._store = store
        self._row = row
        with store.read() as db:
            self._steps = {
                step.name: step.value for step in db.scalars(select(Step).filter_by(inbox_id=row.id))
            }

    def recall(self, name: str, kind: type[V]) -> V | None:
        return kind.model_validate(self._steps[name]) if name in self._steps else None

    def act(self, name: str, kind: type[V], action: Callable[[Session], V]) -> V:
        """Run the action once, in the transaction that records its result."""
        if (earlier := self.recall(name, kind)) is not None:
            return earlier
        with self._store.write() as db:
            if db.get_one(Inbound, self._row.id, with_for_update=True).state != "new":
                raise TurnTaken
            step_id = derived_id(self._row.id, name)
            if theirs := db.get(Step, step_id):  # Temporal has given another worker the same turn.
                self._steps[name] = theirs.value
                return kind.model_validate(theirs.value)
            result = action(db)
            value = result.model_dump(mode="json")
            db.add(
                Step(
                    id=step_id, company_id=self._row.company_id, inbox_id=self._row.id, name=name, value=value
                )
            )
        self._steps[name] = value
        return result

    def think(self, name: str, kind: type[V], judgment: Callable[[], V]) -> V:
        """Make a judgment once, outside any transaction."""
        if (earlier := self.recall(name, kind)) is not None:
            return earlier
        verdict = judgment()
        return self.act(name, kind, lambda db: verdict)
