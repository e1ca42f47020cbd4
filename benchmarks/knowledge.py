"""How long finding the facts for a question takes, with 10,000 invented policies in one property."""

import argparse
import statistics
import sys
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime
from itertools import count, islice

from clara.knowledge.shelf import BREADTH, Shelf
from clara.minds.embedded.mind import EmbeddedMind
from clara.store.database import Store
from clara.store.tables import Company, Policy, Property

TARGET_MS = 100
THINGS = (
    *(
        "covered parking",
        "a storage locker",
        "a bike space",
        "a guest suite",
        "the clubhouse",
        "a mailbox key",
    ),
    *("a garage remote", "pet rent", "carpet cleaning", "a lock change", "valet trash", "car charging"),
)


def fill(store: Store, policies: int, now: datetime) -> None:
    texts = (f"In building {n}, {thing} costs ${20 + n % 90} a month." for n in count(1) for thing in THINGS)
    with store.write() as db:
        db.add(Company(id="c", name="Benchmark", hours={}, default_member_id=""))
        db.flush()
        db.add(Property(id="p", company_id="c", name="Benchmark", knowledge_version=policies))
        shared = {"company_id": "c", "property_id": "p", "source": "benchmark", "taught_at": now}
        db.add_all(
            Policy(id=str(n), text=t, version=n, **shared) for n, t in enumerate(islice(texts, policies), 1)
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policies", type=int, default=10_000)
    parser.add_argument("--questions", type=int, default=200)
    parser.add_argument("--breadth", type=int, default=BREADTH, help="how many facts the mind judges")
    options = parser.parse_args()
    mind, now = EmbeddedMind(), datetime.now(UTC)
    with tempfile.TemporaryDirectory() as folder, closing(Store(f"sqlite:///{folder}/clara.db")) as store:
        store.migrate()
        fill(store, options.policies, now)
        for label in ("first question, making the vectors", "first question after a restart"):
            shelf, start = Shelf(store, mind, options.breadth), time.perf_counter()
            shelf.nearest("p", "Is there a gym?", now.date())
            print(f"{label}: {time.perf_counter() - start:.2f} s")
        shortlist, recall = [], []
        for n in range(options.questions):
            # No question repeats, so none is served from the shelf's cache.
            question = f"How much is {THINGS[n % len(THINGS)]} in building {n + 1}?"
            start = time.perf_counter()
            facts = shelf.nearest("p", question, now.date())
            middle = time.perf_counter()
            mind.recall(question, facts)
            shortlist.append((middle - start) * 1000)
            recall.append((time.perf_counter() - middle) * 1000)
    total = [a + b for a, b in zip(shortlist, recall, strict=True)]
    print(f"{options.policies:,} policies, {options.questions} questions, {options.breadth} facts judged")
    for label, times in (("shortlist", shortlist), ("recall", recall), ("total", total)):
        median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"{label}: median {median:.1f} ms, 95th percentile {slow:.1f} ms")
    return int(statistics.median(total) >= TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
