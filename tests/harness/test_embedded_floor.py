"""The embedded mind is held to every incident and to its recorded floor."""

from collections import Counter

import pytest

from clara.harness.bar import FLOOR_SPLITS, below_floor
from clara.harness.case_files import shipped
from clara.harness.scoring import score


@pytest.mark.parametrize("suite", shipped(FLOOR_SPLITS), ids=lambda suite: suite.name)
def test_the_embedded_mind_holds_its_floor(embedded, suite):
    assert below_floor(score(suite, embedded)) == []


def test_ten_incidents_each_have_several_wordings():
    tags = [labels.tags for suite in shipped(["incidents"]) for labels in suite.labels]
    wordings = Counter(name for _, name, *_ in tags)
    assert all(first == "incident" for first, *_ in tags)
    assert len(wordings) == 10
    assert min(wordings.values()) >= 3


def test_every_shipped_case_has_its_own_id():
    ids = Counter(case.id for suite in shipped() for case in suite.cases)
    assert max(ids.values()) == 1


def test_what_must_or_must_not_reach_a_customer_is_in_the_reply():
    for suite in shipped(only="reader"):
        for case, labels in zip(suite.cases, suite.labels, strict=True):
            assert all(part in case.text for part in labels.must_reach + labels.must_not_reach), case.id
