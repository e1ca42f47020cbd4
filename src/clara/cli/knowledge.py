"""`clara knowledge`: what Clara knows, where each fact came from, and changing it by hand."""

import csv
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from enum import StrEnum
from typing import Annotated

import typer
from sqlalchemy import select

from clara.cli.common import CompanyOption, choose_company, open_store, out
from clara.clock import RealClock
from clara.errors import ClaraError
from clara.facts import Fact
from clara.imports import values
from clara.imports.entries import LONGEST_FACT
from clara.imports.files import visible
from clara.imports.places import choose_property
from clara.imports.provenance import Known, known_at
from clara.imports.screening import objection
from clara.knowledge import policies
from clara.knowledge.lessons import from_a_sheet, policy_lesson
from clara.knowledge.shelf import BREADTH, Shelf
from clara.minds.choice import MindSettings, choose_mind
from clara.minds.embedded.mind import EmbeddedMind
from clara.minds.mind import MindError
from clara.store.columns import derived_id
from clara.store.offices import hours_of, properties_of, settings_of
from clara.store.tables import Policy
from clara.words.contacts import words_of
from clara.words.spelling import excerpt

commands = typer.Typer(help="List, add, retract and export what Clara knows.")
PropertyOption = Annotated[str | None, typer.Option("--property", help="One of the company's properties.")]
_AllOption = Annotated[bool, typer.Option("--all", help="Also what was superseded, retracted or has ended.")]
_SHORT_ID = 8


class Format(StrEnum):
    csv = "csv"
    json = "json"


@contextmanager
def judging() -> Iterator[None]:
    try:
        yield
    except MindError as error:
        raise ClaraError(f"The model could not check the facts: {error}") from None


@commands.command("list")
def list_facts(
    containing: Annotated[str, typer.Argument(help="Only facts that hold these words.")] = "",
    history: _AllOption = False,
    company: CompanyOption = None,
    property_name: PropertyOption = None,
) -> None:
    """Show each fact, with who said it, when, and what it replaced."""
    wanted = words_of(containing)
    facts = [
        fact
        for fact in _known(company, property_name, history)
        if all(word in " ".join(words_of(f"{fact.question} {fact.text}")) for word in wanted)
    ]
    for fact in facts:
        out.print(visible("\n".join(_described(fact))), soft_wrap=True)
    if not facts:
        out.print("Clara knows nothing that holds those words." if wanted else "Clara knows nothing yet.")


@commands.command()
def add(
    text: Annotated[str, typer.Argument(help="The fact, as a customer may hear it.")],
    question: Annotated[str, typer.Option(help="The question that it answers.")] = "",
    until: Annotated[str | None, typer.Option(help="The last day of a special or a closure.")] = None,
    company: CompanyOption = None,
    property_name: PropertyOption = None,
) -> None:
    """Teach a policy. It supersedes an older one on the same point."""
    question, text = " ".join(question.split()), " ".join(text.split())
    if not words_of(text) or len(question + text) > LONGEST_FACT:
        raise ClaraError(f"A fact needs some words, and at most {LONGEST_FACT:,} characters.")
    try:
        last_day = values.day(until) if until else None
    except ValueError as error:
        raise ClaraError(f"--until: {error}.") from None
    text = from_a_sheet(question, text) if question else text
    with open_store() as store, judging():
        with store.read() as db:
            company_id = choose_company(db, company).id
            place = choose_property(properties_of(db, company_id), property_name)
            settings, now = (
                settings_of(db, company_id),
                hours_of(db, company_id, place.id).local(RealClock().now()),
            )
        if last_day and last_day < now.date():
            raise ClaraError(f"--until: {last_day} has passed.")
        embedded = EmbeddedMind()
        mind = choose_mind(MindSettings(), embedded)
        if doubt := objection(mind.fair_housing(question, text), settings):
            raise ClaraError(f"Not saved: {doubt}.")
        fact = Fact(
            id=derived_id("operator", place.id, text, now), kind="knowledge", text=text, question=question
        )
        lesson = policy_lesson(
            mind, Shelf(store, embedded, BREADTH), place.id, fact, now, temporary=bool(last_day)
        )
        if lesson is None:
            out.print("Clara already knows that.")
            return
        with store.write() as db:
            lesson = lesson.model_copy(update={"ends_on": last_day, "needs_end_date": False})
            policies.learn(db, lesson, policies.Provenance(company_id, place.id, "operator", now))
            replaced = db.scalars(select(Policy.text).where(Policy.replaced_by == lesson.id)).all()
    out.print(f"Saved as {lesson.id[:_SHORT_ID]} at {place.name}: {text}", soft_wrap=True)
    for older in replaced:
        out.print(f"It replaces: {older}", soft_wrap=True)


