"""`clara backup`, `clara restore` and `clara restart-timers`."""

from pathlib import Path
from typing import Annotated

import typer

from clara import app
from clara.cli.common import open_store, out, stop_on_sigterm
from clara.clock import RealClock
from clara.config import Config
from clara.operations.backup import Contents, back_up, restore_from


def backup(file: Annotated[Path, typer.Argument(help="A new file.")]) -> None:
    """Copy everything that Clara knows into one file. Safe while she is serving."""
    stop_on_sigterm()
    out.print(f"Wrote {file}. {_counted(back_up(Config(), file))}", soft_wrap=True)


def restore(file: Annotated[Path, typer.Argument(help="A file from `clara backup`.")]) -> None:
    """Bring a backup into a CLARA_HOME that has no database. Open matters carry on at the next start."""
    stop_on_sigterm()
    config = Config()
    contents = restore_from(config, file)
    lines = [f"Restored {config.home} as of {contents.taken_at:%Y-%m-%d %H:%M} UTC. {_counted(contents)}"]
    if contents.in_doubt:
        lines.append(
            f"Messages that were waiting then: {contents.in_doubt:,}. "
            "Clara asks Twilio before sending a text; an email goes again under the same Message-ID."
        )
    out.print("\n".join([*lines, "Start her with `clara serve`."]), soft_wrap=True)


def restart_timers() -> None:
    """Give every open matter its timer again, after restoring PostgreSQL or replacing Temporal."""
    with open_store() as store:
        count = app.restart_timers(store, RealClock().now())
    out.print(f"Open matters: {count:,}. A running Clara sets their timers now, a stopped one as she starts.")


def _counted(contents: Contents) -> str:
    return f"Companies: {contents.companies:,}. Open matters: {contents.open_matters:,}."
