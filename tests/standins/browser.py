"""A real Chromium, driven by Playwright.

from tests.standins.browser import browser, page  # noqa: F401

def test_something(page): ...  # a fresh profile; Chromium starts once for the module
"""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 760}
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def _on_path():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def find_chromium():
    if not _on_path() and os.geteuid() == 0 and shutil.which("apt-get"):
        quietly = {"env": {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}, "check": False}
        subprocess.run(["apt-get", "update", "-qq"], **quietly)
        subprocess.run(["apt-get", "install", "-qq", "-y", "--no-install-recommends", "chromium"], **quietly)
    if not (found := _on_path()):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("The browser tests need Chromium on PATH. On Debian: sudo apt-get install chromium")
    return found


@contextmanager
def chromium():
    program = find_chromium()
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=FLAGS) as launched,
    ):
        yield launched


# Not for the session: Playwright keeps an event loop running in this thread, which breaks asyncio.run.
@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """The test fails if a script breaks or the page's own security policy refuses something."""
    problems = []
    with browser.new_context(viewport=DESKTOP) as context:
        tab = context.new_page()
        tab.on("pageerror", lambda error: problems.append(str(error)))
        tab.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        yield tab
    assert problems == []
