"""Carrying out one outbox row in AppFolio. Every step is safe to repeat."""

from datetime import UTC, datetime, timedelta
from typing import TypeVar

from pydantic import ValidationError
from sqlalchemy import select

from clara.appfolio import people, showings
from clara.appfolio.bookmark import progress_of
from clara.appfolio.client import EPOCH, Client, Rejected, stamp
from clara.appfolio.records import Lead, Showing, Theirs, User
from clara.channels.sender import TryLater
from clara.store.database import Store
from clara.store.tables import Customer, Member, Outbound, Property, Tour, Unit

LONGEST_NOTE = 65_535

T = TypeVar("T", bound=Theirs)


def read_all(
    client: Client, resource: str, kind: type[T], since: datetime = EPOCH, **filters: str
) -> list[T]:
    """Leaves out what cannot be read; the sync reports those."""
    found = []
    for page in client.pages(resource, since, patience=3, **filters):
        for record in page:
            try:
                found.append(kind.model_validate(record))
            except ValidationError:
                continue
    return found


class Change:
    def __init__(self, store: Store, client: Client, row: Outbound) -> None:
        self._store, self._client, self._row = store, client, row
        with store.read() as db:
            self._customer = db.get_one(Customer, row.data["customer_id"])

    def assign(self) -> str:
        """Assign the lead and add the note to its guest card. Returns the lead's id."""
        lead = self._lead()
        refusal = None
        try:
            if not self._is_overtaken():
                self._give(lead)
        except Rejected as error:
            refusal = error
        if (note := self._row.data.get("note")) and lead.guest_card_id:
            body = {"Body": note[:LONGEST_NOTE]}
            try:
                self._client.write("POST", f"leads/{lead.guest_card_id}/notes", body, self._row.id)
            except Rejected as error:
                refusal = refusal or Rejected(f"The note was not added. {error}", error.status, error.fix)
        if refusal:
            raise refusal
        return lead.id

    def _is_overtaken(self) -> bool:
        newer = select(Outbound.id).filter_by(thread=self._row.thread, kind="assign")
        with self._store.read() as db:
            return db.scalars(newer.where(Outbound.arrival > self._row.arrival)).first() is not None

    def _give(self, lead: Lead) -> None:
        with self._store.read() as db:
            member = db.get_one(Member, self._row.data["member_id"])
        user_id = member.appfolio_id
        if not user_id:
            user = people.user_for(member, read_all(self._client, "users", User))
            if user is None:
                raise Rejected(f"No AppFolio user has {member.name}'s email address.")
            user_id = user.id
        try:
            self._client.write("PATCH", f"leads/{lead.id}", {"AssignedUserId": user_id}, self._row.id)
        except Rejected as error:
            if error.status == 422 and "User not found" in str(error):
                why = (
                    f"AppFolio assigns guest cards only to its Leasing Agents, and {member.name} is not one."
                )
                raise Rejected(why, error.status) from error
            raise

    def showing(self) -> str:
        """Make the showing match the tour as it is now. Returns the showing's id, if there is one."""
        with self._store.read() as db:
            tour = db.get_one(Tour, self._row.data["tour_id"])
            tries = [row.tried_at for row in showings.changes_to(db, tour) if row.tried_at]
        times = {"StartAt": stamp(tour.starts_at), "EndAt": stamp(tour.ends_at)}
        showing_id = tour.appfolio_id or self._lost_showing(tour, min(tries, default=datetime.now(UTC)))
        if showing_id:
            body = {**times, "Status": "scheduled"} if tour.status == "booked" else {"Status": "canceled"}
            self._client.write("PATCH", f"showings/{showing_id}", body, f"{self._row.id}:{tour.revision}")
        elif tour.status == "booked":
            unit = self._unit(tour)
            notes = showings.reference(tour.id) + ("" if unit.id == tour.unit_id else " No unit was chosen.")
            body = {**times, "LeadId": self._lead().id, "UnitId": str(unit.appfolio_id), "Notes": notes}
            showing_id = self._client.create("showings", body, self._row.id)
        if showing_id and not tour.appfolio_id:
            with self._store.write() as db:
                db.get_one(Tour, tour.id).appfolio_id = showing_id
        return showing_id

    def _lost_showing(self, tour: Tour, first_tried_at: datetime) -> str:
        """An earlier try may have made it unheard. If the tour has moved since, the key would not tell."""
        recent = read_all(self._client, "showings", Showing, first_tried_at - timedelta(hours=1))
        return next((showing.id for showing in recent if showings.reference(tour.id) in showing.notes), "")

    def _unit(self, tour: Tour) -> Unit:
        """AppFolio shows a unit and Clara a property, so the one soonest available stands in."""
        linked = select(Unit).where(Unit.property_id == tour.property_id, Unit.appfolio_id.is_not(None))
        with self._store.read() as db:
            chosen = db.scalars(linked.filter_by(id=tour.unit_id)).first()
            soonest = linked.order_by(Unit.available_on.is_(None), Unit.available_on, Unit.name).limit(1)
            if unit := chosen or db.scalars(soonest).first():
                return unit
            if progress_of(db, tour.company_id).read_to is None:
                raise TryLater("The units have not been read from AppFolio yet.", 60)
            name = db.get_one(Property, tour.property_id).name
        raise Rejected(f"A showing needs a unit, and AppFolio lists none at {name}.")

    def _lead(self) -> Lead:
        """The customer's lead, which is made if they have none or AppFolio has since removed it."""
        known = self._customer.appfolio_id
        found = read_all(self._client, "leads", Lead, Id=known) if known else []
        if not found:
            lead_id = self._new_lead()
            if not (found := read_all(self._client, "leads", Lead, Id=lead_id)):
                raise TryLater("AppFolio does not list the new lead yet.")
        lead = found[0]
        if (known, self._customer.guest_card_id) != (lead.id, lead.guest_card_id):
            with self._store.write() as db:
                customer = db.get_one(Customer, self._customer.id)
                customer.appfolio_id, customer.guest_card_id = lead.id, lead.guest_card_id or None
        return lead

    def _new_lead(self) -> str:
        customer = self._customer
        with self._store.read() as db:
            place = db.get_one(Property, customer.property_id) if customer.property_id else None
        if place is None or not place.appfolio_id:
            raise Rejected("The customer's property is not linked to one in AppFolio.")
        first, _, last = customer.name.strip().partition(" ")
        if not last:
            # A duplicate updates the original lead, and would replace its real name with NO_NAME.
            contacts = {customer.mobile, customer.email}
            for lead in read_all(self._client, "leads", Lead, PropertyId=place.appfolio_id):
                if contacts & ({lead.phone_number, lead.email} - {""}):
                    return lead.id
        body = {
            "FirstName": first or people.NO_NAME,
            "LastName": last.strip() or people.NO_NAME,
            "PropertyId": place.appfolio_id,
            "PhoneNumber": customer.mobile,
            "Email": customer.email,
        }
        return self._client.create("leads", {k: v for k, v in body.items() if v}, self._row.id)
