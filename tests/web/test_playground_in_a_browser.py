"""`clara try` as a newcomer runs it, with the embedded model."""

import signal
import subprocess
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.service.processes import environment_for
from tests.standins.browser import PHONE, browser, page  # noqa: F401
from tests.standins.mail import MailStandIn
from tests.standins.models import KEY, serve_model
from tests.standins.twilio import TwilioStandIn

PATIENCE = 60_000


@pytest.fixture
def accounts():
    """An operator's variables, which name working services. The test fails if any of them is sent a thing."""
    with TwilioStandIn() as twilio, MailStandIn() as mail, serve_model("claude") as model:
        claude = {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": model.url}
        yield twilio.environment() | mail.environment() | claude
        assert (twilio.attempts, mail.sent_to("rosa@juniper.example"), model.bodies) == (0, [], [])


def test_ask_answer_and_learn_sends_nothing_and_ctrl_c_leaves_nothing(page, accounts, tmp_path):  # noqa: F811
    scratch, home = tmp_path / "tmp", tmp_path / "home"
    scratch.mkdir()
    environment = environment_for({**accounts, "TMPDIR": scratch, "CLARA_HOME": home})
    with subprocess.Popen(
        [sys.executable, "-m", "clara", "try"],
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
        # A test run started in the background ignores Ctrl-C, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as clara:
        try:
            page.goto(clara.stdout.readline().strip())
            play_the_loop(page)
            started = psutil.Process(clara.pid).children(recursive=True)
            clara.send_signal(signal.SIGINT)
            assert clara.wait(30) == 0
        finally:
            clara.kill()

    assert started
    psutil.wait_procs(started, 1)
    assert [each for each in started if each.is_running() and each.status() != "zombie"] == []
    assert list(scratch.glob("clara-*")) == []
    assert not home.exists()
    expect(page.get_by_role("alert")).to_contain_text("has stopped", timeout=PATIENCE)


def play_the_loop(tab):
    phone, inbox, matter = (tab.locator(part) for part in ("#phone", "#inbox", "#matter"))

    tab.get_by_role("button", name="Send as Omar").click()
    expect(phone).to_contain_text("our team", timeout=PATIENCE)
    expect(inbox).to_contain_text("garage space", timeout=PATIENCE)
    expect(matter).to_contain_text("Waiting on staff")

    reply = tab.get_by_label("The team member's message")
    reply.fill("A garage space is $120 a month. Between us, I doubt he'll sign.")
    reply.press("Enter")
    expect(phone).to_contain_text("$120", timeout=PATIENCE)
    expect(phone).not_to_contain_text("doubt")
    expect(matter).to_contain_text("Resolved", timeout=PATIENCE)
    expect(tab.locator("body")).to_have_attribute("aria-busy", "false", timeout=PATIENCE)

    tab.set_viewport_size(PHONE)
    tab.get_by_role("button", name="Send as Priya").click()
    expect(tab.locator("#guide")).to_contain_text("She remembered", timeout=PATIENCE)
    expect(tab.get_by_label("Customer's phone").locator("option:checked")).to_contain_text("Priya")
    expect(phone).to_contain_text("$120")
    expect(inbox).not_to_contain_text("Priya")

    tab.get_by_role("link", name="Staff").click()
    expect(phone).to_be_hidden()
    inbox.get_by_role("link", name="/matters/").first.click()
    expect(matter.get_by_role("heading")).to_be_visible()
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
