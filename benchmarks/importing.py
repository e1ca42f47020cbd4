"""How long a tenant directory of 50,000 invented rows takes to import, and to import again."""

import argparse
import csv
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

from clara.imports.batch import read_files, save_files
from clara.minds.embedded.mind import EmbeddedMind
from clara.store.database import Store

COMPANY = Path(__file__).parents[1] / "examples" / "exports" / "company.yaml"


def write_directory(path: Path, rows: int) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Property", "Unit", "Tenant", "Status", "Phone Numbers", "Emails", "Lease To"])
        for n, letters in enumerate(islice(product(ascii_lowercase, repeat=4), rows)):
            name, phone = "".join(letters), f"Mobile: ({300 + n // 10_000}) 555-{n % 10_000:04}"
            contact = [f"{name.title()}, Sam", "Current", phone, f"{name}@mail.example"]
            writer.writerow(["Alder Flats", n + 1, *contact, f"{n % 12 + 1}/28/2027"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder, closing(Store(f"sqlite:///{folder}/clara.db")) as store:
        store.migrate()
        directory = Path(folder) / "tenant_directory.csv"
        write_directory(directory, rows)
        for label in ("first import", "repeat"):
            start, processor = time.perf_counter(), time.process_time()
            batch = read_files([COMPANY, directory], EmbeddedMind().fair_housing)
            read = time.perf_counter()
            with store.write() as db:
                reports = save_files(db, batch, lambda done: done[0].company_id, None, datetime.now(UTC))
            saving, processor = time.perf_counter() - read, time.process_time() - processor
            print(f"{label}: read {read - start:.1f} s, save {saving:.1f} s, processor {processor:.1f} s")
            print(f"  {reports[-1].counts}")


if __name__ == "__main__":
    main()
