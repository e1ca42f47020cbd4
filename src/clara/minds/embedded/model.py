"""Runs the shipped encoder: one text at a time, a long one in overlapping windows."""

import json
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from clara.minds.embedded.heads import COLUMNS, HEADS, Job
from clara.minds.embedded.tokens import SEPARATOR, UNKNOWN, Tokenizer, Tokens, lay_out
from clara.minds.mind import MindUnavailable, MindUnreadable

WEIGHTS = Path(__file__).parent / "weights"
ENCODER, WORDS, VOCABULARY, CALIBRATION = "encoder.onnx", "words.npz", "vocabulary.json", "calibration.json"

WINDOW, MARGIN = 160, 24
"""Tokens of text read at once, and how many at each inner edge are there only as surroundings."""
CONTEXT = 96
MOST_WINDOWS = 120

Floats = NDArray[np.float32]


def softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(raised / raised.sum(-1, keepdims=True), np.float32)


class Chances(dict[str, float]):
    """How likely each label of one head is."""

    @property
    def best(self) -> str:
        return max(self, key=self.__getitem__)

    def of(self, *labels: str) -> float:
        return sum(self[label] for label in labels)

    def __str__(self) -> str:
        return f"{self.best} {self[self.best]:.2f}"


@dataclass(frozen=True)
class Scores:
    """What every head says about one text."""

    text: str
    tokens: Tokens
    logits: Floats
    """One row a token, each from the window that saw it best."""
    windows: Floats
    """One row a window: the mean of its tokens."""

    @property
    def legible(self) -> bool:
        """It has words, in a script that the model was trained on."""
        return bool(self.text.strip()) and self.tokens.ids.count(UNKNOWN) < len(self.tokens) / 3

    def by_token(self, head: str) -> Floats:
        return softmax(self.logits[:, COLUMNS[head]])

    def over(self, head: str, positions: Sequence[int]) -> Chances:
        return _chances(head, self.logits[list(positions)].mean(0))

    def by_window(self, head: str) -> list[Chances]:
        return [_chances(head, row) for row in self.windows]

    def whole(self, head: str) -> Chances:
        return _chances(head, self.windows.mean(0))

    def most(self, head: str, *labels: str) -> float:
        """The chance of these labels (by default, `yes`) in the window where it is highest."""
        return max(chances.of(*labels or ["yes"]) for chances in self.by_window(head))

    def least(self, head: str, *labels: str) -> float:
        return min(chances.of(*labels or ["yes"]) for chances in self.by_window(head))


def _chances(head: str, row: Floats) -> Chances:
    return Chances(zip(HEADS[head], softmax(row[COLUMNS[head]]).tolist(), strict=True))


def _windows(length: int, size: int) -> Iterator[slice]:
    for start in range(0, max(length - 2 * MARGIN, 1), size - 2 * MARGIN):
        yield slice(start, min(start + size, length))


class Model:
    def __init__(self, folder: Path) -> None:
        for name in (ENCODER, WORDS, VOCABULARY, CALIBRATION):
            if not (folder / name).is_file():
                raise MindUnavailable(f"The embedded model's {name} is missing from {folder}.")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Widens the 8-bit weights once, now, instead of at every run.
        options.add_session_config_entry("session.disable_quant_qdq", "1")
        self._session = onnxruntime.InferenceSession(str(folder / ENCODER), options, ["CPUExecutionProvider"])
        self.tokenizer = Tokenizer(json.loads((folder / VOCABULARY).read_text(encoding="utf-8")))
        with np.load(folder / WORDS) as arrays:
            self._words = arrays["words"]
            self._tables = {name: arrays[name].astype(np.float32) for name in arrays if name != "words"}
        calibration = json.loads((folder / CALIBRATION).read_text())
        self.embedder: str = calibration["embedder"]
        self.thresholds: dict[str, float] = calibration["thresholds"]
        self._temperatures = np.array(
            [calibration["temperatures"].get(head, 1) for head in HEADS for _ in HEADS[head]], np.float32
        )

    def _vectors(self, ids: Sequence[int]) -> Floats:
        return np.asarray(self._words[ids] * self._tables["scales"][ids], np.float32)

    def run(self, ids: list[int], marks: list[int]) -> Floats:
        inputs = {"words": self._vectors(ids)[None], "marks": np.array([marks], np.int64)}
        return np.asarray(self._session.run(None, inputs)[0][0] / self._temperatures, np.float32)

    def score(self, job: Job, text: str, background: str = "") -> Scores:
        """Reads all of `text`. Of a long `background`, it sees the start and the end."""
        context = self.tokenizer(background)
        if len(context) > CONTEXT:
            context = context[: CONTEXT // 2] + context[-CONTEXT // 2 :]
        return self._score(job, text, [context])

    def score_pair(self, job: Job, text: str, against: str) -> Scores:
        """Reads all of both: each window of `text` beside each window of `against`."""
        context = self.tokenizer(against)
        return self._score(job, text, [context[part] for part in _windows(len(context), CONTEXT)])

    def _score(self, job: Job, text: str, contexts: list[Tokens]) -> Scores:
        tokens = self.tokenizer(text) or Tokens([SEPARATOR], [0], [(0, 0)])
        parts = list(_windows(len(tokens), WINDOW))
        if len(parts) * len(contexts) > MOST_WINDOWS:
            raise MindUnreadable(f"A text of {len(text):,} characters is too long for the embedded model.")
        logits = np.empty((len(tokens), len(self._temperatures)), np.float32)
        means = []
        for context in contexts:
            for part in parts:
                seen = self.run(*lay_out(job, context, tokens[part]))[len(context) + 2 : -1]
                skip = MARGIN if part.start else 0
                logits[part.start + skip : part.stop] = seen[skip:]
                means.append(seen.mean(0))
        return Scores(text, tokens, logits, np.array(means))

    def embed(self, texts: Sequence[str]) -> Floats:
        tables = self._tables
        rows = np.empty((len(texts), self._words.shape[1]), np.float32)
        for row, text in enumerate(texts):
            ids = self.tokenizer(text).ids or [SEPARATOR]
            plain = self._vectors(ids) - tables["centre"]
            plain /= np.linalg.norm(plain, axis=1, keepdims=True)
            emphasis = tables["emphasis"][ids]
            rows[row] = (
                emphasis @ plain + emphasis @ np.maximum(plain @ tables["inward"], 0) @ tables["outward"]
            )
        return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), np.float32)


_loading = threading.Lock()
_load = cache(Model)


def load(folder: Path = WEIGHTS) -> Model:
    """The one copy of the model in this process."""
    with _loading:
        return _load(folder)
