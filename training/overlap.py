"""Keeps evaluation and scenario text out of training. Run it to delete such text from the corpus."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import yaml

from training import ROOT
from training.corpus import CORPUS, SIGNS, Case, read_leniently

EVALUATION = [
    ROOT / "evals",
    ROOT / "examples",
    ROOT / "src/clara/harness/cases",
    ROOT.parent / "shared/cases",
    ROOT.parent / "shared/scenarios",
]
SHORT = 4
"""Under this many words ("yes", "on it") a text is anybody's, and only the whole input pair is an overlap."""


def normalise(text: str) -> str:
    return " ".join(re.findall(r"\w+", re.sub("['’]", "", text.casefold()))) or text.strip()


class Reserved:
    """Every text of the evaluation cases and scenarios, with the records that it stands in."""

    def __init__(self, folders: Iterable[Path] = EVALUATION) -> None:
        self._records: dict[str, set[int]] = defaultdict(set)
        records = (record for folder in folders for path in folder.rglob("*") for record in _records(path))
        for number, record in enumerate(records):
            for text in _strings(record):
                self._records[normalise(text)].add(number)

    def __len__(self) -> int:
        return len(self._records)

    def holds(self, case: Case) -> bool:
        parts = [case.text.text, case.context, case.setting if case.job == "recall" else ""]
        texts = [normalise(part) for part in parts if part]
        if any(len(text.split()) >= SHORT and text in self._records for text in texts):
            return True
        return len(texts) > 1 and bool(
            self._records.get(texts[0], set()) & self._records.get(texts[1], set())
        )


def _records(path: Path) -> list[object]:
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]
    if path.suffix in (".yaml", ".yml", ".json"):
        return [yaml.safe_load(path.read_text(encoding="utf-8"))]
    return []


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def remove_overlap(reserved: Reserved, folder: Path = CORPUS) -> int:
    """Deletes each overlapping case, and keeps the other cases on its line."""
    by_line = defaultdict(list)
    for case in read_leniently(folder)[0]:
        by_line[case.file, case.line].append(case)
    removed = 0
    for (file, number), cases in reversed(by_line.items()):
        held = [reserved.holds(case) for case in cases]
        if not any(held):
            continue
        lines = (folder / file).read_text(encoding="utf-8").split("\n")
        if cases[0].job in SIGNS and not all(held):
            fields = lines[number - 1].split(" | ")
            kept = [field for field, gone in zip(fields[-len(cases) :], held, strict=True) if not gone]
            lines[number - 1] = " | ".join(fields[: -len(cases)] + kept)
        else:
            del lines[number - 1]
        (folder / file).write_text("\n".join(lines), encoding="utf-8")
        removed += sum(held)
    return removed


if __name__ == "__main__":
    print(f"Removed {remove_overlap(Reserved())} cases.")
