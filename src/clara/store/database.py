"""Connections and transactions. No transaction spans a model, network or Temporal call."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TypeVar

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, create_engine, event, make_url, text
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from clara.store.columns import Row
from clara.store.tables import Alert, Inbound, Outbound
from clara.store.write_lock import WriteLock

MIGRATIONS = Path(__file__).parent / "migrations"
_MIGRATION_LOCK = 0xC1A7A
T = TypeVar("T")


class Store:
    def __init__(self, url: str) -> None:
        address = make_url(url.replace("postgres://", "postgresql://", 1))
        self.is_sqlite = address.get_backend_name() == "sqlite"
        self.on_work: Callable[[], None] = lambda: None
        """Called after a write that left something in the inbox or the outbox, or raised an alert."""
        self._writing = WriteLock()
        if self.is_sqlite:
            self.engine = create_engine(address, connect_args={"timeout": 30}, pool_size=8, max_overflow=-1)
            event.listen(self.engine, "connect", _prepare_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
        else:
            address = address.set(drivername="postgresql+psycopg")
            self.engine = create_engine(address, pool_pre_ping=True, pool_size=8, max_overflow=16)
        self._writer = self.engine.execution_options(writes=True)

    @contextmanager
    def read(self) -> Iterator[Session]:
        with Session(self.engine, expire_on_commit=False, autoflush=False) as db:
            yield db

    @contextmanager
    def write(self, *, caller_waits: bool = False) -> Iterator[Session]:
        """One transaction, committed on a clean exit. Never open one inside another."""
        turn = self._writing.held(ahead=caller_waits) if self.is_sqlite else nullcontext()
        with turn, Session(self._writer, expire_on_commit=False) as db, db.begin():
            db.info["writes"] = True
            yield db
        if db.info.get("work"):
            self.on_work()

    def migrate(self) -> None:
        with self._writer.begin() as connection:
            if not self.is_sqlite:
                connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
            command.upgrade(alembic_config(connection), "head")

    def close(self) -> None:
        self.engine.dispose()


def despite_clashes(write: Callable[[], T]) -> T:
    """On PostgreSQL two transactions can add the same row at once. The loser finds it on another try."""
    for _ in range(3):
        with suppress(IntegrityError):
            return write()
    return write()


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def note_work(db: Session) -> None:
    """Say that this transaction makes an existing inbox or outbox row ready."""
    db.info["work"] = True


@event.listens_for(Session, "transient_to_pending")
def _note_added(db: Session, row: Row) -> None:
    if isinstance(row, Inbound | Outbound | Alert):
        note_work(db)


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A deferred transaction that reads and then writes loses updates silently.
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN"
    )
