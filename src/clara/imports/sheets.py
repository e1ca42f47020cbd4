"""Reading a property's FAQ or policy sheet into facts that each stand alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from clara.errors import ClaraError
from clara.imports.entries import LONGEST_FACT
from clara.imports.outline import ANSWERS, ASKS, UNMARKED, Block, ends_sentence, joined, outline
from clara.imports.spreadsheets import Table
from clara.knowledge.lessons import from_a_sheet
from clara.words.contacts import words_of

MOST_BYTES = 2_000_000
MOST_FACTS = 10_000
_QUESTION_THEN_ANSWER = re.compile(
    r"(?P<question>(?:[^.!?]|\.(?! [A-Z]))+\?)[\"”)]? ?(?:[-–—:] )?(?P<answer>.*)"
)


@dataclass(frozen=True)
class SheetFact:
    place: str
    """Such as "line 4"."""
    question: str
    text: str
    property: str = ""


@dataclass
class Sheet:
    source: str
    facts: list[SheetFact] = field(default_factory=list)
    rejections: list[str] = field(default_factory=list)

    def add(self, place: str, topic: str, question: str, answer: str, property_name: str = "") -> None:
        if not words_of(answer):
            self.rejections.append(f"{place}: {question or topic!r} has no answer")
            return
        answer = answer if ends_sentence(answer) or "://" in answer.split()[-1] else f"{answer}."
        question = question and _under(topic, question, f"{question} {answer}")
        text = from_a_sheet(question, answer) if question else _under(topic, answer, answer)
        if len(text) > LONGEST_FACT:
            self.rejections.append(
                f"{place}: it is over {LONGEST_FACT:,} characters; split it into paragraphs"
            )
        elif len(self.facts) == MOST_FACTS:
            raise ClaraError(f"{self.source} has over {MOST_FACTS:,} facts. Split it into smaller files.")
        else:
            self.facts.append(SheetFact(place, question, text, property_name))


def sheet_from_table(table: Table) -> Sheet:
    sheet = Sheet(table.source)
    for row in table.rows:
        place, answer = f"row {row.number}", row["answer"] or row["policy"]
        if row.overflows:
            sheet.rejections.append(f"{place}: it has more cells than the header; a comma needs quotes")
        elif row["for_customer"] or row["ends_on"] or row["status"].lower() in ("superseded", "retracted"):
            sheet.rejections.append(
                f"{place}: a sheet holds only standing policies that are true for everyone"
            )
        elif row["answer"] and "question" in row.cells and not (row["question"] or row["topic"]):
            sheet.rejections.append(f"{place}: the answer has no question")
        else:
            topic = row["topic"] or (row["policy"] if row["answer"] else "")
            sheet.add(place, topic, row["question"], answer, row["property"])
    return sheet


def sheet_from_text(source: str, text: str) -> Sheet:
    sheet, blocks = Sheet(source), outline(text)
    headings = [block for block in blocks if block.kind == "heading"]
    if headings and headings[0] is blocks[0] and _is_title(headings):
        blocks = blocks[1:]
    for topic, question, under in _sections(blocks):
        for block in under:
            if block.kind == "unread":
                sheet.rejections.append(
                    f"line {block.line}: code and HTML are not read; write it as plain text"
                )
        statements = list(_statements([b for b in under if b.kind != "unread"], answering=bool(question)))
        if question:
            whole = " ".join(text if ends_sentence(text) else f"{text}." for _, text in statements if text)
            if len(whole) + len(question.text) < LONGEST_FACT:
                statements = [(question.line, whole)]
        for line, statement in statements:
            sheet.add(f"line {line}", topic, question.text if question else "", statement)
    return sheet


def _is_title(headings: list[Block]) -> bool:
    """ "Juniper Court FAQ" is no part of any fact, but a lone "Pets" is."""
    first, rest = headings[0], headings[1:]
    words = words_of(first.text)
    if first.text.endswith("?"):
        return False
    if {"faq", "faqs", "questions"} & set(words):
        return True
    return len(words) > 2 and all(other.level > first.level or other.level == UNMARKED for other in rest)


def _sections(blocks: list[Block]) -> Iterator[tuple[str, Block | None, list[Block]]]:
    """Each run of blocks, with the headings above it and the question that it answers, if any."""
    path: list[Block] = []
    question: Block | None = None
    under: list[Block] = []
    complete = False
    for block in blocks:
        asked, answer = _question_in(block)
        if asked or block.kind == "heading" or complete:
            yield _topic(path), question, under
            if asked and under and not question:
                # Nothing in plain text marks where a section ends, but a turn to questions suggests it.
                path = [above for above in path if above.level != UNMARKED]
            question, under = Block(block.line, "prose", asked) if asked else None, []
        if block.kind == "heading":
            path = [above for above in path if above.level < block.level] + ([] if asked else [block])
        if answer:
            under.append(Block(block.line, "prose" if asked else block.kind, answer))
        # A question with its answer on the same line needs no more.
        complete = bool(asked and answer) and not answer.endswith(":")
    yield _topic(path), question, under


def _question_in(block: Block) -> tuple[str, str]:
    """The question that a block asks, and whatever else it says."""
    if block.kind == "unread" or ANSWERS.match(block.text):
        return "", _unlabelled(block.text)
    label = ASKS.match(block.text)
    text = re.sub(r"^\d+[.)] ", "", block.text[label.end() if label else 0 :])
    if label and len(pair := re.split(r" (?:A|Answer): ?", text, maxsplit=1)) == 2:
        return pair[0], pair[1]
    if (found := _QUESTION_THEN_ANSWER.fullmatch(text[: LONGEST_FACT * 2])) and "://" not in found[
        "question"
    ]:
        return found["question"], _unlabelled(text[found.start("answer") :])
    if label or text.endswith("?"):
        return text, ""
    return "", "" if block.kind == "heading" else block.text


def _unlabelled(text: str) -> str:
    return text[label.end() :] if (label := ANSWERS.match(text)) else text


def _statements(blocks: list[Block], *, answering: bool) -> Iterator[tuple[int, str]]:
    """A line that ends in a colon leads into the list or the line after it."""
    lead: Block | None = None
    for is_list, run in groupby(blocks, key=lambda block: block.kind == "bullet"):
        items = list(run)
        if is_list:
            whole = joined(lead.text if lead else "", [item.text for item in items])
            if (lead or answering) and len(whole) < LONGEST_FACT // 2:
                yield (lead or items[0]).line, whole
            else:
                yield from ((item.line, f"{lead.text} {item.text}" if lead else item.text) for item in items)
            lead = None
            continue
        for item in items:
            block = Block(lead.line, "prose", f"{lead.text} {item.text}") if lead else item
            lead = block if block.text.endswith(":") else None
            if not lead:
                yield block.line, block.text
    if lead:
        yield lead.line, lead.text.removesuffix(":")


def _topic(path: list[Block]) -> str:
    names = [re.sub(r"^\d+[.)] ", "", heading.text).rstrip(":") for heading in path]
    return ", ".join(name.capitalize() if name.isupper() and len(name) > 3 else name for name in names)


def _under(topic: str, text: str, said: str) -> str:
    """Keep the heading, unless what is said already names it."""
    stems = {word.removesuffix("s") for word in words_of(said)}
    named = all(word.removesuffix("s") in stems for word in words_of(topic))
    return text if named else f"{topic}: {text}"
