"""The `clara` command. Each module here holds one command, or one group."""

import sys
from collections.abc import Iterator
from importlib import import_module

import typer
from alembic.util import CommandError
from pydantic import ValidationError
from pydantic_settings import BaseSettings
from sqlalchemy.exc import DatabaseError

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
    "restart-timers": "backup:restart_timers",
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
    except DatabaseError as error:
        _fail(f"The database cannot be used: {error.orig}")
    except CommandError as error:
        _fail(
            f"The database cannot be upgraded: {error}. If a newer Clara has used it, install that version."
        )
    except ValidationError as error:
        settings = next(
            (each for each in BaseSettings.__subclasses__() if each.__name__ == error.title), None
        )
        if settings is None:
            raise
        _fail(" ".join(_wrong_variables(settings, error)))


def _wrong_variables(settings: type[BaseSettings], error: ValidationError) -> Iterator[str]:
    for problem in error.errors():
        name = str(problem["loc"][0])
        prefix = settings.model_config["env_prefix"] if name in settings.model_fields else ""
        yield f"{prefix}{name.upper()} is wrong: {problem['msg'].removeprefix('Value error, ')}."


def _fail(why: str) -> None:
    err.print(f"clara: {why}", soft_wrap=True)
    sys.exit(2)
