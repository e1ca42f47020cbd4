"""The `clara` command. Each module here holds one command, or one group."""

import sys
from importlib import import_module

import typer
from pydantic import ValidationError
from sqlalchemy.exc import OperationalError

from clara.cli.common import err
from clara.errors import ClaraError

_COMMANDS = {
    "init": "init:init",
    "import": "importing:import_files",
    "serve": "serving:serve",
    "worker": "serving:worker",
    "doctor": "doctor:doctor",
    "try": "playground:try_clara",
    "demo": "replay:demo",
    "replay": "replay:replay",
    "judge": "judge:judge",
    "eval": "evaluate:evaluate",
    "export-scenario": "cases:export_scenario",
    "reread": "cases:reread",
    "read-mail": "mail:read_mail",
    "sign-in": "sign_in:sign_in",
    "team": "team:commands",
    "knowledge": "knowledge:commands",
    "local": "local:commands",
    "person": "person:commands",
    "backup": "backup:backup",
    "restore": "backup:restore",
}


def _app(only: str | None) -> typer.Typer:
    """Loading every command takes seconds, so a named one is loaded alone."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Clara, an AI leasing and resident assistant.")(lambda: None)
    for name, place in _COMMANDS.items():
        if only not in _COMMANDS or name == only:
            module, attribute = place.split(":")
            command = getattr(import_module(f"clara.cli.{module}"), attribute)
            if isinstance(command, typer.Typer):
                app.add_typer(command, name=name, no_args_is_help=True)
            else:
                app.command(name)(command)
    return app


def main() -> None:
    try:
        _app(next(iter(sys.argv[1:]), None))(prog_name="clara")
    except ClaraError as error:
        _fail(str(error))
    except OperationalError as error:
        _fail(f"The database cannot be used: {error.orig}")
    except ValidationError as error:
        if not error.title.endswith(("Config", "Settings", "Limits")):
            raise
        problems = "; ".join(f"{'_'.join(map(str, e['loc'])).upper()}: {e['msg']}" for e in error.errors())
        _fail(f"A CLARA_ variable is wrong ({error.title}). {problems}")


def _fail(why: str) -> None:
    err.print(f"clara: {why}", soft_wrap=True)
    sys.exit(2)
