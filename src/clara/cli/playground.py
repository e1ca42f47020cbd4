"""`clara try`: the playground, on loopback and in a throwaway home."""

import os
import sys
import time
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer

from clara.cli.common import err, stop_on_sigterm
from clara.errors import ClaraError
from clara.harness.replay import SAMPLES
from clara.harness.scenario import read_scenario
from clara.harness.stage import staged
from clara.store.offices import hours_of
from clara.web.playground.routes import make_playground
from clara.web.server import listen, serving


def try_clara(
    company_file: Annotated[
        Path | None, typer.Argument(help="Your own company, instead of the sample.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="By default any free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page, where there is a desktop.")] = True,
    remote_mind: Annotated[
        bool, typer.Option(help="Use the model that the environment names. It is sent what you type.")
    ] = False,
) -> None:
    """Play a customer and the staff in a browser. No text or email is sent, and nothing is kept."""
    stop_on_sigterm()
    if not remote_mind:
        os.environ["CLARA_MIND"] = "embedded"  # A key may be in the environment for something else.
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        try:
            listener = stack.enter_context(listen("127.0.0.1", port))
        except ClaraError:
            raise ClaraError(f"Port {port} cannot be used. Choose another --port, or leave it out.") from None
        port = listener.getsockname()[1]
        url = f"http://127.0.0.1:{port}"
        err.print("Starting Clara in a throwaway home ...")
        # The sample's tours and vacancies have fixed dates, so it starts on the demo's day.
        start = None if company_file else read_scenario(SAMPLES / "demo.yaml").start
        stage = stack.enter_context(staged(company_file or SAMPLES / "company.yaml", start, public_url=url))
        with stage.store.read() as db:
            opens, _ = next(hours_of(db, stage.company.id).after(stage.clock.now()))
        stage.clock.move_to(opens)
        web = stack.enter_context(serving(make_playground(stage, port), listener))
        err.print(
            f"Mind: {stage.clara.desk.mind.name}. Open this address; Ctrl-C stops it and keeps nothing."
        )
        typer.echo(f"{url}/")
        if browser and sys.stdout.isatty() and _has_desktop():
            webbrowser.open(url)
        while web.is_alive() and stage.clara.engine.is_running:
            time.sleep(0.2)
        raise ClaraError("The playground has stopped by itself.")


def _has_desktop() -> bool:
    """Without one, Python would start a text browser in this terminal."""
    return sys.platform == "darwin" or bool(os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"})