@commands.command()
def retract(
    fact_id: Annotated[str, typer.Argument(metavar="ID", help="As `clara knowledge list` shows it.")],
    restore: Annotated[bool, typer.Option("--restore", help="Bring back what it replaced.")] = False,
    company: CompanyOption = None,
) -> None:
    """Stop using a fact. It is kept as history."""
    with open_store() as store, store.write() as db:
        ours = select(Policy).where(Policy.company_id == choose_company(db, company).id)
        found = db.scalars(ours.where(Policy.id.startswith(fact_id.lower(), autoescape=True)).limit(2)).all()
        if len(found) != 1 or len(fact_id) < 4:
            raise ClaraError(f"{fact_id!r} is not the id of one fact. `clara knowledge list` shows the ids.")
        policy = found[0]
        lines = [f"{'Retracted' if policy.status == 'active' else f'Already {policy.status}'}: {policy.text}"]
        lines += [f"In use again: {older.text}" for older in policies.retract(db, policy, restore=restore)]
    out.print("\n".join(lines), soft_wrap=True)


@commands.command()
def export(
    form: Annotated[Format, typer.Option("--format")] = Format.csv,
    history: _AllOption = False,
    company: CompanyOption = None,
    property_name: PropertyOption = None,
) -> None:
    """Write the facts and their provenance to standard output."""
    facts = [asdict(fact) for fact in _known(company, property_name, history)]
    if form is Format.json:
        sys.stdout.write(json.dumps(facts, indent=2, ensure_ascii=False) + "\n")
        return
    writer = csv.writer(sys.stdout)
    writer.writerow(column.name for column in fields(Known))
    writer.writerows(map(_cell, fact.values()) for fact in facts)


def _cell(value: object) -> str:
    text = " | ".join(value) if isinstance(value, list) else str(value)
    # A spreadsheet runs a cell that starts like a formula.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text[:1] in ("\t", "\r") else text


def _known(company: str | None, property_name: str | None, history: bool) -> list[Known]:
    with open_store() as store, store.read() as db:
        company_id = choose_company(db, company).id
        place = choose_property(properties_of(db, company_id), property_name) if property_name else None
        facts = known_at(db, company_id, place.id if place else None, RealClock().now())
    return [fact for fact in facts if history or fact.status == "active"]


def _described(fact: Known) -> Iterator[str]:
    yield f"{fact.id[:_SHORT_ID]}  {'' if fact.status == 'active' else f'[{fact.status}] '}{fact.text}"
    when = fact.taught_at[:16].replace("T", " ")
    details = {
        "at": fact.property,
        "from": f"{fact.taught_by or fact.source}, {when}; uses: {fact.uses}",
        "only for": fact.only_for,
        "until": fact.ends_on,
        "asked": fact.question,
        "message": fact.message and excerpt(fact.message, 200),
        "replaced": " | ".join(fact.replaced),
        "replaced by": fact.replaced_by,
    }
    yield from (f"{'':{_SHORT_ID}}  {label}: {detail}" for label, detail in details.items() if detail)
