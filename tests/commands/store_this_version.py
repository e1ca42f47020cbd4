"""Saves a small database under the newest migration's number: `python -m tests.commands.store_this_version`.

Run it once for each new migration. A file that has been released is never rewritten.
"""

import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

from clara.harness.stage import staged
from tests.service import lockers
from tests.standins.mind import ScriptedMind

STORED = Path(__file__).parent / "stored"
START = datetime(2026, 12, 1, 10, 0)


def main():
    mind = ScriptedMind("garage", "storage")
    with (
        tempfile.TemporaryDirectory() as folder,
        staged(lockers.company_file(Path(folder), knowledge=False), START, mind=mind) as office,
    ):
        office.text("Omar", "How much is storage?")
        office.email("Rosa", mind.answer("Storage is $40 a month."), re="Omar")
        office.text("Theo", mind.wants("needs_person", "Please ring me about my lease.", task="paperwork"))
        office.text("Priya", "How much is the garage?")
        with closing(sqlite3.connect(office.store.engine.url.database)) as database:
            (version,) = database.execute("SELECT version_num FROM alembic_version").fetchone()
            with (STORED / f"{version}.sql").open("x", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for line in database.iterdump())


if __name__ == "__main__":
    main()
