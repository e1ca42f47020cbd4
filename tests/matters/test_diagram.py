"""The manual's diagram is the one that `decide` draws."""

from pathlib import Path
from typing import get_args

from clara.harness.diagram import diagram, events_for
from clara.matters.events import Event
from tests.matters.stories import Story


def test_the_diagram_is_not_stale():
    page = (Path(__file__).parents[2] / "docs" / "matters.md").read_text(encoding="utf-8")
    assert f"```mermaid\n{diagram()}\n```" in page, "Run: python -m clara.harness.diagram docs/matters.md"


def test_the_diagram_tries_every_event():
    assert {type(event) for _, event, _ in events_for(Story().matter)} == set(get_args(Event))
