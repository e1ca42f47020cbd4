"""Render an HTML mail as plain text, with its quoting marked the way plain mail marks it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from lxml import etree  # type: ignore[import-untyped]

from clara.channels.mail import limits

_CELL = "\0"
_UNSEEN = {"head", "script", "style", "title", "template", "s", "strike", "del"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "table", "ul", "ol", "pre"}
_LINES = {"div", "tr", "li", "dt", "dd", "hr", "section", "article", "header", "footer", "center", "address"}
# Outlook, Yahoo and Zoho start the earlier mail with one of these, in whatever language.
_HISTORY = re.compile(
    r"divRplyFwdMsg|OLK_SRC_BODY_SECTION|mail-editor-reference-message-container|yahoo_quoted|zmail_extra"
)


class _Within(NamedTuple):
    quotes: int = 0
    unseen: bool = False
    preformatted: bool = False


def html_to_text(html: str) -> str:
    if not html.strip():
        return ""
    parser = etree.HTMLParser(target=_Renderer(), encoding="utf-8", huge_tree=True, no_network=True)
    # Mail programs append to a finished page, and the parser would stop at its end.
    page = re.sub(r"(?i)</(?:html|body)\s*>", "", html)
    return str(etree.fromstring(page.encode(), parser))


class _Renderer:
    def __init__(self) -> None:
        self._open = [_Within()]
        self._lines: list[str] = []
        self._line: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        limits.within(len(self._open), limits.MAX_HTML_NESTING, "levels of HTML nesting")
        outer = self._open[-1]
        style = attributes.get("style", "").replace(" ", "").lower()
        if not outer.unseen:
            self._break(tag)
            if tag == "br":
                self._end_line(even_empty=True)
            elif tag == "hr":
                self._whole_line("_" * 32)
            elif _HISTORY.search(f"{attributes.get('id', '')} {attributes.get('class', '')}"):
                self._whole_line("-----Original Message-----")
            elif tag in ("td", "th", "li"):
                self._line.append("- " if tag == "li" else _CELL)
        # Gmail's indent button also makes a blockquote, without the bar.
        indent = "border:none" in style and "border-left" not in style and attributes.get("type") != "cite"
        self._open.append(
            _Within(
                quotes=outer.quotes + (tag == "blockquote" and not indent),
                unseen=outer.unseen or tag in _UNSEEN or "display:none" in style,
                preformatted=outer.preformatted or tag == "pre" or "white-space:pre" in style,
            )
        )

    def end(self, tag: str) -> None:
        if not self._open[-1].unseen:
            self._break(tag)
        if len(self._open) > 1:
            self._open.pop()

    def data(self, text: str) -> None:
        if self._open[-1].unseen:
            return
        first, *rest = text.split("\n") if self._open[-1].preformatted else [text]
        self._line.append(first)
        for line in rest:
            self._end_line(even_empty=True)
            self._line.append(line)

    def close(self) -> str:
        self._end_line()
        return "\n".join(self._lines)

    def _break(self, tag: str) -> None:
        if tag in _LINES or tag in _PARAGRAPHS:
            self._end_line()
        if tag in _PARAGRAPHS and self._lines and self._lines[-1].strip("> "):
            self._end_line(even_empty=True)

    def _whole_line(self, text: str) -> None:
        self._end_line()
        self._line.append(text)
        self._end_line()

    def _end_line(self, even_empty: bool = False) -> None:
        cells = (" ".join(cell.split()) for cell in "".join(self._line).split(_CELL))
        text = "\t".join(cell for cell in cells if cell)
        self._line = []
        if text or even_empty:
            limits.within(len(self._lines), limits.MAX_BODY_LINES, "lines of text")
            self._lines.append("> " * min(self._open[-1].quotes, 3) + text)
