"""An office to import into. Its fair-housing screen is scripted."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest
from sqlalchemy import select

from clara.imports.batch import read_files, save_files
from clara.minds.judgments.fair_housing import Screening
from clara.store.database import Store
from clara.store.tables import Company

SAMPLES = Path(__file__).parents[2] / "examples" / "exports"


def scripted_screen(asked, answer):
    concerns = {"adults only": "protected_class", "vouchers": "source_of_income"}
    return Screening(concern=next((c for words, c in concerns.items() if words in answer.lower()), "none"))


class Office:
    def __init__(self, folder):
        self.folder, self.store = folder, Store(f"sqlite:///{folder}/clara.db")
        self.now = datetime(2027, 1, 4, 16, tzinfo=UTC)

    def sample(self, name):
        return (SAMPLES / name).read_text(encoding="utf-8")

    def file(self, name, text=None):
        path = self.folder / name
        path.write_text(self.sample(name) if text is None else text, encoding="utf-8", newline="")
        return path

    def load(self, name, text=None, only=None):
        """Import the text, or else the sample of that name."""
        return self.load_paths(self.file(name, text), only=only)[0]

    def load_paths(self, *paths, only=None, encoding=None):
        batch = read_files(paths, scripted_screen, encoding)
        with self.store.write() as db:
            return save_files(db, batch, lambda reports: db.scalars(select(Company.id)).one(), only, self.now)

    def all(self, table, **where):
        with self.store.read() as db:
            return list(db.scalars(select(table).filter_by(**where)))

    def one(self, table, **where):
        (row,) = self.all(table, **where)
        return row

    def change(self, row, **fields):
        with self.store.write() as db:
            stored = db.get(type(row), row.id)
            for name, value in fields.items():
                setattr(stored, name, value)

    def add(self, table, **fields):
        with self.store.write() as db:
            db.add(table(company_id=db.scalars(select(Company.id)).one(), **fields))


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "clara.db"
    store = Store(f"sqlite:///{path}")
    store.migrate()
    store.close()
    return path


@pytest.fixture
def office(tmp_path, empty_database):
    shutil.copy(empty_database, tmp_path / "clara.db")
    office = Office(tmp_path)
    yield office
    office.store.close()


@pytest.fixture
def alder(office):
    """The samples' company, with no customers yet."""
    office.load("company.yaml")
    return office


@pytest.fixture
def screen():
    return scripted_screen
