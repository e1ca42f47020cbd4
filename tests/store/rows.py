"""A small company, written straight into a store."""

from datetime import UTC, datetime, time

from clara.matters.decide import open_matter
from clara.matters.events import Opened
from clara.matters.matter import Question
from clara.matters.office_hours import OfficeHours, Opening
from clara.store.offices import office_of
from clara.store.tables import Company, Customer, MatterRow, Member, Property

NOW = datetime(2027, 3, 1, 15, tzinfo=UTC)
"""A Monday, 9:00 am in Chicago."""
HOURS = OfficeHours(
    timezone="America/Chicago",
    week=[Opening(weekday=day, opens=time(9), closes=time(17)) for day in range(5)],
)


def add_company(store, linked_to=None):
    """Elm Homes: Dana leases, Maria manages, and Omar is looking at Elm Court."""
    with store.write() as db:
        db.add(
            Company(id="elm", name="Elm Homes", hours=HOURS.model_dump(mode="json"), default_member_id="dana")
        )
        db.flush()
        for name, role in (("Dana", "leasing_agent"), ("Maria", "property_manager")):
            db.add(
                Member(
                    id=name.lower(),
                    company_id="elm",
                    name=name,
                    role=role,
                    email=f"{name.lower()}@elm.example",
                )
            )
        db.add(Property(id="court", company_id="elm", name="Elm Court", appfolio_id=linked_to))
        db.flush()
        db.add(
            Customer(
                id="omar", company_id="elm", property_id="court", name="Omar Diaz", mobile="+13125550101"
            )
        )


def add_matter(db, matter_id, task="tour_logistics", tour=None):
    """An open hand-off of Omar's."""
    question = Question(
        company_id="elm",
        property_id="court",
        customer_id="omar",
        module="leasing",
        path="handoff",
        task=task,
        asked="Help",
    )
    opened = Opened(at=NOW, question=question, tour_id=tour and tour.id, appointment=tour and tour.starts_at)
    matter = open_matter(matter_id, opened, office_of(db, "elm", "court", NOW)).matter
    columns = {"company_id", "property_id", "customer_id", "path", "asked"}
    db.add(
        MatterRow(
            **matter.model_dump(include={"id", "state", "owner_id", "opened_at"}),
            **question.model_dump(include=columns),
            token=matter_id,
            body=matter.model_dump(mode="json"),
        )
    )
    return matter
