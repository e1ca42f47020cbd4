"""`clara replay` and `clara demo`."""

import json
import textwrap
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from clara.cli.common import err, out, stop_on_sigterm
from clara.harness.replay import SAMPLES, Played, play
from clara.harness.scenario import read_scenario
from clara.harness.stage import throwaway_temporal
from clara.imports.company_file import read_company
from clara.minds.choice import MindSettings
from clara.words import spelling


def replay(
    files: Annotated[
        list[Path], typer.Argument(help="Scenario files. A company.yaml among them is skipped.")
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="One JSON line a file, instead of the transcript.")
    ] = False,
) -> None:
    """Play scenarios on the real engine, in a throwaway home, sending nothing."""
    stop_on_sigterm()
    stories = [
        (path, read_scenario(path)) for path in files if path.name != "company.yaml" or len(files) == 1
    ]
    for folder in {path.parent for path, _ in stories}:
        read_company(folder / "company.yaml")
    err.print(f"Mind: {MindSettings().kind}")
    failed = 0
    with throwaway_temporal() as temporal:
        for path, scenario in stories:
            if not as_json:
                out.rule(Text(scenario.about or path.name))
            steps = []
            for played in play(path, scenario, temporal=temporal):
                steps.append(played)
                if not as_json:
                    _show(played)
                for failure in played.failures:
                    (err if as_json else out).print(
                        f"FAILED {path.name}, step {len(steps)}: {failure}", style="bold red", soft_wrap=True
                    )
            failed += any(played.failures for played in steps)
            if as_json:
                print(
                    json.dumps({"file": str(path), "steps": [_as_json(played) for played in steps]}),
                    flush=True,
                )
    err.print(f"{len(stories) - failed} of {len(stories)} passed.")
    raise typer.Exit(1 if failed else 0)


def demo() -> None:
    """Play a short story: an ask, a private remark, an answer, and what Clara learns from it."""
    try:
        replay([SAMPLES / "demo.yaml"])
    except typer.Exit:
        out.print(
            "\nNow play both sides yourself, in a browser: .venv/bin/clara try (or `clara try` if installed)"
        )
        raise


def _as_json(played: Played) -> dict[str, object]:
    return {
        "sent": [{"to": message.to, "via": message.via, "text": message.text} for message in played.sent],
        "matters": [{"customer": m.customer, "state": m.state, "owner": m.owner} for m in played.matters],
    }


def _show(played: Played) -> None:
    step = played.step
    if step.wait:
        heading, words = f"{step.wait} later: {spelling.day_and_time(played.at)}", ""
    elif step.applied:
        heading, words = f"{step.applied}'s application arrives", ""
    elif step.call:
        heading, words = f"{step.sender} calls, and nobody picks up", ""
    else:
        how = "texts" if step.sms is not None else f"replies about {step.re}" if step.re else "emails"
        heading, words = (
            f"{step.sender} {how}{' (auto-reply)' * step.auto_reply}",
            step.sms or step.email or "",
        )
    out.print(f"\n{heading}", style="bold")
    _indented(words, 2, "")
    for message in played.sent:
        style = "yellow" if message.to_staff else "green"
        how = "texts" if message.via == "sms" else "emails"
        out.print(f"  Clara {how} {message.to}{' (internal)' * message.to_staff}", style=f"bold {style}")
        _indented(message.text, 4, style)
    if played.matters:
        states = "; ".join(f"{m.customer}: {m.state.replace('_', ' ')} ({m.owner})" for m in played.matters)
        out.print(f"  Matters: {states}", style="dim")


def _indented(text: str, depth: int, style: str) -> None:
    for line in filter(str.strip, text.splitlines()):
        out.print(textwrap.indent(textwrap.fill(line, min(out.width, 100) - depth), " " * depth), style=style)
