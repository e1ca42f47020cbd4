"""Separate the new words of a mail from the history that it quotes."""

import re
from dataclasses import dataclass

from clara.channels.mail import limits
from clara.channels.mail.introductions import attribution, header_block, is_separator, unrun

_RULE = re.compile(r"\s*[-_=*—]{2,}\s*")
_GROUPWISE = re.compile(r">>> .{0,200}\d:\d\d.{0,100} >>>\s*")
_TAGLINE = re.compile(
    r"(?:Sent (?:from|via|with) (?:my |the )?(?:iPhone|iPad|Android|BlackBerry|Samsung|Galaxy|Outlook|Yahoo"
    r"|Mail for|Proton|Verizon|T-Mobile|AT&T)[\w ,&®-]{0,45}?(?:(?<=phone)|(?<=iPhone)|(?<=iPad)|(?<=Android)"
    r"|(?<=Windows)|(?<=Device)|(?<=Outlook)|(?<=Galaxy)|(?<=BlackBerry))"
    r"|(?:Get|Obtener) Outlook (?:for|para) \w+|Enviado desde mi (?:iPhone|iPad))\.? ?(?:<\S+>)?"
)


@dataclass(frozen=True)
class Words:
    new: str
    quoted: str
    """The message being answered, without older ones. People type answers into it."""


def separate(body: str) -> Words:
    limits.within(body.count("\n"), limits.MAX_BODY_LINES, "lines of text")
    lines = [piece for line in body.split("\n") for piece in unrun(line)]
    new, marked, history = _scan(lines)
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in new)).strip()
    limits.within(len(text), limits.MAX_NEW_CHARACTERS, "characters of new text")
    quoted = _scan(marked or history)[0]
    return Words(text, "\n".join(quoted).strip()[: limits.MAX_NEW_CHARACTERS])


def _scan(lines: list[str]) -> tuple[list[str], list[str], list[str]]:
    """New lines, quoted lines less one mark, and unmarked history, which runs to the end."""
    new: list[str] = []
    marked: list[str] = []
    marks = ">"
    in_footer = has_words = False
    at = 0
    while at < len(lines):
        line = lines[at]
        if _GROUPWISE.fullmatch(line):
            return _trimmed(new), marked, lines[at + 1 :]
        if _is_marked(lines, at, marks) or _spilled(lines, at):
            marked.append(re.sub(r"^\s*[>|] ?", "", line))
            if new and new[-1]:
                new.append("")
            in_footer = False
        elif line.strip() and (introduced := _introduction(lines, at)):
            at, has_headers = introduced
            if not (has_headers or has_words) and (length := _indented(lines, at)):
                marked += lines[at : at + length]
                at += length
                continue
            if has_headers or at == len(lines) or not lines[at].lstrip().startswith((">", "|")):
                return _trimmed(new), marked, lines[at:]
            marks = ">" + lines[at].lstrip()[0]
            continue
        elif has_words and (line == "-- " or (marked and _is_footer(line))):
            in_footer = True
        elif not in_footer and not _TAGLINE.fullmatch(line.strip()):
            new.append(line)
            has_words = has_words or bool(line.strip())
        at += 1
    return _trimmed(new), marked, []


def _introduction(lines: list[str], start: int) -> tuple[int, bool] | None:
    """Where the earlier message starts, and whether copied headers led to it."""
    at = start
    if is_separator(lines[at]):
        at = _skip_blank(lines, at + 1)
    if at < len(lines) and not lines[at].lstrip().startswith(">"):
        if length := header_block(lines, at):
            return _skip_blank(lines, at + length), True
        at += attribution(lines, at)
    return (_skip_blank(lines, at), False) if at > start else None


def _skip_blank(lines: list[str], at: int) -> int:
    while at < len(lines) and not lines[at].strip():
        at += 1
    return at


def _indented(lines: list[str], start: int) -> int:
    """How many lines are quoted by indenting them, as older Outlook for Mac does."""
    rest = range(start, len(lines))
    return (
        next(
            (at for at in rest if lines[at].strip() and not lines[at].startswith(("    ", "\t"))), len(lines)
        )
        - start
    )


def _is_marked(lines: list[str], at: int, marks: str) -> bool:
    line = lines[at].lstrip()
    if not line.startswith(tuple(marks)):
        return False
    # Alone, ">700 credit score" means "more than", and ">From" is a mailbox file's escape.
    alone = sum(near.lstrip().startswith(">") for near in lines[max(at - 1, 0) : at + 2]) == 1
    return not (alone and re.match(r">(?:[\d$=]|From )", line))


def _spilled(lines: list[str], at: int) -> bool:
    """The end of a long quoted line, wrapped onto a line of its own without the mark."""
    if not 0 < at < len(lines) - 1 or not (lines[at - 1].startswith(">") and lines[at + 1].startswith(">")):
        return False
    above, words = lines[at - 1].rstrip(), lines[at].split()
    return (
        bool(words) and 70 < len(above) + len(words[0]) < 100 and (above[-1].isalnum() or above[-1] in ",=<")
    )


def _is_footer(line: str) -> bool:
    """A rule under the quote starts a signature or a list's footer."""
    return line.strip() == "--" or line.startswith("_" * 20)


def _trimmed(lines: list[str]) -> list[str]:
    while lines and (not lines[-1].strip() or _RULE.fullmatch(lines[-1])):
        lines.pop()
    return lines
