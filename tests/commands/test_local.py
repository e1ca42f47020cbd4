"""`clara local` and `clara read-mail`."""

import json

from tests.service.lockers import PRIYA, PROMISE, ROSA
from tests.standins.mail import bounce_of, compose
from tests.standins.twilio import TwilioStandIn


def lines_of(output):
    return [json.loads(line) for line in output.splitlines()]


def test_a_whole_matter_is_played_from_the_command_line(clara, office, mind):
    sent = {
        line["to"]: line for line in lines_of(clara("local", "text", "Priya", "Is there a garage?", "--json"))
    }
    assert PROMISE in sent[PRIYA]["text"] and "Is there a garage?" in sent[ROSA]["text"]
    shown = clara("local", "email", "Rosa", mind.answer("The garage is $95 a month."), "--re", "Priya")
    assert "The garage is $95 a month." in shown.partition("Text to (512) 555-0143:\n")[2].splitlines()[0]
    assert [line["to"] for line in lines_of(clara("local", "sent", "--json"))].count(PRIYA) == 2
    assert len(lines_of(clara("local", "sent", "--json", "--last", 1))) == 1


def test_what_a_person_typed_cannot_drive_the_terminal(clara, office):
    shown = clara("local", "text", "(512) 555-0177", "Is there a \x1b[2J[bold]garage?")
    assert "[bold]garage" in shown and "\x1b" not in shown


def test_a_message_left_while_she_is_stopped_is_kept(clara, imported):
    assert "Is `clara serve` running?" in clara("local", "text", "Priya", "Hello?", "--wait", 0.01, status=2)
    assert [message["text"] for message in json.loads(clara("person", "export", "Priya"))["messages"]] == [
        "Hello?"
    ]


def test_a_sender_or_a_thread_that_cannot_be_found_is_named(clara, imported):
    assert "nobody has that name" in clara("local", "text", "Zed", "Hello?", status=2)
    assert "Priya Nair has no email" in clara("local", "email", "Priya", "Hello?", status=2)
    assert "no email with 'Omar'" in clara("local", "email", "Rosa", "Yes.", "--re", "Omar", status=2)


def test_it_refuses_where_her_reply_would_reach_a_real_phone(clara, imported, setenv):
    with TwilioStandIn() as twilio:
        setenv(twilio.environment())
        assert "a real phone" in clara("local", "text", "Priya", "Hello?", status=2)
    assert json.loads(clara("person", "export", "Priya"))["messages"] == []


def test_read_mail_prints_a_line_a_file_and_goes_on_past_one_that_it_cannot_read(clara, tmp_path):
    ask = compose("clara@maple.example", "How much is the garage?", to=ROSA, subject="Priya")
    files = {
        "reply.eml": compose(ROSA, "It is $95.", answering=ask).as_bytes(),
        "away.eml": compose(ROSA, "Back Monday.", headers={"Auto-Submitted": "auto-replied"}).as_bytes(),
        "bounce.eml": bounce_of(ask),
        "body.txt": "Sí, $95.\n\nOn Monday, Clara wrote:\n> How much?".encode(),
        "body.html": b"<p>No pets.</p><blockquote>Pets?</blockquote>",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    paths = [str(tmp_path / name) for name in files]
    lines = lines_of(clara("read-mail", tmp_path / "absent.eml", *paths, status=1))
    assert "absent.eml" in clara.printed.err
    assert [line["file"] for line in lines] == paths
    assert [line["kind"] for line in lines] == ["human", "auto_reply", "bounce", "human", "human"]
    assert [line["text"] for line in lines if line["kind"] == "human"] == [
        "It is $95.",
        "Sí, $95.",
        "No pets.",
    ]
