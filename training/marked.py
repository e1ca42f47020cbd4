"""A text with labelled spans, as the corpus marks them with braces and angle brackets."""

import re
from collections.abc import Callable
from dataclasses import dataclass

_MARK = re.compile(r"(<<[^<>{}]+>>|<[^<>{}]+>|[{}<>])")


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    mark: str
    """`{`, `<` or `<<`."""
    label: str = ""


@dataclass(frozen=True)
class Marked:
    text: str
    spans: tuple[Span, ...] = ()

    def marked(self, mark: str) -> list[Span]:
        return [span for span in self.spans if span.mark == mark]

    @property
    def braced(self) -> str:
        return " ".join(self.text[span.start : span.end] for span in self.marked("{"))

    def __add__(self, other: "Marked | str") -> "Marked":
        if isinstance(other, str):
            return Marked(self.text + other, self.spans)
        by = len(self.text)
        moved = tuple(Span(s.start + by, s.end + by, s.mark, s.label) for s in other.spans)
        return Marked(self.text + other.text, self.spans + moved)

    def replace(self, start: int, end: int, new: str) -> "Marked":
        def move(at: int) -> int:
            if at <= start:
                return at
            return at + len(new) - (end - start) if at >= end else min(at, start + len(new))

        spans = (Span(move(s.start), move(s.end), s.mark, s.label) for s in self.spans)
        return Marked(self.text[:start] + new + self.text[end:], tuple(s for s in spans if s.start < s.end))

    def sub(self, pattern: str, new: Callable[[str], str]) -> "Marked":
        result = self
        for match in reversed(list(re.finditer(pattern, self.text))):
            result = result.replace(match.start(), match.end(), new(match.group()))
        return result


def parse_marks(source: str, *, labelled: bool = False) -> Marked:
    """With `labelled`, each brace opens with `LABEL: `."""
    text, label, spans = "", "", []
    opened: int | None = None
    for part in _MARK.split(source):
        if part == "{" and opened is None:
            opened, label = len(text), ""
        elif part == "}" and opened is not None and text[opened:].strip():
            spans.append(Span(opened, len(text), "{", label))
            opened = None
        elif part in ("{", "}", "<", ">"):
            raise ValueError(f"a stray {part}")
        elif part.startswith("<"):
            word = part.strip("<>")
            spans.append(Span(len(text), len(text) + len(word), "<<" if part[1] == "<" else "<"))
            text += word
        elif labelled and opened is not None and not label:
            label, colon, words = part.partition(":")
            if not colon:
                raise ValueError("a request with no KIND:")
            text += words.lstrip()
        else:
            text += part
    if opened is not None:
        raise ValueError("a { that is never closed")
    return Marked(text, tuple(spans))
