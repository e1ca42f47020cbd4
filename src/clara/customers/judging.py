"""Every judgment about a customer's message, made before Clara acts on any of it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import Any

from sqlalchemy import select

from clara.customers import statements
from clara.customers.writing import customer_turns
from clara.desk import Desk
from clara.facts import Fact, Language, Value
from clara.knowledge.policies import as_fact, in_force
from clara.matters.matter import Matter, Origin
from clara.minds.judgments.context import MatterView
from clara.minds.judgments.customer import CustomerMessage, Request, Understanding
from clara.minds.judgments.stuck import Stuck
from clara.minds.mind import MindError
from clara.store.matters import matters_where
from clara.store.offices import hours_of, properties_of
from clara.store.tables import Customer, Inbound, MatterRow, Policy, Property
from clara.store.threads import pending_in
from clara.words.contacts import mentions, words_of

NEEDS_PROPERTY = ("question", "record", "units", "book_tour")
MOST_REQUESTS = 8
MOST_FACTS = 3
JOINABLE = 8
"""How many of the property's newest waiting questions a new one is compared with."""
BARE_WORDS = 5
"""A chaser this short has no room to name another topic."""
EMERGENCY_PATIENCE_SECONDS = 6
RECENT = timedelta(days=7)


class Wish(Value):
    """A request, with what the mind made of it."""

    request: Request
    facts: tuple[Fact, ...] = ()
    matter_id: str | None = None
    """This customer's open matter that it is about."""
    stuck: Stuck | None = None
    origin: Origin = "message"
    joins: str | None = None

    @property
    def asked(self) -> str:
        return self.request.question or self.request.text


class Judged(Value):
    inbox_ids: tuple[str, ...]
    text: str
    wishes: tuple[Wish, ...] = ()
    language: Language | None = None
    name: str = ""
    property_id: str | None = None
    pending: tuple[str, dict[str, Any]] | None = None
    failure: str = ""


def view_of(matter: Matter, customer: Customer, said: str = "") -> MatterView:
    question = matter.question
    return MatterView(
        id=matter.id,
        customer=customer.short_label,
        customer_role=customer.role,
        asked=question.asked,
        path=question.path,
        said=said,
    )


def as_emergency(desk: Desk, text: str) -> Stuck:
    """Needs no remote mind. Unless it is known that only property is in danger, 911 comes first."""
    stuck = desk.embedded.stuck(text, "resident")
    return Stuck(
        path="handoff", task="emergency", life_at_risk=stuck.life_at_risk or stuck.task != "emergency"
    )


def property_named(text: str, places: Sequence[Property], *, loosely: bool = False) -> Property | None:
    """The one property that the text names. `loosely`, any word that only its name has will do."""
    named = [place for place in places if mentions(text, place.name)]
    if loosely and not named:
        names = {place.id: set(words_of(place.name)) for place in places}
        said = {word for word in words_of(text) if len(word) > 3}
        said = {word for word in said if sum(word in name for name in names.values()) == 1}
        named = [place for place in places if said & names[place.id]]
    return named[0] if len(named) == 1 else None


