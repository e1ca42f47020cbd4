"""Clara's own words never come back to her as someone's answer."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clara.channels.mail.own_words import without_own_words
from clara.channels.mail.reading import read_mail
from tests.standins.mail import compose

SENT = """Hi Dana,

Omar Haddad (512-555-0142, omar@home.example) is asking about unit 4B.
Is covered parking $75 a month? Can he bring a 60-pound dog?

Our notes say that the pet deposit is $300. I couldn't find anything newer.

Record: https://clara.example/matters/7

Thanks,
Clara"""
REMINDER = "Hi Dana,\n\nOmar is still waiting. Is covered parking $75 a month?\n\nThanks,\nClara"
OUTLOOK = "From: Clara <clara@maple.example>\nSent: Monday, January 4, 2027 3:05 PM\nSubject: 4B\n\n"


def new_words(body):
    mail = read_mail(compose("dana@maple.example", body).as_bytes())
    return " ".join(without_own_words(mail.text, [REMINDER, SENT], mail.quoted).split())


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(
    width=st.integers(30, 200),
    mark=st.sampled_from(["", "> ", "| ", "    "]),
    answer=st.sampled_from(["Yes", "$80.", "👍", "Thanks, it's $80", "The pet deposit is $300.", "-5%"]),
    above=st.booleans(),
    copies=st.integers(1, 2),
)
def test_her_message_goes_however_it_is_wrapped_or_marked(width, mark, answer, above, copies):
    quote = "\n".join(mark + line for line in textwrap.wrap(SENT, width, break_long_words=False))
    quote = "\n\n".join([quote] * copies)
    assert (
        without_own_words(f"{answer}\n\n{quote}" if above else f"{quote}\n\n{answer}", [REMINDER, SENT])
        == answer
    )


def test_links_and_quotes_that_a_mail_program_rewrote_are_still_hers():
    quote = SENT.replace("'", "’").replace("https://clara", "https://scanner.example/?u=clara")
    quote = quote.replace("omar@home.example", "omar@home.example<mailto:omar@home.example>")
    assert new_words(f"No dogs.\n{quote}") == "No dogs."


@pytest.mark.parametrize(
    "answer",
    [
        "Covered parking is $75 a month.",
        "Yes, he can bring a 60-pound dog.",
        "Our notes say that the pet deposit is $300.",
        "Hi Clara,\n\nIt's $80.\n\nThanks,\nDana",
        "Don't tell him that Omar Haddad (512-555-0142, omar@home.example) is asking about unit 4B again",
    ],
)
def test_an_answer_that_echoes_her_is_kept_whole(answer):
    assert without_own_words(answer, [SENT]) == answer
    assert without_own_words(f"{answer}\n\n{SENT}", [SENT]) == answer


def test_her_pasted_questions_go_and_the_answers_stay():
    assert (
        new_words("Is covered parking $75 a month? No, $80\nCan he bring a 60-pound dog?\nYes")
        == "No, $80 Yes"
    )


def test_answers_typed_into_outlooks_copy_of_her_message_are_found():
    copy = SENT.replace("month?", "month? [DR] No, $80.").replace("dog?", "dog?\nYes")
    body = f"See below in red.\n\n{OUTLOOK}CAUTION: external sender\n\n{copy}\n\nThis mail is confidential."
    assert new_words(body) == "See below in red. [DR] No, $80. Yes"


def test_an_answer_below_outlooks_copy_is_found_when_there_is_none_above():
    assert new_words(f"{OUTLOOK}{SENT}\n\nIt's $80") == "It's $80"


def test_a_coworkers_quoted_answer_is_not_the_writers():
    theirs = SENT.replace("month?", "month? It's $90.")
    assert (
        new_words(f"Checking.\n\n{OUTLOOK.replace('Clara', 'Lee')}It's $85\n\n{OUTLOOK}{theirs}")
        == "Checking."
    )
    assert new_words(f"{OUTLOOK}Some other mail, where parking is $85.") == ""
