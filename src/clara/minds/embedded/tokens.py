"""Text as the encoder takes it: lower-case tokens, with their capitals and their side marked apart."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from clara.minds.embedded.heads import JOBS, Job

PAD, START, SEPARATOR, UNKNOWN = range(4)
_SHAPES = 3  # lower, Capitalised, UPPER
MARKS = 2 * _SHAPES + len(JOBS)

_WORD = re.compile(r"\S{1,60}|\n\s*")
_STRAIGHT = str.maketrans("’‘`´“”", "''''\"\"")
_LONGEST_PIECE = 17
_UNKNOWN_SCORE = -30.0


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    shapes: list[int]
    offsets: list[tuple[int, int]]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, part: slice) -> "Tokens":
        return Tokens(self.ids[part], self.shapes[part], self.offsets[part])

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(self.ids + other.ids, self.shapes + other.shapes, self.offsets + other.offsets)

    def within(self, start: int, end: int) -> list[int]:
        """The positions of the tokens that overlap these characters."""
        return [at for at, (left, right) in enumerate(self.offsets) if left < end and right > start]


class Tokenizer:
    """Cuts each word into its likeliest pieces. The `tokenizers` library does not say where a piece stood."""

    def __init__(self, vocabulary: Sequence[tuple[str, float]]) -> None:
        self._pieces = {piece: (number, score) for number, (piece, score) in enumerate(vocabulary)}
        self._cut = lru_cache(50_000)(self._cut_word)

    def __call__(self, text: str) -> Tokens:
        tokens = Tokens([], [], [])
        for word in _WORD.finditer(text.rstrip()):
            for number, start, end in self._cut("¶" if word.group().isspace() else word.group()):
                piece = word.group()[start:end]
                tokens.ids.append(number)
                tokens.shapes.append(2 if len(piece) > 1 and piece.isupper() else int(piece[:1].isupper()))
                tokens.offsets.append((word.start() + start, word.start() + end))
        return tokens

    def _cut_word(self, word: str) -> list[tuple[int, int, int]]:
        letters = [(0, "▁"), *((at, plain) for at, letter in enumerate(word) for plain in fold(letter))]
        spelling = "".join(letter for _, letter in letters)
        best = [(0.0, 0, UNKNOWN)]  # For each length of spelling: its score, its last piece's start and id.
        for end in range(1, len(spelling) + 1):
            options = [(best[end - 1][0] + _UNKNOWN_SCORE, end - 1, UNKNOWN)]
            for start in range(max(0, end - _LONGEST_PIECE), end):
                if found := self._pieces.get(spelling[start:end]):
                    options.append((best[start][0] + found[1], start, found[0]))
            best.append(max(options))
        pieces, end = [], len(spelling)
        while end:
            _, start, number = best[end]
            pieces.append((number, letters[start][0], letters[end - 1][0] + 1))
            end = start
        return pieces[::-1]


def fold(letter: str) -> str:
    """In lower case, with no accent, curl or invisible mark."""
    parts = unicodedata.normalize("NFKD", letter.translate(_STRAIGHT)).lower()
    return "".join(part for part in parts if unicodedata.category(part) not in ("Mn", "Cf", "Zs"))


def lay_out(job: Job, context: Tokens, text: Tokens) -> tuple[list[int], list[int]]:
    """The ids and marks of one input. The text's tokens are the last but one."""
    ids = [START, *context.ids, SEPARATOR, *text.ids, SEPARATOR]
    marks = [2 * _SHAPES + JOBS.index(job), *context.shapes, 0, *(_SHAPES + s for s in text.shapes), _SHAPES]
    return ids, marks
