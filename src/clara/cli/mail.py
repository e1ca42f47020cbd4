"""`clara read-mail`: what the live inbox would make of saved mail."""

import json
from typing import Annotated

import typer

from clara.channels.mail.reading import SetAside, read_file
from clara.cli.common import err


def read_mail(
    files: Annotated[list[str], typer.Argument(help="Each an .eml file, or a bare .txt or .html body.")],
) -> None:
    """Print one JSON line a file: its kind, and its new words without the quoted history."""
    unread = 0
    for file in files:
        try:
            mail = read_file(file)
        except SetAside as aside:
            unread += 1
            err.print(f"clara: {file}: {aside.reason}", soft_wrap=True)
        else:
            typer.echo(json.dumps({"file": file, "kind": mail.kind, "text": mail.text}))
    raise typer.Exit(1 if unread else 0)
