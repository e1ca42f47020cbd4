"""A conversation on the real engine is exported, and the export plays the same way."""

from datetime import datetime, timedelta

import yaml

from clara.harness.exporting import Export
from clara.harness.judging import judge_case
from clara.harness.replay import SAMPLES, play
from clara.harness.rereading import change_in, stored_replies
from clara.harness.scenario import read_scenario
from clara.harness.stage import staged


def test_an_exported_conversation_replays_under_other_names(temporal, embedded, tmp_path):
    start = datetime(2027, 3, 2, 10)
    with staged(SAMPLES / "company.yaml", start, mind=embedded, temporal=temporal) as stage:
        stage.text("Omar", "How much is covered parking?")
        stage.wait(timedelta(minutes=20))
        stage.email("Rosa", "Hi Clara,\n\nCovered parking is $75 a month.\n\nRosa", re="Omar")
        with stage.store.read() as db:
            export = Export(db, stage.person("Omar"))
            (tmp_path / "company.yaml").write_text(yaml.safe_dump(export.company))
            (path := tmp_path / "scenario.yaml").write_text(yaml.safe_dump(export.scenario))
            (reply,) = stored_replies(db, stage.company.id)
    assert change_in(reply, judge_case(reply, embedded)) is None
    assert export.company["properties"][0]["customers"][0]["tour"] == "2027-03-11 15:00"

    asked, waited, answered = play(path, read_scenario(path), mind=embedded, temporal=temporal)
    assert asked.failures + waited.failures + answered.failures == []
    assert [step.matters[0].state for step in (waited, answered)] == ["waiting_on_staff", "resolved"]
    (heard,) = [message for message in answered.sent if not message.to_staff]
    assert (heard.to, "$75" in heard.text) == (asked.step.sender, True)
    everything = " ".join(message.text for step in (asked, answered) for message in step.sent)
    assert [name for name in ("Omar", "Haddad", "Rosa", "Juniper", "0142") if name in everything] == []
