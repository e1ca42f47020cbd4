"""`clara judge`: one verdict a case."""

import json
from pathlib import Path
from typing import Annotated

import typer

from clara.cli.common import err
from clara.harness.case_files import read_cases
from clara.harness.judging import Case, Kind, judge_case, judge_cases
from clara.minds.choice import MindSettings, choose_mind
from clara.minds.embedded.mind import EmbeddedMind
from clara.minds.mind import Mind

JobsOption = Annotated[int, typer.Option(min=1, max=32, help="Cases judged at a time, for a hosted mind.")]


def configured_mind() -> Mind:
    return choose_mind(MindSettings(), EmbeddedMind())


def judge(
    kind: Kind,
    file: Annotated[Path, typer.Argument(help="Cases, one JSON object a line. Labels are ignored.")],
    show_prompt: Annotated[
        bool, typer.Option("--show-prompt", help="Print each request to a hosted model, and send none.")
    ] = False,
    jobs: JobsOption = 1,
) -> None:
    """Print the configured mind's verdict on each case, one JSON line a case."""
    cases = read_cases(kind, file)
    if show_prompt:
        for case in cases:
            _show_prompt(case)
        return
    for case, verdict in zip(cases, judge_cases(cases, configured_mind(), jobs), strict=True):
        if verdict.error:
            err.print(f"{case.id!r} was not judged, so it fails closed: {verdict.error}", soft_wrap=True)
        typer.echo(json.dumps({"id": case.id, **verdict.line}))


def _show_prompt(case: Case) -> None:
    # Imported here, so that the embedded mind does not pay for loading a provider's library.
    from clara.minds.llm.preview import previewing

    requests: list[object] = []
    judge_case(case, previewing(MindSettings(), requests.append))
    typer.echo(json.dumps({"id": case.id, "request": requests[0] if requests else None}))
