"""`clara export-scenario` and `clara reread`: real conversations put to use as cases."""

import json
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer
import yaml

from clara.cli.common import CompanyOption, choose_company, err, open_store, out
from clara.cli.judge import JobsOption, configured_mind
from clara.errors import ClaraError
from clara.harness.exporting import Export, find_customer
from clara.harness.judging import judge_cases
from clara.harness.rereading import Change, StoredReply, change_in, stored_replies


def export_scenario(
    customer: Annotated[str, typer.Argument(help="Their name, phone number, email address or id.")],
    folder: Annotated[Path, typer.Argument(help="Gets scenario.yaml and company.yaml.")],
    name: Annotated[
        list[str] | None, typer.Option(help="Another name to replace, such as a relative's. Repeatable.")
    ] = None,
    company: CompanyOption = None,
) -> None:
    """Write one customer's conversation as a scenario, with names, phones, emails and addresses replaced."""
    with open_store() as store, store.read() as db:
        export = Export(db, find_customer(db, choose_company(db, company).id, customer), name or ())
        files = {folder / "company.yaml": export.company, folder / "scenario.yaml": export.scenario}
    try:
        if there := next((path for path in files if path.exists()), None):
            raise ClaraError(f"{there} already exists. Choose another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            path.write_text(yaml.safe_dump(content, sort_keys=False, allow_unicode=True), encoding="utf-8")
    except OSError as error:
        raise ClaraError(f"{folder} cannot be written: {error.strerror}.") from None
    typer.echo(folder / "scenario.yaml")
    err.print("Read both files before sharing them: a name that Clara has no record of is not replaced.")


def reread(
    last: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many of the newest replies.")] = 500,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line a changed verdict.")] = False,
    jobs: JobsOption = 1,
    company: CompanyOption = None,
) -> None:
    """Read stored staff replies again with the present mind, and list what changed. Sends nothing."""
    with open_store() as store, store.read() as db:
        replies = list(islice(stored_replies(db, choose_company(db, company).id), last))
    mind, changed, failed = configured_mind(), 0, 0
    err.print(f"Reading {len(replies)} staff replies with the {mind.name} mind.", soft_wrap=True)
    for reply, verdict in zip(replies, judge_cases(replies, mind, jobs), strict=True):
        if verdict.error:
            failed += 1
            err.print(f"{reply.id} could not be read: {verdict.error}", soft_wrap=True)
        elif change := change_in(reply, verdict):
            changed += 1
            (_print_json if as_json else _print_words)(reply, change, verdict.why)
    err.print(f"{changed} of {len(replies)} changed" + (f"; {failed} could not be read." if failed else "."))
    raise typer.Exit(1 if failed else 0)


def _print_json(reply: StoredReply, change: Change, why: str) -> None:
    about = {"id": reply.id, "at": reply.at.isoformat(), "matter_id": reply.message.matter.id}
    typer.echo(json.dumps({**about, "text": reply.text, "was": change.was, "now": change.now, "why": why}))


def _print_words(reply: StoredReply, change: Change, why: str) -> None:
    def shown(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)

    message = reply.message
    lines = [
        f"{reply.at:%Y-%m-%d %H:%M} UTC, {message.author} about {message.matter.customer}: {reply.text!r}"
    ]
    lines += [f"  {key}: {shown(was)} -> {shown(change.now[key])}" for key, was in change.was.items()]
    out.print("\n".join([*lines, f"  reason: {why or 'none given'}"]), soft_wrap=True)