class Judge:
    def __init__(self, desk: Desk, customer_id: str, rows: Sequence[Inbound]) -> None:
        self.desk, self.rows, self.now = desk, rows, desk.clock.now()
        self.text = "\n".join(row.text for row in rows).strip()
        with desk.store.read() as db:
            self.customer = customer = db.get_one(Customer, customer_id)
            pending = pending_in(db, customer.thread, self.now)
            self.pending = (pending.kind, pending.data) if pending else None
            self.place = self._place(properties_of(db, customer.company_id))
            self.hours = hours_of(db, customer.company_id, self.place.id if self.place else None)
            self.today = self.hours.local(self.now).date()
            self.turns = customer_turns(db, desk, customer, rows[0].arrival)
            theirs = matters_where(db, MatterRow.customer_id == customer.id, limit=50)
            self.open = [m for m in theirs if m.is_open and m.question.origin != "held_draft"]
            self.closed = [m for m in theirs if m.closed_at and self.now - m.closed_at < RECENT][-JOINABLE:]

    def _place(self, places: list[Property]) -> Property | None:
        was_asked = self.pending is not None and self.pending[0] == "property"
        named = property_named(self.text, places, loosely=was_asked)
        if self.pending and was_asked:
            earlier = str(self.pending[1]["text"])
            only_names_it = named and len(words_of(self.text)) <= len(words_of(named.name)) + BARE_WORDS
            self.text = earlier if only_names_it else f"{earlier}\n{self.text}"
        own = next((place for place in places if place.id == self.customer.property_id), None)
        if len(places) == 1:
            return places[0]
        return (named or own) if self.customer.role == "prospect" else (own or named)

    def judge(self) -> Judged:
        judged = Judged(
            inbox_ids=tuple(row.id for row in self.rows),
            text=self.text,
            property_id=self.place.id if self.place else None,
            pending=self.pending,
        )
        if not self.text:
            return judged
        message = CustomerMessage(text=self.text, role=self.customer.role, turns=self.turns)
        first = self.desk.embedded.understand(message)
        try:
            understood = self._understand(message, first)
            # A word or two, such as "ok", is no reason to change language in mid-conversation.
            if len(words_of(self.text)) > 2 or (not self.turns and understood.language == "es"):
                self.customer.language = understood.language
            first = understood
            wishes = [self._wish(request) for request in _merged(understood.requests, self.text)]
        except MindError as error:
            return judged.model_copy(update={"wishes": self._unaided(first), "failure": str(error)})
        found = {"wishes": tuple(wishes), "language": self.customer.language, "name": understood.name}
        return judged.model_copy(update=found)

    def _understand(self, message: CustomerMessage, first: Understanding) -> Understanding:
        """`first` is the embedded mind's reading. An emergency waits only briefly for a better one."""
        if self.desk.mind is self.desk.embedded:
            return first
        if all(request.kind != "emergency" for request in first.requests):
            return self.desk.mind.understand(message)
        asking = ThreadPoolExecutor(1)
        try:
            return asking.submit(self.desk.mind.understand, message).result(EMERGENCY_PATIENCE_SECONDS)
        except (MindError, TimeoutError):
            return first.model_copy(update={"requests": (Request(kind="emergency", text=message.text),)})
        finally:
            asking.shutdown(wait=False)

    def _unaided(self, first: Understanding) -> tuple[Wish, ...]:
        """The mind has failed: the whole message goes to the team, though an opt-out is still honoured."""
        opt_outs = tuple(Wish(request=request) for request in first.requests if request.kind == "opt_out")
        if first.requests and all(request.kind in ("opt_out", "thanks") for request in first.requests):
            return opt_outs
        urgent = any(request.kind == "emergency" for request in first.requests)
        stuck = (
            as_emergency(self.desk, self.text)
            if urgent
            else self.desk.embedded.stuck(self.text, self.customer.role)
        )
        whole = Request(kind="question", text=self.text, personal=True)
        return (*opt_outs, Wish(request=whole, stuck=stuck, origin="failure"))

    def _wish(self, request: Request) -> Wish:
        wish = Wish(request=request)
        answers_clara = self.pending is not None and self.pending[0] != "property"
        match request.kind:
            case "emergency":
                return Wish(request=request, stuck=as_emergency(self.desk, request.text))
            case "accept_renewal" if not all(row.data.get("authenticated", True) for row in self.rows):
                # Anyone can put a resident's address on an email, so a person confirms it.
                return Wish(request=request, stuck=Stuck(path="handoff", task="renewal"))
            case "missed":
                earlier = next((turn.text for turn in reversed(self.turns) if turn.speaker == "customer"), "")
                again = request.model_copy(
                    update={"question": f"{earlier}\n{request.text}".strip(), "personal": True}
                )
                return Wish(request=again, stuck=Stuck(path="ask", task="knowledge"), origin="missed_answer")
            case "drop":
                only = self.open[0] if len(self.open) == 1 and self._is_bare(request) else None
                matter = self._same(wish, self.open) or only
                return Wish(request=request, matter_id=matter.id if matter else None)
            case "chase":
                return self._chase(wish)
            case "yes" | "no" | "detail" if not answers_clara:
                owned = [matter for matter in self.open if matter.state == "human_owned"]
                if owned and request.kind == "detail":
                    return Wish(request=request, matter_id=owned[-1].id)
                return (
                    self._question(wish) if request.kind == "detail" and not self._is_bare(request) else wish
                )
            case "question" | "record" | "needs_person":
                return self._question(wish)
            case _:
                return wish

    @staticmethod
    def _is_bare(request: Request) -> bool:
        return len(words_of(request.text)) <= BARE_WORDS

    def _same(self, wish: Wish, matters: Sequence[Matter]) -> Matter | None:
        if not matters:
            return None
        exact = next((m for m in matters if words_of(m.question.asked) == words_of(wish.asked)), None)
        anyone = Customer(name="A customer", role=self.customer.role)
        views = [view_of(matter, anyone) for matter in matters]
        matter_id = exact.id if exact else self.desk.mind.same_question(wish.asked, views).matter_id
        return next((matter for matter in matters if matter.id == matter_id), None)

    def _chase(self, wish: Wish) -> Wish:
        request = wish.request.model_copy(update={"question": ""})
        wish = Wish(request=request)
        matter = self._same(wish, self.open) or _echoed(request.text, self.open)
        if matter is None and (closed := self._same(wish, self.closed[::-1])):
            # It is over, so she says what the answer was, or goes back to the team; never that it is pending.
            asked = closed.question.asked
            again = request.model_copy(update={"kind": "question", "question": f"{asked}\n{request.text}"})
            if closed.answer and (facts := self._recall(asked)):
                return Wish(request=again, facts=facts)
            return Wish(request=again, stuck=Stuck(path="handoff", task="other"))
        owned = [each for each in self.open if each.state == "human_owned"]
        if matter is None and self.open and self._is_bare(request):
            matter = self.open[-1]
        # Forwarding it to an owner loses nothing, whatever it turns out to be about.
        matter = matter or next(reversed(owned), None)
        if matter:
            return Wish(request=request, matter_id=matter.id)
        stuck = self.desk.mind.stuck(request.text, self.customer.role)
        return Wish(request=request, stuck=stuck.model_copy(update={"path": "handoff"}))

    def _question(self, wish: Wish) -> Wish:
        request = wish.request
        if self.place is None and request.kind in NEEDS_PROPERTY:
            return wish
        own = self._same(wish, self.open)
        # What she knows of a matter that is partly answered, or that she got wrong, is not what is wanted.
        hands_off = own and (
            own.state == "human_owned" or own.answer or own.question.origin == "missed_answer"
        )
        may_answer = not hands_off and request.kind != "needs_person"
        if may_answer and (facts := self._recall(wish.asked)):
            return Wish(request=request, facts=facts)
        stuck = self.desk.mind.stuck(wish.asked, self.customer.role)
        if own and stuck.task != "emergency":
            return Wish(request=request, matter_id=own.id)
        if request.kind in ("needs_person", "record") or stuck.task == "emergency" or stuck.accommodation:
            task = "other" if stuck.task == "knowledge" else stuck.task
            stuck = stuck.model_copy(update={"path": "handoff", "task": task})
        leader = self._same(wish, self._joinable()) if stuck.path == "ask" else None
        return Wish(request=request, stuck=stuck, joins=leader.id if leader else None)

    def _recall(self, asked: str) -> tuple[Fact, ...]:
        customer, place = self.customer, self.place
        with self.desk.store.read() as db:
            one_offs = select(Policy).where(Policy.customer_id == customer.id, in_force(self.today))
            own = [as_fact(policy) for policy in db.scalars(one_offs)]
        own += statements.own_record(customer)
        own += statements.office(place, self.hours, customer.language) if place else []
        near = self.desk.shelf.nearest(place.id if place else None, asked, self.today, own)
        chosen = self.desk.mind.recall(asked, near).fact_ids if near else ()
        by_id = {fact.id: fact for fact in near}
        return tuple(by_id[fact_id] for fact_id in chosen if fact_id in by_id)[:MOST_FACTS]

    def _joinable(self) -> list[Matter]:
        if self.place is None:
            return []
        waiting = (MatterRow.property_id == self.place.id, MatterRow.state == "waiting_on_staff")
        with self.desk.store.read() as db:
            matters = matters_where(db, *waiting, MatterRow.joined_to.is_(None), limit=JOINABLE * 25)
        asks = [m for m in matters if m.question.path == "ask" and m.question.origin == "message"]
        asks = [m for m in asks if m.question.customer_id != self.customer.id]
        if len(asks) <= 2:
            return asks
        by_id = {matter.id: matter for matter in asks}
        questions = [Fact(id=matter.id, kind="record", text=matter.question.asked) for matter in asks]
        return [
            by_id[fact.id] for fact in self.desk.shelf.nearest(None, self.text, self.today, questions)[:3]
        ]


