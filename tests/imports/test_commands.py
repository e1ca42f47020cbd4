"""The commands as a person runs them. The mind is scripted, except where a test says that it is real."""

import csv
import io
import json
import os
import sys

import numpy as np
import pytest

from clara import cli
from clara.cli import importing, knowledge
from clara.minds.judgments.compare import Comparison
from clara.store.tables import Company, Customer, Inbound, Member, Policy, Property


@pytest.fixture
def clara(office, monkeypatch, capsys):
    for name in [name for name in os.environ if name.startswith(("CLARA_", "ANTHROPIC_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("CLARA_HOME", str(office.folder))

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["clara", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            cli.main()
        printed = capsys.readouterr()
        assert exit.value.code == status, printed
        return printed.err if status == 2 else printed.out

    return run


@pytest.fixture
def scripted(monkeypatch, screen):
    class Mind:
        """Takes two statements that start with the same word to be on the same point."""

        embedder = "scripted"
        fair_housing = staticmethod(screen)

        def embed(self, texts):
            return np.ones((len(texts), 1), np.float32)

        def compare(self, statement, older):
            return Comparison(
                replaces=tuple(f.id for f in older if f.text.split()[0] == statement.split()[0])
            )

    for module in (importing, knowledge):
        monkeypatch.setattr(module, "EmbeddedMind", Mind)


def test_the_starter_file_imports_as_it_is_and_holds_answers(clara, office):
    assert "below the bar that `clara eval` sets" in clara("init")
    assert "warning" not in clara("import", office.folder / "company.yaml")
    assert office.one(Company).settings == {"hold": "staff_answers"}


def test_init_with_claude_holds_nothing(clara, office, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "never-used")
    assert "embedded" not in clara("init")
    assert "warning" not in clara("import", office.folder / "company.yaml")
    assert office.one(Company).settings == {}


def test_init_elsewhere_says_how_to_get_there_and_overwrites_nothing(clara, office):
    home = office.folder / "my home"
    assert f"export CLARA_HOME='{home}'" in clara("init", home)
    (home / "company.yaml").write_text("mine")
    assert "left as it is" in clara("init", home)
    assert (home / "company.yaml").read_text() == "mine"
    assert "cannot be Clara's home" in clara("init", home / "company.yaml", status=2)


def test_a_dry_run_reports_what_the_import_then_does(clara, office):
    files = [office.file(name) for name in ("guest_cards.csv", "company.yaml")]
    rehearsed = clara("import", "--dry-run", *files)
    assert office.all(Company) == []
    assert "customers: 3 added" in rehearsed
    assert clara("import", *files).splitlines()[:-1] == rehearsed.splitlines()[:-1]
    assert clara("import", *files).endswith("Nothing changed.\n")


def test_hold_off_on_the_embedded_mind_is_warned_about(clara, office):
    file = office.file("company.yaml", office.sample("company.yaml").replace("staff_answers", "off"))
    assert "`hold` is off" in clara("import", file)


def test_the_real_embedded_model_keeps_an_unlawful_line_out(clara, alder):
    sheet = alder.file("rules.md", "We do not rent to families with children.")
    assert "rejected line 1" in clara("import", sheet, "--property", "Mill House", status=1)
    assert alder.all(Policy) == []


def test_a_sheet_that_contradicts_another_source_says_so(clara, alder, scripted):
    clara("knowledge", "add", "Parking is $80.", "--property", "Mill House")
    printed = clara("import", alder.file("faq.md", "Parking is $50."), "--property", "Mill House")
    assert '"Parking is $50." may contradict "Parking is $80."' in printed


def test_add_supersedes_and_retract_restores(clara, alder, scripted):
    at = ("--property", "Mill House")
    clara("knowledge", "add", "Parking is $50.", *at)
    assert "already knows" in clara("knowledge", "add", "parking is $50", *at)
    assert "It replaces: Parking is $50." in clara("knowledge", "add", "Parking is $80.", *at)
    assert "[superseded]" not in clara("knowledge", "list")
    assert "[superseded] Parking is $50." in clara("knowledge", "list", "--all")
    newer = clara("knowledge", "list", "parking").split()[0]
    assert "In use again: Parking is $50." in clara("knowledge", "retract", newer, "--restore")
    assert "not the id of one fact" in clara("knowledge", "retract", "%%%%", status=2)


def test_a_special_leaves_the_standing_policy(clara, alder, scripted):
    clara("knowledge", "add", "Parking is $50.", "--property", "Mill House")
    clara("knowledge", "add", "Parking is free.", "--until", "2150-01-31", "--property", "Mill House")
    assert {str(policy.ends_on) for policy in alder.all(Policy, status="active")} == {"None", "2150-01-31"}


def test_add_refuses_what_is_unlawful_or_has_no_property(clara, alder, scripted):
    assert "fair housing" in clara("knowledge", "add", "Adults only.", "--property", "Mill House", status=2)
    assert "Alder Flats, Mill House" in clara("knowledge", "add", "Parking is $50.", status=2)
    assert alder.all(Policy) == []


def test_an_export_has_provenance_and_no_live_formula(clara, alder):
    alder.add(Inbound, id="i1", thread="staff:1", text="@Clara tell them =1+1", at=alder.now)
    alder.add(Customer, id="c1", name="Ada Okoye")
    taught = {"source": "staff", "taught_by": alder.one(Member).id, "taught_at": alder.now, "inbox_id": "i1"}
    place = alder.one(Property, name="Mill House").id
    alder.add(Policy, id="p1", property_id=place, customer_id="c1", text="=1+1", uses=3, **taught)

    (row,) = csv.DictReader(io.StringIO(clara("knowledge", "export")))
    assert (row["text"], row["message"]) == ("'=1+1", "'@Clara tell them =1+1")
    (fact,) = json.loads(clara("knowledge", "export", "--format", "json"))
    assert (fact["text"], fact["only_for"], fact["uses"]) == ("=1+1", "Ada Okoye", 3)
    assert "from: Nora Lindqvist, 2027-01-04 10:00; uses: 3" in clara("knowledge", "list")
