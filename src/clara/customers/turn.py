"""A customer's turn: judge, act, deliver the events, and only then reply."""

from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.customers import acting, door
from clara.customers.judging import Judge, Judged, as_emergency
from clara.customers.replying import make_reply, together
from clara.customers.work import Work, Worksheet
from clara.desk import Deliver, Desk
from clara.minds.judgments.customer import CustomerMessage
from clara.minds.judgments.stuck import Stuck
from clara.store.inbox import finish
from clara.store.journal import Journal
from clara.store.tables import Customer, Inbound

MOST_AT_ONCE = 10
"""Messages answered together. Past it the reply goes, so that a flood cannot starve it."""


def take_turn(desk: Desk, customer_id: str, row: Inbound, deliver: Deliver) -> None:
    """Answer this message, together with any that arrive before the reply is queued."""
    works: list[Work] = []
    taken: list[str] = []
    while True:
        journal = Journal(desk.store, row)
        work, inbox_ids = _work_on(desk, customer_id, row, journal)
        works.append(work)
        taken += inbox_ids
        for envelope in work.envelopes:
            deliver(envelope)
        whole = together(works)
        reply = make_reply(desk, customer_id, row, journal, whole, deliver)
        must_go = whole.urgent or len(taken) >= MOST_AT_ONCE or journal.recall("aside", Work) is not None
        with desk.store.write() as db:
            newer = [] if must_go else _burst(db, row, taken)
            if not newer:
                finish(db, taken)
                if reply:
                    customer = db.get_one(Customer, customer_id)
                    data = {"asked": whole.asked}
                    door.tell_customer(
                        db,
                        customer,
                        f"{taken[0]}:reply",
                        reply,
                        desk.clock.now(),
                        urgent=whole.urgent,
                        data=data,
                    )
                return
        row = newer[0]


def _burst(db: Session, row: Inbound, besides: list[str]) -> list[Inbound]:
    """The unbroken run of this customer's own messages that wait after the one in hand."""
    if row.kind != "message" or row.attempts or not row.thread.startswith("customer:"):
        return []
    waiting = select(Inbound).filter_by(thread=row.thread, state="new").where(Inbound.id.not_in(besides))
    run = []
    for later in db.scalars(waiting.order_by(Inbound.arrival).limit(MOST_AT_ONCE - 1)):
        if later.kind != "message":
            break
        run.append(later)
    return run


def _work_on(desk: Desk, customer_id: str, row: Inbound, journal: Journal) -> tuple[Work, tuple[str, ...]]:
    def on_sheet(fill: Callable[[Worksheet], object], asked: str = "") -> Work:
        def action(db: Session) -> Work:
            sheet = Worksheet(db, db.get_one(Customer, customer_id), row.id, desk.clock.now())
            fill(sheet)
            return sheet.work(asked)

        return journal.act("work", Work, action)

    if row.kind == "message":

        def judge() -> Judged:
            with desk.store.read() as db:
                later = [other for other in _burst(db, row, [row.id]) if other.arrival > row.arrival]
            return Judge(desk, customer_id, [row, *later]).judge()

        judged = journal.think("judged", Judged, judge)
        return on_sheet(lambda sheet: acting.act(sheet, judged), judged.text), judged.inbox_ids
    if row.kind == "missed_call":
        return on_sheet(acting.missed_call), (row.id,)
    if row.kind == "stop":
        return on_sheet(acting.stop_texts), (row.id,)
    if row.kind == "over_limit":
        urgent = emergency_in(desk, row.text)
        if urgent:
            return on_sheet(lambda sheet: acting.emergency(sheet, *urgent)), (row.id,)
        return on_sheet(lambda sheet: sheet.say(row.data["limit"]) if row.data["tell"] else None), (row.id,)
    tried = "What I knew changed before my reply went, so I did not send it."
    ask = Stuck(path="ask", task="knowledge")
    return on_sheet(lambda sheet: sheet.open_matter(row.text, ask, tried=tried)), (row.id,)


def emergency_in(desk: Desk, text: str) -> tuple[str, Stuck] | None:
    """What in a message that Clara cannot otherwise take is an emergency, by the embedded mind alone."""
    # In overlapping pieces that fit a page to staff, so that the page quotes the danger.
    for start in range(0, max(1, len(text) - 200), 800):
        piece = CustomerMessage(text=text[start : start + 1000], role="resident")
        for request in desk.embedded.understand(piece).requests:
            if request.kind == "emergency":
                return request.text, as_emergency(desk, request.text)
    return None


def give_up(desk: Desk, customer_id: str, row: Inbound, deliver: Deliver) -> None:
    """A message that cannot be processed goes to a person whole, and the thread moves on."""
    urgent = None
    with suppress(Exception):  # The embedded mind may be what it breaks.
        urgent = emergency_in(desk, row.text)

    def hand_off(db: Session) -> Work:
        sheet = Worksheet(db, db.get_one(Customer, customer_id), f"{row.id}:failed", desk.clock.now())
        if urgent:
            acting.emergency(sheet, row.text, urgent[1])
        else:
            sheet.open_matter(row.text or "(no text)", Stuck(path="handoff", task="other"), "failure")
        return sheet.work(row.text)

    journal = Journal(desk.store, row)
    work = journal.act("failed", Work, hand_off)
    for envelope in work.envelopes:
        deliver(envelope)
    if reply := make_reply(desk, customer_id, row, journal, work, deliver):
        with desk.store.write() as db:
            customer = db.get_one(Customer, customer_id)
            door.tell_customer(db, customer, f"{row.id}:reply", reply, desk.clock.now(), urgent=work.urgent)
