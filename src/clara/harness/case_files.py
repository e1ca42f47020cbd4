"""Reading cases from JSON Lines, a user's own or those that ship with Clara."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from pydantic import ValidationError

from clara.errors import ClaraError
from clara.facts import Value
from clara.harness.judging import CASES, Case, Kind
from clara.harness.labels import LABELS, Labels
from clara.imports.files import read_text

SHIPPED = Path(__file__).parent / "cases"
LARGEST_FILE = 50_000_000
Split = Literal["incidents", "test", "development"]
SPLITS: tuple[Split, ...] = get_args(Split)
_Shape = TypeVar("_Shape", bound=Value)


@dataclass(frozen=True)
class Suite:
    """One file of labelled cases."""

    name: str
    kind: Kind
    cases: Sequence[Case]
    labels: Sequence[Labels]


def read_cases(kind: Kind, path: Path) -> list[Case]:
    return [_parsed(CASES[kind], record, f"{place}: not a {kind} case") for place, record in _records(path)]


def read_suite(kind: Kind, path: Path, name: str = "") -> Suite:
    cases, labels = [], []
    for place, record in _records(path):
        cases.append(_parsed(CASES[kind], record, f"{place}: not a {kind} case"))
        labels.append(_parsed(LABELS[kind], record, f"{place}: not a labelled {kind} case"))
    return Suite(name or path.name, kind, cases, labels)


def shipped(splits: Sequence[Split] = SPLITS, only: Kind | None = None) -> list[Suite]:
    files = [(split, kind, SHIPPED / split / f"{kind}.jsonl") for split in splits for kind in CASES]
    return [
        read_suite(kind, path, f"{split}/{kind}")
        for split, kind, path in files
        if only in (None, kind) and path.exists()
    ]


def _records(path: Path) -> list[tuple[str, dict[str, Any]]]:
    records = []
    # Not `splitlines`, which also breaks at characters that JSON allows inside a string.
    for number, line in enumerate(read_text(path, LARGEST_FILE).split("\n"), 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            record = json.loads(line)
        except json.JSONDecodeError as error:
            cause = f"{error.msg}, column {error.colno}"
            raise ClaraError(f"{place}: not JSON ({cause}). Write one whole case on each line.") from None
        except (RecursionError, ValueError):
            raise ClaraError(f"{place}: it is nested too deeply, or holds too long a number.") from None
        if not isinstance(record, dict):
            raise ClaraError(
                f"{place}: not a JSON object. Write one case on each line, with no list around them."
            )
        records.append((place, {key: value for key, value in record.items() if value is not None}))
    if not records:
        raise ClaraError(f"{path} holds no cases.")
    return records


def _parsed(shape: type[_Shape], record: dict[str, Any], problem: str) -> _Shape:
    try:
        return shape.model_validate(record)
    except ValidationError as error:
        causes = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise ClaraError(f"{problem}. {causes}.") from None