def _echoed(text: str, matters: Sequence[Matter]) -> Matter | None:
    """The matter whose own words a chaser ends on, as in "any news on the bike room?"."""
    topic = [word.removesuffix("s") for word in words_of(text)[-2:] if len(word) > 3]
    for matter in reversed(matters):
        if topic and set(topic) <= {word.removesuffix("s") for word in words_of(matter.question.asked)}:
            return matter
    return None


def _merged(requests: Sequence[Request], text: str) -> list[Request]:
    """Join to its neighbour what is no request by itself: a detail, or a question put again after a miss."""
    if not requests or len(requests) > MOST_REQUESTS:
        urgent = any(request.kind == "emergency" for request in requests)
        return [Request(kind="emergency" if urgent else "needs_person", text=text)]
    missed = any(request.kind == "missed" for request in requests)
    loose = [r for r in requests if r.kind == "detail" or (missed and r.kind == "question")]
    hosts = [r for r in requests if r not in loose and r.kind not in ("greeting", "thanks", "yes", "no")]
    host = next((r for r in hosts if r.kind == "missed"), hosts[0] if hosts else None)
    if host is None:
        others = [request for request in requests if request not in loose]
        return [Request(kind="detail", text=" ".join(r.text for r in loose))] if loose else others
    joined = " ".join(request.text for request in requests if request is host or request in loose)
    return [r.model_copy(update={"text": joined}) if r is host else r for r in requests if r not in loose]
