"""A mind's marks on one file of cases, added up."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from clara.harness.case_files import Suite
from clara.harness.judging import Case, Verdict, judge_cases
from clara.harness.labels import UNWANTED, Labels, Mark
from clara.minds.mind import Mind


class Tally(NamedTuple):
    cases: int
    of: int

    def __str__(self) -> str:
        return f"{self.cases} of {self.of} ({self.cases / self.of:.1%})"


@dataclass(frozen=True)
class Marked:
    case: Case
    verdict: Verdict
    mark: Mark
    incident: bool

    @property
    def counts(self) -> dict[str, bool]:
        counts = {"right": self.mark.right, **self.mark.counts, "crashes": bool(self.verdict.error)}
        return {name: happened for name, happened in counts.items() if happened is not None}

    @property
    def faults(self) -> list[str]:
        """The counts that this case made worse."""
        return [name for name, happened in self.counts.items() if happened == (name in UNWANTED)]


def marked(case: Case, labels: Labels, verdict: Verdict) -> Marked:
    mark = labels.mark(verdict.line)
    if verdict.error:
        # Failing closed can match the label by luck, and earns nothing.
        counts = {name: was if name in UNWANTED else was and False for name, was in mark.counts.items()}
        mark = replace(mark, got="crash", right=False, counts=counts)
    return Marked(case, verdict, mark, "incident" in labels.tags)


@dataclass(frozen=True)
class Score:
    name: str
    cases: list[Marked]

    @property
    def tallies(self) -> dict[str, Tally]:
        seen = defaultdict(list)
        for case in self.cases:
            for name, happened in case.counts.items():
                seen[name].append(happened)
        names = sorted(seen, key=lambda name: (name != "right", name == "crashes"))
        return {name: Tally(sum(seen[name]), len(seen[name])) for name in names}

    @property
    def confusion(self) -> dict[str, Counter[str]]:
        """Label, then verdict."""
        table: dict[str, Counter[str]] = defaultdict(Counter)
        for case in self.cases:
            table[case.mark.expected][case.mark.got] += 1
        return dict(sorted(table.items()))

    @property
    def misses(self) -> list[Marked]:
        return [case for case in self.cases if case.faults]

    def milliseconds(self, share: float) -> int:
        """The time within which this share of the cases was judged."""
        times = sorted(case.verdict.seconds for case in self.cases)
        return round(1000 * times[int(share * len(times))])

    def as_json(self, *, misses: bool) -> dict[str, Any]:
        figures = {
            "name": self.name,
            "counts": {name: tally._asdict() for name, tally in self.tallies.items()},
            "confusion": self.confusion,
            "latency_ms": {"median": self.milliseconds(0.5), "p95": self.milliseconds(0.95)},
        }
        return figures | ({"misses": [_miss_as_json(miss) for miss in self.misses]} if misses else {})


def _miss_as_json(miss: Marked) -> dict[str, Any]:
    return {
        "id": miss.case.id,
        "text": miss.case.text,
        "expected": miss.mark.expected,
        "got": miss.mark.got,
        "faults": miss.faults,
        "verdict": miss.verdict.line,
        "why": miss.verdict.error or miss.verdict.why,
    }


def score(suite: Suite, mind: Mind, jobs: int = 1, on_case: Callable[[], None] = lambda: None) -> Score:
    cases = []
    verdicts = judge_cases(suite.cases, mind, jobs)
    for case, labels, verdict in zip(suite.cases, suite.labels, verdicts, strict=True):
        cases.append(marked(case, labels, verdict))
        on_case()
    return Score(suite.name, cases)
