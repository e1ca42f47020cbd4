"""Stored staff replies, read again by the present mind. Nothing is sent or written."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.harness.judging import Case, ReaderCase, Verdict, reader_line
from clara.minds.judgments.reader import Reading, StaffMessage
from clara.minds.mind import Mind
from clara.staff.reading import read_reply
from clara.store.tables import Inbound


def _line(reading: Reading) -> dict[str, Any]:
    """All of a reading that changes what Clara does."""
    acted_on = reading.model_dump(include={"handled", "relaying", "sets_tour", "passes_on", "bare_thanks"})
    return reader_line(reading) | acted_on | {"still_open": bool(reading.still_open)}


class StoredReply(Case):
    text: str
    at: datetime
    message: StaffMessage
    reading: Reading
    fail_closed: ClassVar = ReaderCase.fail_closed

    def put_to(self, mind: Mind) -> Verdict:
        reading = read_reply(mind, self.message)
        return Verdict(_line(reading), reading.why)


@dataclass(frozen=True)
class Change:
    was: dict[str, Any]
    now: dict[str, Any]


def change_in(reply: StoredReply, verdict: Verdict) -> Change | None:
    was = _line(reply.reading)
    differs = [key for key in was if was[key] != verdict.line[key]]
    return Change({k: was[k] for k in differs}, {k: verdict.line[k] for k in differs}) if differs else None


def stored_replies(db: Session, company_id: str) -> Iterator[StoredReply]:
    """Newest first."""
    rows = select(Inbound).where(Inbound.company_id == company_id, ~Inbound.thread.startswith("customer:"))
    for row in db.scalars(
        rows.order_by(Inbound.at.desc(), Inbound.arrival.desc()).execution_options(yield_per=500)
    ):
        if read := row.data.get("read"):
            yield StoredReply(id=row.id, at=row.at, text=read["message"]["text"], **read)
