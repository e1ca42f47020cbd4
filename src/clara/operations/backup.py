"""Backing up and restoring the one-machine set-up. The tables are the record, so they are all of it."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from filelock import Timeout
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from clara.app import restart_timers
from clara.config import Config
from clara.engine.dev_server import forget_workflows, home_lock
from clara.errors import ClaraError
from clara.store.database import Store
from clara.store.matters import IS_OPEN
from clara.store.tables import Bookmark, Company, MatterRow, Outbound, SignIn

_STAMP = "backup"


@dataclass(frozen=True)
class Contents:
    taken_at: datetime
    companies: int
    open_matters: int
    in_doubt: int = 0
    """Messages that were waiting then, and may have gone since."""


def back_up(config: Config, file: Path) -> Contents:
    """One consistent moment of the database, even while Clara is writing to it."""
    _require_embedded(config)
    if not config.database_file.is_file():
        raise ClaraError(f"There is no database in {config.home}. Is CLARA_HOME right?")
    if file.exists():
        raise ClaraError(f"{file} already exists. Choose a new name.")
    taken_at = datetime.now(UTC)
    with _becoming(file) as copy:
        _copy(config.database_file, copy)
        with _opened(copy) as db:
            db.merge(Bookmark(id=_STAMP, value={"at": taken_at.isoformat()}))
            return _contents(db, taken_at)


def restore_from(config: Config, file: Path) -> Contents:
    _require_embedded(config)
    if not file.is_file():
        raise ClaraError(f"{file} is not a file.")
    config.make_home()
    try:
        with home_lock(config.home):
            contents = _restore(config, file)
    except Timeout:
        raise ClaraError(f"Clara is running in {config.home}. Stop her first.") from None
    if config.temporal_address:  # Only a new dev server does this by itself.
        with closing(Store(config.store_url)) as store:
            restart_timers(store, datetime.now(UTC))
    return contents


def _restore(config: Config, file: Path) -> Contents:
    if config.database_file.exists():
        raise ClaraError(f"{config.database_file} already exists. Move {config.home} aside, then restore.")
    with _becoming(config.database_file) as copy:
        _copy(file, copy)
        with _opened(copy) as db:
            stamp = db.get(Bookmark, _STAMP)
            if stamp is None:
                raise ClaraError(f"{file} was not written by `clara backup`.")
            taken_at = datetime.fromisoformat(stamp.value["at"])
            db.delete(stamp)
            db.execute(delete(SignIn))  # A link that has been used since must not work again.
            contents = _contents(db, taken_at, _doubt_what_was_waiting(db, taken_at))
        # SQLite would apply the lost database's journal to this one.
        for journal in config.home.glob(f"{config.database_file.name}-*"):
            journal.unlink()
        forget_workflows(config.home)
    return contents


def _doubt_what_was_waiting(db: Session, taken_at: datetime) -> int:
    """The Clara that ran on after the backup probably sent these, so the outbox asks before it does."""
    due = select(Outbound).where(Outbound.state == "queued", Outbound.not_before <= datetime.now(UTC))
    rows = db.scalars(due).all()
    for row in rows:
        row.state, row.why = "unknown", "It was waiting when the backup was taken."
        row.tried_at = row.tried_at or max(taken_at, row.not_before)
    return len(rows)


def _require_embedded(config: Config) -> None:
    if config.database_url.get_secret_value():
        raise ClaraError(
            "CLARA_DATABASE_URL is set, and this covers only the database in CLARA_HOME. "
            "For PostgreSQL use pg_dump and pg_restore."
        )


def _contents(db: Session, taken_at: datetime, in_doubt: int = 0) -> Contents:
    companies = db.scalar(select(func.count(Company.id))) or 0
    open_matters = db.scalar(select(func.count(MatterRow.id)).where(IS_OPEN)) or 0
    return Contents(taken_at, companies, open_matters, in_doubt)


@contextmanager
def _becoming(file: Path) -> Iterator[Path]:
    """A private file that takes the name only once it is whole."""
    try:
        with tempfile.TemporaryDirectory(prefix=".clara-", dir=file.parent) as folder:
            copy = Path(folder) / "copy.db"
            copy.touch(0o600)
            yield copy
            with closing(sqlite3.connect(copy)) as database:
                database.execute("PRAGMA journal_mode=DELETE")
            with copy.open("rb") as written:
                os.fsync(written.fileno())
            copy.rename(file)
    except OSError as error:
        raise ClaraError(f"{file} cannot be written: {error.strerror}.") from None


def _copy(source: Path, copy: Path) -> None:
    try:
        with (
            closing(sqlite3.connect(f"{source.absolute().as_uri()}?mode=ro", uri=True, timeout=30)) as old,
            closing(sqlite3.connect(copy)) as new,
        ):
            old.execute("SELECT version_num FROM alembic_version").fetchall()
            old.backup(new)
            (verdict,) = new.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.Error as error:
        raise ClaraError(f"{source} cannot be copied as a database of Clara's: {error}.") from None
    if verdict != "ok":
        raise ClaraError(f"{source} is damaged: {verdict}")


@contextmanager
def _opened(copy: Path) -> Iterator[Session]:
    with closing(Store(f"sqlite:///{copy}")) as store:
        store.migrate()
        with store.write() as db:
            yield db
