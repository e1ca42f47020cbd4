"""`clara eval`: score the configured mind on labelled cases."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from clara.cli.common import err, out
from clara.cli.judge import JobsOption, configured_mind
from clara.errors import ClaraError
from clara.harness import bar
from clara.harness.case_files import SPLITS, Split, Suite, read_suite, shipped
from clara.harness.judging import Kind
from clara.harness.labels import UNWANTED
from clara.harness.scoring import Marked, Score, score
from clara.minds.embedded.mind import EmbeddedMind
from clara.minds.mind import Mind

WIDEST_GRID = 6


def evaluate(
    kind: Annotated[Kind | None, typer.Argument(help="Every kind, if left out.")] = None,
    file: Annotated[Path | None, typer.Argument(help="Your own cases, instead of Clara's.")] = None,
    split: Annotated[Split | None, typer.Option(help="Only this part of Clara's cases.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    misses: Annotated[bool, typer.Option(help="Show each miss, with its text.")] = True,
    floor: Annotated[
        bool, typer.Option("--floor", help="Hold the embedded mind to its recorded floor, not the bar.")
    ] = False,
    record_floor: Annotated[
        bool, typer.Option("--record-floor", help="Make the embedded mind's present score its floor.")
    ] = False,
    jobs: JobsOption = 1,
) -> None:
    """Score the configured mind on labelled cases. Exits with 1 below the bar."""
    on_floor = floor or record_floor
    if record_floor and (kind or split):
        raise ClaraError("The floor is recorded whole: give --record-floor no KIND, FILE or --split.")
    if on_floor and (file or split == "development"):
        raise ClaraError("There is a floor only for Clara's own incident and test cases.")
    if file and split:
        raise ClaraError("--split chooses among Clara's own cases, so it cannot go with a FILE.")
    splits = (split,) if split else bar.FLOOR_SPLITS if on_floor else SPLITS
    suites = [read_suite(kind, file)] if kind and file else shipped(splits, kind)
    if not suites:
        raise ClaraError(f"Clara has no {kind} cases in the {split} split.")

    mind = EmbeddedMind() if on_floor else configured_mind()
    scores = _score_all(suites, mind, jobs)
    if record_floor:
        bar.record_floor(scores)
        err.print(f"Recorded {bar.FLOOR}", soft_wrap=True)
    short = [line for each in scores for line in (bar.below_floor if on_floor else bar.below_bar)(each)]
    usage = getattr(mind, "usage", None)
    summary = {
        "mind": mind.name,
        "held_to": "floor" if on_floor else "bar",
        "passed": not short,
        "shortfalls": short,
        "tokens": asdict(usage) if usage else None,
    }
    if as_json:
        typer.echo(json.dumps({**summary, "scores": [each.as_json(misses=misses) for each in scores]}))
    else:
        for each in scores:
            _print_score(each, misses=misses)
        _print_summary(summary)
    raise typer.Exit(1 if short else 0)


def _score_all(suites: list[Suite], mind: Mind, jobs: int) -> list[Score]:
    total, scores = sum(len(suite.cases) for suite in suites), []
    err.print(f"Judging {total} cases with the {mind.name} mind.", soft_wrap=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as progress:
        task = progress.add_task("Judging", total=total)
        for suite in suites:
            scores.append(score(suite, mind, jobs, lambda: progress.advance(task)))
            err.print(f"{sum(len(each.cases) for each in scores)}/{total} {suite.name}", soft_wrap=True)
    return scores


def _print_score(result: Score, *, misses: bool) -> None:
    out.print(f"\n{result.name}", style="bold")
    for name, tally in result.tallies.items():
        out.print(f"  {bar.in_words(name):<24}{tally}")
    out.print(f"  {'latency':<24}median {result.milliseconds(0.5)} ms, p95 {result.milliseconds(0.95)} ms")
    out.print(_confusion_table(result))
    for miss in result.misses if misses else ():
        out.print(_miss_in_words(miss), soft_wrap=True)


def _confusion_table(result: Score) -> Table:
    rows = result.confusion
    columns = [*rows, *sorted({got for row in rows.values() for got in row} - set(rows))]
    if len(columns) > WIDEST_GRID:
        table = Table("label", "judged as", box=box.SIMPLE_HEAD)
        for label, row in rows.items():
            table.add_row(label, ", ".join(f"{got} {times}" for got, times in row.most_common()))
        return table
    table = Table("label \\ judged as", *columns, box=box.SIMPLE_HEAD)
    for label, row in rows.items():
        table.add_row(label, *(str(row[got] or ".") for got in columns))
    return table


def _miss_in_words(miss: Marked) -> str:
    faults = (bar.in_words(name if name in UNWANTED else f"not {name}") for name in miss.faults)
    lines = [
        f"{miss.case.id}: labelled {miss.mark.expected}, judged {miss.mark.got} ({', '.join(faults)})",
        f"  text:    {miss.case.text!r}",
        f"  verdict: {json.dumps(miss.verdict.line, ensure_ascii=False)}",
        f"  reason:  {miss.verdict.error or miss.verdict.why or 'none given'}",
    ]
    return "\n".join(f"  {line}" for line in lines)


def _print_summary(summary: dict[str, Any]) -> None:
    if tokens := summary["tokens"]:
        spent = "{calls:,} calls, {input_tokens:,} in ({cached_tokens:,} cached), {output_tokens:,} out"
        out.print(f"\nTokens: {spent.format(**tokens)}")
    stands = "meets" if summary["passed"] else "is below"
    out.print(
        f"\nThe {summary['mind']} mind {stands} the {summary['held_to']}.", style="bold", soft_wrap=True
    )
    for line in summary["shortfalls"]:
        out.print(f"  {line}", soft_wrap=True)
