import os
from contextlib import ExitStack
from datetime import datetime

import pytest

from clara.harness.replay import SAMPLES
from clara.harness.stage import staged, throwaway_temporal

# A developer's own key, mailbox or database must never be reached from a test.
for name in list(os.environ):
    if name.startswith(("CLARA_", "ANTHROPIC_")):
        del os.environ[name]

TUESDAY_MORNING = datetime(2027, 3, 2, 10, 0)


@pytest.fixture(scope="session")
def temporal():
    """The address of one dev server, shared by every test."""
    with throwaway_temporal() as address:
        yield address


@pytest.fixture
def stage(temporal):
    """Call it to put the sample company on the real engine: `stage(mind=..., settings=..., start=...)`."""
    with ExitStack() as stack:

        def start(company=SAMPLES / "company.yaml", start=TUESDAY_MORNING, **options):
            return stack.enter_context(staged(company, start, temporal=temporal, **options))

        yield start
