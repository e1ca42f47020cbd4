"""Reads the corpus, whose formats are in corpus/README.md."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from clara.minds.embedded.heads import CLAIMS, HEADS
from training import ROOT
from training.marked import Marked, parse_marks

CORPUS = ROOT / "training" / "corpus"
ANSWERS = ("policy", "oneoff")
ANY = "*"
"""In place of a customer's message: any at all."""
ROLES = ("prospect", "applicant", "resident")
SIGNS = {
    "recall": {"+": "yes", "-": "no"},
    "same": {"+": "yes", "-": "no"},
    "support": {"+": "yes", "-": "no"},
    "compare": {"=": "agrees", "!": "changes", "-": "apart"},
    "belongs": {"+": "yes", "?": "any", "-": "no"},
}


class CorpusError(Exception):
    """Names the file and line of every bad line."""


@dataclass(frozen=True)
class Case:
    """One judged text. A line of a pair kind holds several."""

    job: str
    label: str
    text: Marked
    context: str = ""
    flags: tuple[str, ...] = ()
    setting: str = ""
    """The reader's path, the customer's role, or the question that a fact was taught for."""
    file: str = ""
    line: int = 0


def request_parts(label: str) -> tuple[str, str, list[str]]:
    """The kind, task and flags of a label such as `ask.knowledge+lean`."""
    name, *flags = label.split("+")
    kind, _, task = name.partition(".")
    return kind, task, flags


def read_corpus(folder: Path = CORPUS) -> list[Case]:
    cases, problems = read_leniently(folder)
    if problems:
        raise CorpusError("\n".join(problems))
    return cases


def read_leniently(folder: Path = CORPUS) -> tuple[list[Case], list[str]]:
    cases, problems = [], []
    for path in sorted(folder.glob("*.txt")):
        job = path.stem.partition("-")[0]
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
            if line.strip() and not line.startswith("#"):
                try:
                    cases += [Case(job, **case, file=path.name, line=number) for case in _parse(job, line)]
                except ValueError as error:
                    problems.append(f"{path.name}:{number}: {error}")
    return cases, problems


def _parse(job: str, line: str) -> list[dict]:
    fields = [field.strip().replace("\\n", "\n") for field in line.split(" | ")]
    fields = ["" if field == "-" else field for field in fields]
    if job in SIGNS:
        return _pairs(job, fields)
    if job not in _SINGLES:
        raise ValueError(f"the file's name starts with no known kind: {job}")
    count, parse = _SINGLES[job]
    if len(fields) != count:
        raise ValueError(f"{len(fields)} fields, where a {job} line has {count}")
    if not fields[0] or not fields[-1]:
        raise ValueError("an empty label or text")
    return [parse(*fields)]


def _known(words: Iterable[str], allowed: Collection[str]) -> None:
    for word in words:
        if word not in allowed:
            raise ValueError(f"{word!r} is not one of {', '.join(allowed)}")


def _labelled(head: str, labels: str, source: str, braced: Collection[str], flags: Collection[str]) -> dict:
    label, *given = labels.split()
    _known([label], HEADS[head])
    _known(given, flags)
    text = parse_marks(source)
    if bool(text.marked("{")) != (label in braced):
        raise ValueError(f"{label} {'needs' if label in braced else 'takes no'} braces")
    return {"label": label, "flags": tuple(given), "text": text}


def _reader(labels: str, path: str, asked: str, source: str) -> dict:
    _known([path], HEADS["path"])
    case = _labelled("reader", labels, source, ANSWERS, ("lean", "partial", "temp", "tour", "interim"))
    return case | {"context": asked, "setting": path}


def _customer(who: str, previous: str, source: str) -> dict:
    language, _, role = who.partition(" ")
    _known([language], HEADS["language"])
    _known([role], ROLES)
    text = parse_marks(source, labelled=True)
    if not text.marked("{"):
        raise ValueError("no request is marked")
    for span in text.marked("{"):
        kind, task, flags = request_parts(span.label)
        _known([kind], HEADS["kind"])
        _known([task] if task or kind in ("ask", "person") else [], HEADS["task"])
        _known(flags, ("lean", "personal", "access", "life"))
    return {"label": language, "text": text, "context": previous, "setting": role}


def _claim(labels: str, asked: str, sentence: str) -> dict:
    given = tuple(labels.replace(",", " ").split())
    _known(given, ("none", *CLAIMS))
    return {"label": given[0], "flags": given, "text": Marked(sentence), "context": asked}


def _fair(label: str, asked: str, answer: str) -> dict:
    _known([label], HEADS["fair"])
    return {"label": label, "text": Marked(answer), "context": asked}


def _pairs(job: str, fields: list[str]) -> list[dict]:
    taught_for = fields.pop(0) if job == "recall" else ""
    if len(fields) < 2 or not fields[0]:
        raise ValueError("nothing to judge")
    cases = []
    for field in fields[1:]:
        sign, _, text = field.partition(" ")
        _known([sign], SIGNS[job])
        if not text:
            raise ValueError(f"nothing follows {sign}")
        label = SIGNS[job][sign]
        cases.append({"label": label, "text": Marked(text), "context": fields[0], "setting": taught_for})
    return cases


_SINGLES = {
    "reader": (4, _reader),
    "customer": (3, _customer),
    "staff": (2, lambda labels, text: _labelled("staff", labels, text, ["teach"], ["temp"])),
    "approval": (2, lambda label, text: _labelled("approval", label, text, ["amend"], [])),
    "fair": (3, _fair),
    "claim": (3, _claim),
    "remark": (1, lambda text: {"label": "remark", "text": Marked(text)}),
}
