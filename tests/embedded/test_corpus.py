"""The training corpus is well formed, and holds no text that the model is scored on."""

import json

import pytest

from training.corpus import CorpusError, read_corpus
from training.overlap import Reserved, remove_overlap


def test_no_evaluation_or_scenario_text_is_in_the_corpus():
    reserved, cases = Reserved(), read_corpus()
    assert len(reserved) > 100
    assert len(cases) > 10_000
    found = [f"{case.file}:{case.line}" for case in cases if reserved.holds(case)]
    assert not found, "Run `python -m training.overlap` to delete these lines."


def test_every_bad_line_is_named(tmp_path):
    (tmp_path / "reader-x.txt").write_text(
        "# a comment\npolicy | ask | dogs? | {yes\nwill | handoff | sink | omw\npolcy | ask | cats? | {no}\n"
    )
    with pytest.raises(CorpusError, match=r"reader-x.txt:2: .*never closed\nreader-x.txt:4: 'polcy'"):
        read_corpus(tmp_path)


def test_marks_become_spans_of_the_plain_text(tmp_path):
    (tmp_path / "customer-x.txt").write_text(
        "en prospect | - | its <Al>,\\n{book: can I visit} {units: any 2br}"
    )
    [case] = read_corpus(tmp_path)
    assert case.text.text == "its Al,\ncan I visit any 2br"
    spans = [(span.label, case.text.text[span.start : span.end]) for span in case.text.spans]
    assert spans == [("", "Al"), ("book", "can I visit"), ("units", "any 2br")]


def test_overlap_is_found_through_other_typing_and_removed_alone(tmp_path):
    cases, corpus = tmp_path / "cases", tmp_path / "corpus"
    cases.mkdir(), corpus.mkdir()
    (cases / "reader.jsonl").write_text(json.dumps({"asked": "Any sauna?", "text": "nope"}))
    (cases / "story.yaml").write_text("steps:\n  - sms: What's the fee for a ferret?")
    (corpus / "reader-x.txt").write_text(
        "policy | ask | any SAUNA | {Nope.}\npolicy | ask | any gym | {nope}\n"
    )
    (corpus / "recall-x.txt").write_text(
        "- | Ferrets cost $9. | + whats the fee for a ferret | - and a newt\n"
    )

    assert remove_overlap(Reserved([cases]), corpus) == 2
    assert [(case.context, case.text.text) for case in read_corpus(corpus)] == [
        ("any gym", "nope"),
        ("Ferrets cost $9.", "and a newt"),
    ]
