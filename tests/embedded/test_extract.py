"""Cutting an answer out of a message, given what the tagger says of each character."""

import numpy as np

from clara.minds.embedded.extract import extract
from clara.minds.embedded.heads import COLUMNS, WIDTH
from clara.minds.embedded.model import Scores
from clara.minds.embedded.tokens import Tokens

YES, NO = 6.0, -6.0


def tagged(*parts):
    """Each part is some text and the log odds that it is for the customer."""
    text = "".join(words for words, _ in parts)
    odds = [value for words, value in parts for _ in words]
    places = [at for at, letter in enumerate(text) if not letter.isspace()]
    logits = np.zeros((len(places), WIDTH), np.float32)
    logits[:, COLUMNS["reach"].start + 1] = [odds[at] for at in places]
    logits[:, COLUMNS["pronoun"].start] = YES
    tokens = Tokens([0] * len(places), [0] * len(places), [(at, at + 1) for at in places])
    return extract(Scores(text, tokens, logits, logits[:1]))


def test_a_private_clause_is_left_behind():
    assert tagged(("Hi Clara,\n", NO), ("Rent is due on the 1st,", YES), (" he knows that", NO)).text == (
        "Rent is due on the 1st"
    )


def test_no_cut_falls_inside_a_figure():
    assert tagged(("it is $1,250", YES), (".50", NO)).text == "it is $1,250.50"


def test_a_doubted_word_does_not_drop_out_of_a_sentence():
    assert (
        tagged(("dogs are ", YES), ("not", -2.0), (" allowed upstairs", YES)).text
        == "dogs are not allowed upstairs"
    )


def test_two_parts_of_an_answer_become_two_sentences():
    assert tagged(("cats are fine", YES), (" (ugh, her again) ", NO), ("the fee is $20", YES)).text == (
        "cats are fine. The fee is $20"
    )


def test_one_doubtful_clause_makes_the_whole_unsure():
    assert tagged(("The fee is $40. ", YES), ("He never pays.", 0.3)).sureness < 0.6


def test_nothing_for_the_customer_is_never_sure():
    assert tagged(("he never pays", NO)).sureness == 0
