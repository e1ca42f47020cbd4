"""The limit on what a hosted model may be asked in a day, shared by every process."""

from datetime import UTC, datetime

from sqlalchemy.dialects import postgresql, sqlite

from clara.minds.mind import MindUnavailable
from clara.store.database import Store
from clara.store.tables import ModelUse


class DailyBudget:
    def __init__(self, store: Store, tokens_a_day: int) -> None:
        self._store, self._tokens_a_day = store, tokens_a_day

    def check(self) -> None:
        with self._store.read() as db:
            used = db.get(ModelUse, datetime.now(UTC).date())
        if used and used.tokens >= self._tokens_a_day:
            raise MindUnavailable(
                f"Today's {self._tokens_a_day:,} model tokens are spent (CLARA_LIMIT_MODEL_TOKENS_A_DAY)."
            )

    def spent(self, tokens: int) -> None:
        insert = sqlite.insert if self._store.is_sqlite else postgresql.insert
        first = insert(ModelUse).values(day=datetime.now(UTC).date(), calls=1, tokens=tokens)
        more = {"calls": ModelUse.calls + 1, "tokens": ModelUse.tokens + tokens}
        with self._store.write() as db:
            db.execute(first.on_conflict_do_update(index_elements=["day"], set_=more))
