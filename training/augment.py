"""Varies the corpus afresh for each pass: other typing, other greetings, and new cases joined from two."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from training.corpus import ANY, ROLES, Case, request_parts
from training.marked import Marked, Span

NAMES = (  # noqa: SIM905
    "Abe Adriana Aisha Alec Amara Andre Anika Bea Bernard Bianca Boyd Camille Carl Cesar Chen Colleen Darius"
    " Deb Dmitri Edgar Elise Esther Farah Felix Gail Gustavo Hana Hector Imani Irene Jamal Jo Joaquin Kat"
    " Keisha Kurt Lamar Leah Lourdes Malik Marge Mei Nadia Neil Noor Omar Paige Pete Quentin Raj Renata Ruth"
    " Sal Shauna Stan Tamika Tobias Trish Uma Vince Wanda Xavier Yolanda Zach"
).split()
SURNAMES = "Abbott Baptiste Cho Delgado Eze Fischer Gupta Hale Ibarra Kowalski Lund Moss Ortega Pham".split()  # noqa: SIM905
TITLES = ["Property Manager", "Leasing Consultant", "Community Director", "Maintenance Supervisor", "Owner"]
PLACES = ["Alder Court", "The Foundry Lofts", "Stonegate Apartments", "Bayview Residential", "Oak & Main LLC"]
GREETINGS = ["Hi Clara,\n\n", "Clara,\n", "Hey Clara - ", "Good morning Clara,\n\n", "Hi,\n", "Hello Clara! "]
CLOSINGS = ["Thanks,\n", "Best,\n", "Regards,\n", "Thank you!\n", "-", "", "Warmly,\n\n", "Thx\n"]
FOOTERS = [
    "Sent from my iPhone",
    "Get Outlook for Android",
    "Office hours: Mon-Fri 9-6",
    "Equal Housing Opportunity",
    "Ask about our move-in specials!",
    "This message is confidential and meant only for its addressee.",
]
HELLOS = ["Hi, ", "hey ", "Hello! ", "Good afternoon,\n\n", "Hi Clara, ", "Hi there. ", "Quick question: "]
GOODBYES = [" Thanks!", " thank you", "\n\nThanks in advance", " thx", "\n\nSent from my iPhone"]
JOINS = [" ", " Also, ", " and ", "\n", " also ", " Oh and ", "\n\n", ", ", ", and "]
TAKE_A_REMARK = ("policy", "oneoff", "will", "done", "question", "note", "teach", "amend")
CHATTER = "customer-chatter.txt"
STANDALONE = ("ask", "person", "emergency", "units", "book", "quote", "record", "when", "cancel", "ai")


def _topic(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"\w{3,}", text.lower())}


def _stopped(text: Marked) -> Marked:
    return text if text.text[-1] in ".!?" else text + "."


def _kinds(case: Case) -> list[str]:
    return [request_parts(span.label)[0] for span in case.text.marked("{")]


class Augmenter:
    def __init__(self, cases: Sequence[Case], random: Random) -> None:
        self.random = random
        self.by_job: dict[str, list[Case]] = defaultdict(list)
        for case in cases:
            self.by_job[case.job].append(case)
        self.remarks = [case.text.text for case in self.by_job.pop("remark", [])]
        self.policies = [
            case
            for case in self.by_job["reader"]
            if case.label == "policy" and not case.flags and len(case.text.braced.split()) >= 4
        ]
        self.openers = [
            case
            for case in self.by_job["customer"]
            if not case.context and len(case.text.text) < 110 and set(_kinds(case)) <= set(STANDALONE)
        ]
        self.chatter = [case for case in self.by_job["customer"] if case.file == CHATTER]
        self.previous = [case.context for case in self.by_job["customer"] if case.context]
        seen: dict[str, int] = defaultdict(int)
        for case in cases:
            for word in _topic(case.text.text):
                seen[word] += 1
        self.common = {word for word, count in seen.items() if count > len(cases) / 80}
        self.answered = [case for case in self.by_job["recall"] if case.label == "yes"]
        self.facts_on: dict[str, list[str]] = defaultdict(list)
        for fact in dict.fromkeys(case.context for case in self.answered):
            for word in _topic(fact) if 5 <= len(fact.split()) <= 14 else ():
                self.facts_on[word].append(fact)

    def varied(self, case: Case) -> Case:
        return self._retyped(self._dressed(case))

    def made_up(self) -> list[Case]:
        made = [*self._from_policies(), *self._joined_requests(), *self._unrelated_pairs()]
        made += [*self._beside_the_point(), *self._long_messages()]
        made += map(self._dressed, self._from_facts())
        return [self._retyped(case) for case in made]

    def _chance(self, share: float) -> bool:
        return self.random.random() < share

    def _unrelated(self, one: str, other: str) -> bool:
        return not (_topic(one) & _topic(other)) - self.common

    def _dressed(self, case: Case) -> Case:
        pick, text = self.random.choice, case.text
        if case.job == "customer":
            return self._dressed_customer(case)
        if case.context == ANY or (case.job == "belongs" and case.label == "any" and self._chance(0.5)):
            return replace(case, context=pick(self.by_job["reader"]).context)
        if case.job == "fair" and len(text.text.split()) >= 7 and self._chance(0.3):
            return replace(case, context="")  # An imported statement answers no question.
        if case.job == "recall" and len(case.context.split()) >= 5 and self._chance(0.5):
            return replace(case, setting="")  # The property's own sheet was taught for no question.
        if case.job not in ("reader", "staff", "approval") or "\n" in text.text:
            return case
        if case.label == "policy" and text.text.endswith(text.braced) and self._chance(0.2):
            text = self._said_more(text)
        if self.remarks and case.label in TAKE_A_REMARK and self._chance(0.2 if text.marked("{") else 0.08):
            text = self._with_remark(text)
        if self._chance(0.15):
            if self._chance(0.6) and "clara" not in text.text.lower():
                text = Marked(pick(GREETINGS)) + text
            text += "\n\n" + self._signature()
        return replace(case, text=text)

    def _said_more(self, text: Marked) -> Marked:
        """Adds a neighbouring policy, so that a second sentence is judged by its words and not its place."""
        near = [fact for word in sorted(_topic(text.braced) - self.common) for fact in self.facts_on[word]]
        more = self.random.choice(near) if near else ""
        if not more or len(_topic(more) & _topic(text.braced)) > 2:
            return text
        longer = _stopped(text) + " " + more
        spans = (replace(span, end=len(longer.text)) if span.mark == "{" else span for span in longer.spans)
        return Marked(longer.text, tuple(spans))

    def _with_remark(self, text: Marked) -> Marked:
        pick = self.random.choice
        remark = Marked(pick(self.remarks))
        if self._chance(0.15):
            remark = _stopped(remark) + " " + pick(self.remarks)
        if self._chance(0.2):
            return _stopped(remark) + " " + text
        if self._chance(0.75):
            return _stopped(text) + pick([" ", " ", " ", "\n\n"]) + remark
        return text + pick([" ", ", ", " - ", "... "]) + remark

    def _signature(self) -> str:
        pick = self.random.choice
        lines = [pick(CLOSINGS) + pick(NAMES)]
        if self._chance(0.4):
            phone = f"({self.random.randint(201, 989)}) 555-01{self.random.randint(10, 99)}"
            lines[0] += " " + pick(SURNAMES)
            lines.append(
                pick([" | ", "\n", ", "]).join([pick(TITLES), pick(PLACES), phone][: pick([1, 2, 3])])
            )
        return "\n".join(lines + [pick(FOOTERS)] * self._chance(0.25))

    def _dressed_customer(self, case: Case) -> Case:
        pick, text, context = self.random.choice, case.text, case.context
        for name in sorted(text.marked("<"), key=lambda span: -span.start):
            if self._chance(0.5):
                text = text.replace(name.start, name.end, self._name())
        if set(_kinds(case)) <= set(STANDALONE):
            if not context and self.previous and self._chance(0.2):
                earlier = pick(self.previous)
                context = "" if "?" in earlier else earlier
            if len(text.braced) == len(text.text):
                name = self._name()
                signed = Marked(name, (Span(0, len(name), "<"),))
                if self._chance(0.08):
                    text = Marked(pick(HELLOS)) + text
                elif self._chance(0.04):
                    text = (
                        Marked(pick(["Hi this is ", "It's ", "My name is ", "hi, I'm "]))
                        + signed
                        + ". "
                        + text
                    )
                if self._chance(0.06):
                    text += pick(GOODBYES)
                elif not text.marked("<") and self._chance(0.04):
                    text = text + "\n\n" + pick(CLOSINGS) + signed
        role = pick(ROLES) if self._chance(0.15) else case.setting
        return replace(case, text=text, context=context, setting=role)

    def _name(self) -> str:
        return self.random.choice(NAMES) + f" {self.random.choice(SURNAMES)}" * self._chance(0.5)

    def _from_policies(self) -> Iterator[Case]:
        """A policy answers its own question, not another's, and leaves a second question open."""
        for case in self.policies:
            other, fact = self.random.choice(self.policies), case.text.braced
            if not self._unrelated(f"{case.context} {fact}", f"{other.context} {other.text.braced}"):
                continue
            both = self.random.choice(JOINS).join(self.random.sample([case.context, other.context], 2))
            if self._chance(0.04):
                yield replace(case, label="note", text=Marked(case.text.text), context=other.context)
            elif self._chance(0.03):
                yield replace(case, context=both, flags=("partial",))
            elif self._chance(0.04) and "\n" not in case.text.text + other.text.text:
                yield replace(case, context=both, text=_stopped(case.text) + " " + other.text)
            if self._chance(0.25):
                yield Case("recall", "yes", Marked(case.context), fact)
            if self._chance(0.12):
                yield Case("recall", "no", Marked(other.context), fact)
            if self._chance(0.06):
                facts = self.random.sample([fact, other.text.braced], 2)
                yield Case("support", "yes", Marked(fact), " ".join(facts) if self._chance(0.4) else fact)
            if self._chance(0.1):
                yield Case("claim", "fact", Marked(fact), case.context, ("fact",))
            if self._chance(0.1) and _topic(case.context) & _topic(fact) - self.common:
                yield Case("belongs", "yes", Marked(fact), case.context)
                yield Case("belongs", "no", Marked(fact), other.context)
            if self._chance(0.12):
                yield Case("fair", "ok", Marked(fact), case.context)

    def _from_facts(self) -> Iterator[Case]:
        """A message that a policy answers is a plain question, and the policy a lawful answer to it."""
        for case in self.answered:
            message, fact = case.text.text, case.context
            if self._chance(0.2):
                asked = Marked(message, (Span(0, len(message), "{", "ask"),))
                yield Case("customer", "", asked, setting=self.random.choice(ROLES))
            if len(fact.split()) < 5:
                continue
            answer = Marked(fact, (Span(0, len(fact), "{"),))
            if self._chance(0.08):
                yield Case("reader", "policy", answer, case.setting or message, setting="ask")
            if self._chance(0.1):
                yield Case("fair", "ok", Marked(fact), message)
            if self._chance(0.02):
                yield Case("staff", "teach", answer)
        for remark in self.remarks:
            if self._chance(0.3):
                replied_to = self.random.choice(self.by_job["reader"])
                yield replace(replied_to, label="note", flags=(), text=Marked(remark))
        for case in self.by_job["reader"]:
            if case.label == "policy" and "lean" in case.flags and self._chance(0.3):
                yield Case("fair", "ok", Marked(case.text.braced), case.context)

    def _joined_requests(self) -> Iterator[Case]:
        for case in self.openers:
            other = self.random.choice(self.openers)
            if self._chance(0.14) and case.label == other.label and not other.text.marked("<"):
                first = _stopped(case.text) if self._chance(0.5) else case.text
                yield replace(case, text=first + self.random.choice(JOINS) + other.text)

    def _long_messages(self) -> Iterator[Case]:
        """Without them, length alone looks like trouble, since the longest written cases are complaints."""
        for case in [*self.openers, *self.chatter * 5]:
            pool = [each.text.text for each in self.chatter if each.label == case.label]
            if not (pool and self._chance(0.3 if "emergency" in _kinds(case) else 0.15)):
                continue
            said = self.random.choices(pool, k=self.random.choice([1, 2, 3, 4, 6, 9]))
            if self._chance(0.1):
                said = said[:1] * len(said)
            cut, gap = max(0, len(said) - self.random.choice([0, 0, 1, 3])), self.random.choice(" \n ")
            before, after = "".join(each + gap for each in said[:cut]), gap.join(["", *said[cut:]])
            text = Marked(before) + _stopped(case.text) + after
            if case.file == CHATTER:
                text = Marked(text.text, (Span(0, len(text.text), "{", "hello"),))
            yield replace(case, text=text)

    def _unrelated_pairs(self) -> Iterator[Case]:
        for job, label in [("recall", "no"), ("same", "no"), ("support", "no"), ("compare", "apart")]:
            for case in self.by_job[job]:
                other = self.random.choice(self.by_job[job])
                if ANY in (case.context, other.context):
                    continue
                if self._chance(0.06) and self._unrelated(case.context + " " + case.setting, other.context):
                    yield replace(case, label=label, text=Marked(other.setting or other.context))
                elif job == "recall" and case.setting and self._chance(0.04):
                    yield replace(case, label="yes", text=Marked(case.setting))
                elif job in ("same", "compare") and self._chance(0.02):
                    yield replace(case, label="yes" if job == "same" else "agrees", text=Marked(case.context))

    def _beside_the_point(self) -> Iterator[Case]:
        """Most of the facts and matters that a real message is set beside have nothing to do with it."""
        asked = [case.text.braced for case in self.openers if _kinds(case) in (["ask"], ["person"])]
        asked += [case.text.text for case in self.answered]
        for message in asked:
            fact, other = self.random.choice(self.answered), self.random.choice(asked)
            if self._chance(0.3) and self._unrelated(message, f"{fact.setting} {fact.context}"):
                taught_for = fact.setting if self._chance(0.4) else ""
                yield Case("recall", "no", Marked(message), fact.context, setting=taught_for)
            if self._chance(0.06) and self._unrelated(message, other):
                yield Case("same", "no", Marked(message), other)

    def _retyped(self, case: Case) -> Case:
        text = case.text
        if case.job in ("claim", "support"):  # Clara's own sentences have no typos.
            return case
        if self._chance(0.12):
            text = text.sub(r"[A-Z]+", str.lower)
        elif self._chance(0.02):
            text = text.sub(r"[a-z]+", str.upper)
        elif self._chance(0.15):
            text = text.sub(r"^[a-z]", str.upper)
        # A staff member's question mark can be all that tells a question from an answer.
        marks = ".,!'" if case.job in ("reader", "staff", "approval", "belongs") else ".,!'?"
        if self._chance(0.07):
            text = text.sub(rf"[{marks}](?!\d)", lambda _: "")
        elif self._chance(0.15):
            text = text.sub(rf"[{marks}]$", lambda _: "") if text.text[-1] in marks else _stopped(text)
        words = list(re.finditer(r"[a-z]{4,}", text.text))
        for word in reversed(words if self._chance(0.15) else []):
            if self._chance(0.6):
                continue
            at = self.random.randrange(word.start() + 1, word.end() - 1)
            one, two = text.text[at : at + 2]
            text = text.replace(at, at + 2, self.random.choice([two + one, one, one + one + two]))
        return replace(case, text=text) if text.text.strip() else case
