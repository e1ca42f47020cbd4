"""Reading Markdown or plain text into headings, bullets and lines of prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from clara.imports.columns import heading_key
from clara.imports.files import visible

ASKS = re.compile(r"(?:Q\d*|Question ?\d*) ?[:.)] ?|Q - ", re.IGNORECASE)
ANSWERS = re.compile(r"(?:A\d*|Answer ?\d*) ?[:)] ?|A(?:\.| -) ", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n(?:[ -].*\n)*)+---\n")
_BULLET = re.compile(r"^([ \t]*)[•·▪◦‣●–—][ \t]*", re.MULTILINE)
_WRAPPED_AT = 55
UNMARKED = 7
"""The level of a line that only looks like a heading."""
_parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")


@dataclass(frozen=True)
class Block:
    line: int
    kind: Literal["heading", "bullet", "prose", "unread"]
    text: str
    level: int = 0


def outline(text: str) -> list[Block]:
    text = re.sub(r"\r\n?", "\n", visible(text)).replace("\xa0", " ")
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    tree = SyntaxTreeNode(_parser.parse(_BULLET.sub(r"\1- ", text)))
    blocks = [block for node in tree.children for block in _blocks(node) if block.text]
    for n, block in enumerate(blocks):
        # "NO SMOKING" with nothing under it is a rule. At the very top it is the title.
        following = blocks[n + 1].kind if n + 1 < len(blocks) else None
        if block.level == UNMARKED and (following is None or (n and following == "heading")):
            blocks[n] = Block(block.line, "prose", block.text)
    return blocks


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"')”’").endswith((".", "!", "?", ":"))


def joined(lead: str, items: list[str]) -> str:
    """A line and the list under it, as one statement."""
    if all(map(ends_sentence, items)):
        return " ".join([lead if ends_sentence(lead) or not lead else f"{lead}:", *items]).strip()
    listed = ("; " if any("," in item for item in items) else ", ").join(item.rstrip(".;,") for item in items)
    return f"{lead if ends_sentence(lead) or not lead else lead + ':'} {listed}.".strip()


def _blocks(node: SyntaxTreeNode) -> Iterator[Block]:
    line = node.map[0] + 1 if node.map else 0
    if node.type == "heading":
        yield Block(line, "heading", " ".join(_plain(node).split()), int(node.tag[1]))
    elif node.type == "paragraph":
        yield from _paragraph(node, line)
    elif node.type == "list_item":
        yield from _item(node, line)
    elif node.type == "table":
        yield from _table(node)
    elif node.type in ("fence", "html_block"):
        shown = re.sub(r"<!--.*?-->|<[^>]*>", "", node.content, flags=re.DOTALL)
        yield Block(line, "unread", shown.strip())
    else:
        for child in node.children:
            yield from _blocks(child)


def _plain(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if node.type in ("s", "image"):
        return ""
    if node.type == "html_inline":
        is_address = "@" in node.content or not re.match(r"<(?:!--|/?[a-z]+\d?\b)", node.content)
        return node.content if is_address else " "
    text = "".join(map(_plain, node.children)) if node.children or node.nester_tokens else node.content
    address = str(node.attrs.get("href", "")) if node.type == "link" else ""
    return f"{text} ({address})" if address.startswith("http") and address != text else text


def _paragraph(node: SyntaxTreeNode, first: int) -> Iterator[Block]:
    """Lines that were only wrapped are joined. Lines that each say something stay apart."""
    lines = [" ".join(line.split()) for line in _plain(node).split("\n")]
    is_bold = bool(re.fullmatch(r"(\*\*|__)[^*_]+\1:?", node.children[0].content.split("\n")[0].strip()))
    runs_on = [_runs_on(before, after) for before, after in pairwise(lines)]
    merged = [(first, lines[0])]
    for number, (line, wrapped) in enumerate(zip(lines[1:], runs_on, strict=True), first + 1):
        start, before = merged[-1]
        in_wrapped_prose = (
            any(runs_on) and len(lines[number - first - 1]) >= _WRAPPED_AT and "?" not in before + line
        )
        if (wrapped or in_wrapped_prose) and not (ASKS.match(line) or ANSWERS.match(line)):
            merged[-1] = (start, f"{before} {line}")
        else:
            merged.append((number, line))
    for number, line in merged:
        is_heading = number == first and _looks_like_a_heading(line, bold=is_bold)
        yield Block(number, "heading", line, UNMARKED) if is_heading else Block(number, "prose", line)


def _runs_on(before: str, after: str) -> bool:
    return not ends_sentence(before) and (len(before) >= _WRAPPED_AT or after[:1].islower())


def _looks_like_a_heading(line: str, *, bold: bool) -> bool:
    words = re.findall(r"[^\W\d_]{4,}", line) or line.split()
    capitals = line.isupper() or all(word[0].isupper() for word in words)
    plain = len(line.split()) <= 6 and not re.search(r"[\d.!?]|:.", line) and not ASKS.match(line)
    return plain and (bold or (capitals and (len(line.split()) == 1 or len(words) > 1 or line.isupper())))


def _item(node: SyntaxTreeNode, line: int) -> Iterator[Block]:
    inner = [block for child in node.children for block in _blocks(child)]
    own = " ".join(block.text for block in inner if block.kind != "bullet")
    nested = [block.text for block in inner if block.kind == "bullet"]
    yield Block(line, "bullet", joined(own, nested) if nested else own)


def _table(node: SyntaxTreeNode) -> Iterator[Block]:
    rows = [row for part in node.children for row in part.children]
    header = [_plain(cell).strip() for cell in rows[0].children]
    for row in rows[1:]:
        line = row.map[0] + 1 if row.map else 0
        first, *rest = [_plain(cell).strip() for cell in row.children]
        if heading_key(header[0]) in ("question", "q"):
            yield Block(line, "prose", f"Q: {first}")
            yield Block(line, "prose", f"A: {' '.join(rest)}")
        else:
            cells = [(name.lower(), cell) for name, cell in zip(header[1:], rest, strict=True) if cell]
            named = "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells)
            yield Block(line, "prose", ", ".join(filter(None, (first, named))))
