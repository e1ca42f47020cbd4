"""The reader against other people's mail, read in place. `pytest -s` prints the scores."""

import json
from pathlib import Path

import pytest

from clara.channels.mail.reading import read_file

PUBLIC = Path(__file__).parents[3] / "shared/public/mail"

pytestmark = pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public mail is not in ../shared/public/mail")


def cases(folder):
    rows = map(json.loads, (PUBLIC / folder / "expected.jsonl").read_text(encoding="utf-8").splitlines())
    return [(row, read_file(PUBLIC / folder / row["file"])) for row in rows]


def test_replies_give_their_new_words_and_no_history():
    replies = cases("replies")
    missed = []
    for row, mail in replies:
        text = " ".join(mail.text.split())
        lost = [phrase for phrase in row["must_contain"] if phrase not in text]
        leaked = [phrase for phrase in row["must_not_contain"] if phrase in text]
        missed += [(row["file"], lost, leaked)] if lost or leaked else []
    print(f"replies: {len(replies) - len(missed)} of {len(replies)}")
    assert len(replies) - len(missed) >= 55, missed
    assert [row["file"] for row, mail in replies if mail.kind != "human" or mail.bulk] == []


def test_machine_mail_gets_its_kind_and_is_never_answered():
    machines = cases("machine")
    missed = [row["file"] for row, mail in machines if mail.kind != row["kind"] or not mail.bulk]
    print(f"machine mail: {len(machines) - len(missed)} of {len(machines)}")
    assert len(machines) - len(missed) >= 44, missed
