"""Playing a scenario on the stage, and checking each step against what it expects."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from clara.errors import ClaraError
from clara.harness.scenario import Scenario, Step, elapsed
from clara.harness.stage import Seen, Sent, Stage, staged
from clara.minds.mind import Mind

SAMPLES = Path(__file__).parent / "samples"
"""The sample company and the demo's story, shipped in the package."""


@dataclass(frozen=True)
class Played:
    step: Step
    at: datetime
    """Local time when the step ended."""
    sent: list[Sent]
    matters: list[Seen]
    failures: list[str]


def play(
    path: Path, scenario: Scenario, *, mind: Mind | None = None, temporal: str = "", database_url: str = ""
) -> Iterator[Played]:
    """The story starts from `company.yaml` in the scenario's folder."""
    settings = scenario.settings.model_dump(mode="json", exclude_unset=True)
    company = path.parent / "company.yaml"
    with staged(
        company, scenario.start, settings=settings, mind=mind, temporal=temporal, database_url=database_url
    ) as stage:
        for number, step in enumerate(scenario.steps, 1):
            for name in step.people:
                if not name.startswith("+") and "@" not in name:
                    try:
                        stage.person(name)
                    except ClaraError as error:
                        raise ClaraError(f"{path}, step {number}: {error}.") from None
        for step in scenario.steps:
            try:
                sent, trouble = _perform(stage, step), []
            except ClaraError as error:
                sent, trouble = [], [str(error)]
            matters = stage.matters()
            yield Played(step, stage.local_now, sent, matters, trouble or list(_unmet(step, sent, matters)))


def _perform(stage: Stage, step: Step) -> list[Sent]:
    who = step.sender or ""
    if step.sms is not None:
        return stage.text(who, step.sms, work_phone=step.phone == "work")
    if step.email is not None:
        return stage.email(who, step.email, re=step.re, auto_reply=step.auto_reply)
    if step.call:
        return stage.missed_call(who)
    return stage.applied(step.applied) if step.applied else stage.wait(elapsed(step.wait or ""))


def _unmet(step: Step, sent: list[Sent], matters: list[Seen]) -> Iterator[str]:
    if step.hears is not None:
        expected = {name.casefold() for name in step.hears}
        yield from (f"{m.to} should hear nothing" for m in sent if m.to.casefold() not in expected)
    for name, hears in (step.hears or {}).items():
        heard = [message for message in sent if message.to.casefold() == name.casefold()]
        if len(heard) != 1 and (heard or not hears.optional):
            yield f"{name} should hear {'at most ' * hears.optional}one message, and heard {len(heard)}"
        for message in heard:
            text = message.text.casefold()
            yield from (
                f"{name}'s message lacks {words!r}" for words in hears.has if words.casefold() not in text
            )
            yield from (
                f"{name}'s message holds {words!r}" for words in hears.lacks if words.casefold() in text
            )
            if hears.via and message.via != hears.via:
                yield f"{name} should hear by {hears.via}, not {message.via}"
    states = tuple(seen.state for seen in matters)
    if step.matters is not None and states != step.matters:
        yield f"the matters should be {list(step.matters)}, and are {list(states)}"
    owner = matters[-1].owner if matters else "nobody"
    if step.owner and owner.casefold() != step.owner.casefold():
        yield f"the owner should be {step.owner}, and is {owner}"
