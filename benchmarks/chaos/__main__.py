"""python -m benchmarks.chaos [--matters N] [--seed N]. Exits 1, and keeps the logs, if anything is wrong."""

import argparse
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.chaos.invariants import problems
from benchmarks.chaos.run import fault_run
from clara.cli.common import stop_on_sigterm
from tests.standins.postgres import serve_postgres

MOST_SHOWN = 10


def counted(things):
    return ", ".join(f"{count:,} {name}" for name, count in sorted(Counter(things).items())) or "none"


def describe(run):
    clara, people, mails = run.clara, run.people, run.clara.mail.smtp.sent
    matters = [row.state for row in clara.rows("SELECT state FROM matters")]
    answers = (f"answered {status}" if status else "unanswered" for status in people.posts)
    repeated = len(mails) - len({mail["Message-ID"] for mail in mails})
    print(f"Processes: {len(clara.webs)} web, {len(clara.workers)} workers. The model is a stand-in.")
    print(f"Matters: {len(matters):,} ({counted(matters)})")
    print(f"In: {len(people.acknowledged):,} texts, {len(people.replies):,} staff mails")
    print(f"Webhooks: {counted(answers)}")
    print(f"Out: {len(clara.twilio.messages):,} texts, {len(mails):,} mails ({repeated} repeated an id)")
    print(f"Faults met: {', '.join(f'{name} {times}' for name, times in sorted(run.faults.met.items()))}")
    print(f"Alerts raised: {len(clara.rows('SELECT id FROM alerts'))}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matters", type=int, default=500, choices=range(10, 10_000), metavar="N")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--settle-seconds", type=float, default=300, help="after the last customer writes")
    options = parser.parse_args()
    stop_on_sigterm()
    folder, started = Path(tempfile.mkdtemp(prefix="clara-chaos-")), time.monotonic()
    print(f"Seed {options.seed}, at least {options.matters} matters. Logs: {folder}", flush=True)
    with serve_postgres() as postgres, fault_run(folder, postgres, **vars(options)) as run:
        describe(run)
        found = problems(run)
    for name, violations in found.items():
        print(f"{'BROKEN' if violations else 'Held  '}  {name}", *violations[:MOST_SHOWN], sep="\n          ")
    print(f"Took {time.monotonic() - started:.0f} s")
    if any(found.values()):
        sys.exit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
