"""`clara init`: a home, a database and a company file to start from."""

import os
import shlex
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from clara.cli.common import out
from clara.config import Config
from clara.errors import ClaraError
from clara.minds.choice import MindSettings
from clara.store.database import Store

_HOLD = """\
# With staff_answers, whoever answers a question sees Clara's reply and approves it before it is sent.
  # Keep that while she runs on the embedded model, which misreads more than a live office can accept.
  hold: staff_answers"""
_NO_HOLD = "# hold: staff_answers            # Staff approve Clara's reply to their answer before it is sent."
_WHY_HOLD = """
Clara will run on her embedded model, which is below the bar that `clara eval` sets.
{hold}
For going live, Claude is recommended: set ANTHROPIC_API_KEY, then check it with `clara eval`."""


def init(
    directory: Annotated[
        Path | None, typer.Argument(help="Clara's home. Default: CLARA_HOME, or ~/.clara.")
    ] = None,
) -> None:
    """Make Clara's home, her database and a starter company file."""
    config = Config(home=directory) if directory else Config()
    embedded = MindSettings().kind == "embedded"
    company = config.home / "company.yaml"
    is_new = not os.path.lexists(company)
    config.make_home()
    try:
        if is_new:
            starter = files("clara.imports").joinpath("starter.yaml").read_text(encoding="utf-8")
            company.write_text(starter.replace("# HOLD", _HOLD if embedded else _NO_HOLD), encoding="utf-8")
    except OSError as error:
        raise ClaraError(f"{company} cannot be written: {error.strerror}.") from None
    with closing(Store(config.store_url)) as store:
        store.migrate()

    database = config.database_file if store.is_sqlite else store.engine.url.set(query={})
    lines = [
        f"Home:          {config.home}",
        f"Database:      {database}",
        f"Company file:  {company}{'' if is_new else ' (already there, and left as it is)'}",
    ]
    if embedded:
        held = "So the company file has" if is_new else "So give the company file"
        hold = f"{held} `hold: staff_answers`: staff approve her reply to their answer before it is sent."
        lines.append(_WHY_HOLD.format(hold=hold))
    elsewhere = [f"export CLARA_HOME={shlex.quote(str(config.home))}"] if config.home != Config().home else []
    commands = [*elsewhere, f"clara import {shlex.quote(str(company))}", "clara doctor", "clara serve"]
    if not elsewhere:
        lines.append("\nTo use another home, set CLARA_HOME to it.")
    lines += ["\nEdit the company file, then run:", *(f"  {command}" for command in commands)]
    out.print("\n".join(lines), soft_wrap=True)
