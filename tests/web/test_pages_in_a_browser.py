"""The pages under a real `clara serve`, with a link from a real `clara sign-in`."""

import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime

from playwright.sync_api import expect

from clara.harness.replay import SAMPLES
from clara.imports.company_file import import_company, read_company
from clara.store.database import Store
from tests.service.processes import Process, environment_for
from tests.standins.browser import PHONE, browser, page  # noqa: F401
from tests.standins.http import free_port


def test_an_admin_signs_in_and_saves_a_work_phone_without_touching_the_mobile(page, tmp_path):  # noqa: F811
    with closing(Store(f"sqlite:///{tmp_path}/clara.db")) as store:
        store.migrate()
        with store.write() as db:
            import_company(db, read_company(SAMPLES / "company.yaml"), datetime.now(UTC))
    variables = {"CLARA_HOME": tmp_path, "CLARA_PORT": (port := free_port())}

    with Process(["serve"], variables, tmp_path / "serve.log").launch() as serve:
        command = [sys.executable, "-m", "clara", "sign-in", "helen@juniper.example"]
        link = subprocess.check_output(command, env=environment_for(variables), text=True).strip()
        serve.await_ready()
        page.goto(f"http://localhost:{port}/team")
        expect(page.get_by_role("heading")).to_have_text("Sign in")

        page.goto(link)
        page.get_by_role("button", name="Sign in").press("Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text("Overview", timeout=30_000)

        page.set_viewport_size(PHONE)
        for name in ("Conversations", "Knowledge", "Overview", "Team", "Edit Ben Okafor"):
            page.get_by_role("link", name=name).click()
            page.wait_for_load_state()
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], name
        page.get_by_role("textbox", name="Mobile").fill("a slip of the thumb")
        page.get_by_role("textbox", name="Work phone").fill("303 555 0100")
        page.get_by_role("button", name="Save work phone").click()

        expect(page.get_by_role("status")).to_have_text("Work phone saved.", timeout=30_000)
        expect(page.get_by_role("textbox", name="Work phone")).to_have_value("(303) 555-0100")
        expect(page.get_by_role("textbox", name="Mobile")).to_have_value("(303) 555-0102")
        assert serve.stop() == 0

    assert link.rpartition("/")[2] not in serve.output
