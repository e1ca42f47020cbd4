import re
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

import pytest

from clara.errors import ClaraError
from clara.matters.office import Settings
from clara.store.offices import office_of
from clara.store.tables import Company, Customer, Member, Outbound, Policy, Tour, Unit

FILE = """\
company: Birch Homes
timezone: America/Denver
office_hours: {mon-fri: "09:00-12:00, 1pm-5pm", sat: 10:00-14:00, sun: closed}
holidays: [2027-07-05]
default_person: Ana Ruiz
routing: {renewal: leasing agent}
settings: {hold: off, quiet_until: 7:30}
team:
  - {name: Ana Ruiz, role: leasing_agent, email: Ana@birch.example, mobile: 303-555-0101, days_off: [sun-mon]}
  - {name: Max Bell, role: property_manager, email: max@birch.example, admin: true, prefers: email}
properties:
  - name: Birch Court
    knowledge:
      - Parking: $50 a month.
      - The pool opens in May.
    units:
      - {name: 010, bedrooms: 1, rent: "$1,395", available: 2027-03-15}
    customers:
      - {name: Dee Ford, role: resident, mobile: 720-555-0141, renewal_offer: [{months: 12, rent: 1520}]}
      - {name: Oli Hart, mobile: 720-555-0142, language: es, tour: 2027-03-11 15:00}
"""


@pytest.fixture
def birch(office):
    office.load("birch.yaml", FILE)
    return office


def test_a_company_file_sets_up_an_office(birch):
    with birch.store.read() as db:
        office = office_of(db, birch.one(Company).id, None, birch.now)
    ana = birch.one(Member, name="Ana Ruiz")
    assert (office.default_id, ana.email, ana.mobile, ana.days_off) == (
        ana.id,
        "ana@birch.example",
        "+13035550101",
        [0, 6],
    )
    assert (office.settings.hold, office.settings.quiet_until) == ("off", time(7, 30))
    assert office.routing == {"renewal": "leasing_agent"}
    assert [len(office.hours.on(date(2027, 7, day))) for day in (3, 4, 5, 6)] == [1, 0, 0, 2]
    unit = birch.one(Unit)
    assert (unit.name, unit.rent, unit.available_on, unit.as_of) == (
        "010",
        1395,
        date(2027, 3, 15),
        birch.now,
    )
    assert birch.one(Policy, text="Parking: $50 a month.").source == "birch.yaml"
    assert birch.one(Tour).starts_at == datetime(2027, 3, 11, 22, tzinfo=UTC)
    assert birch.all(Outbound) == []


def test_a_repeat_only_confirms_that_the_records_are_current(birch):
    birch.now += timedelta(days=9)
    report = birch.load("birch.yaml", FILE)
    assert not report.changed
    assert birch.one(Unit).as_of == birch.one(Customer, name="Dee Ford").offer_as_of == birch.now


def test_a_repeat_undoes_nothing_that_has_happened_since(birch):
    moved = datetime(2027, 3, 12, 17, tzinfo=UTC)
    birch.change(birch.one(Tour), starts_at=moved)
    birch.change(birch.one(Unit), available_on=None)
    birch.change(birch.one(Policy, text="The pool opens in May."), status="retracted")
    birch.change(birch.one(Policy, text="Parking: $50 a month."), status="superseded")
    birch.change(
        birch.one(Member, name="Ana Ruiz"), mobile=None, retired_numbers=["+13035550101"], days_off=[2]
    )
    birch.change(birch.one(Member, name="Max Bell"), prefers="sms", removed=True)
    birch.change(birch.one(Customer, name="Dee Ford"), accepted_months=12, accepted_rent=1520)
    birch.change(birch.one(Customer, name="Oli Hart"), role="applicant", language="en")
    birch.change(birch.one(Company), settings={"hold": "all"})

    report = birch.load("birch.yaml", FILE)

    assert not report.changed
    assert len(report.warnings) == 5
    assert (birch.one(Tour).starts_at, birch.one(Unit).available_on) == (moved, None)
    assert birch.all(Policy, status="active") == []
    assert birch.one(Member, name="Ana Ruiz", mobile=None).days_off == [2]
    assert birch.one(Member, removed=True).prefers == "sms"
    assert birch.one(Customer, name="Dee Ford").accepted_months == 12
    assert birch.one(Customer, role="applicant").language == "en"
    assert birch.one(Company).settings == {"hold": "all"}


def test_what_the_file_changes_is_applied(birch):
    birch.change(birch.one(Customer, name="Dee Ford"), accepted_months=12, accepted_rent=1520)
    edited = (
        FILE.replace("1520", "1590")
        .replace("15:00", "16:00")
        .replace("0142", "0143")
        .replace("admin: true, ", "")
    )
    birch.load("birch.yaml", edited.replace(", quiet_until: 7:30", "").replace("routing:", "#"))
    dee = birch.one(Customer, name="Dee Ford")
    assert (dee.offer, dee.accepted_months) == ([{"months": 12, "rent": "1590"}], None)
    assert birch.one(Customer, name="Oli Hart").mobile == "+17205550143"
    assert birch.one(Tour).starts_at.hour == 23
    assert birch.all(Member, admin=True) == []
    assert (birch.one(Company).settings, birch.one(Company).routing) == ({"hold": "off"}, {})


def test_a_blank_never_erases_a_phone(birch):
    birch.load("birch.yaml", re.sub(r"mobile: [\d-]+", "mobile: ", FILE))
    assert birch.one(Member, name="Ana Ruiz").mobile == "+13035550101"
    assert birch.one(Customer, name="Oli Hart").mobile == "+17205550142"


def test_a_line_taken_out_is_retracted_and_comes_back_when_put_back(birch):
    birch.load("birch.yaml", FILE.replace("      - The pool opens in May.\n", ""))
    assert birch.one(Policy, status="retracted").text == "The pool opens in May."
    birch.load("birch.yaml", FILE)
    assert len(birch.all(Policy, status="active")) == len(birch.all(Policy)) == 2


def test_someone_who_already_texted_is_not_doubled(birch):
    birch.add(Customer, id="stranger", mobile="+17205550150", last_message_at=birch.now)
    birch.load("birch.yaml", FILE + "      - {name: Sol Kim, role: resident, mobile: (720) 555-0150}")
    assert birch.one(Customer, mobile="+17205550150", name="Sol Kim", role="resident").id == "stranger"


def test_an_erased_customer_is_not_brought_back(birch):
    with birch.store.write() as db:
        db.delete(db.get(Customer, birch.one(Customer, name="Dee Ford").id))
    assert birch.load("birch.yaml", FILE).counts["customers"] == {"unchanged": 1, "skipped": 1}
    assert birch.all(Customer, name="Dee Ford") == []


def test_a_staff_number_is_reported_only_under_another_name(office):
    wrong = FILE.replace("720-555-0141", "303-555-0101")
    assert office.load("birch.yaml", wrong.replace("Dee Ford", "Ana Ruiz")).warnings == []
    office.change(office.one(Customer, name="Ana Ruiz"), name="Dee Ford")
    assert "is Ana Ruiz's number" in office.load("birch.yaml", wrong).warnings[0]


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("default_person: Ana Ruiz", "", "'default_person' is missing"),
        ("person: Ana Ruiz", "person: Anna", "line 5: default_person: 'Anna' is not on the team"),
        ("America/Denver", "America/Denvre", "line 2: timezone: .*America/Denver"),
        ("10:00-14:00", "10:00-2:00", "line 3: office_hours > sat: .*closes before it opens"),
        ("sat:", "fri:", "line 3: office_hours: the day 'friday' appears twice"),
        ("hold: off", "hlod: off", "line 7: settings > hlod: unknown key 'hlod'; perhaps 'hold'"),
        ("hold: off", "hold: on", "line 7: settings > hold: expected 'off', 'staff_answers' or 'all'"),
        ("303-555-0101", "555-0101", "line 9: team 1 > mobile: '555-0101' is not a phone number"),
        ("max@birch", "ana@birch", "team: the address 'ana@birch.example' appears twice"),
        ("$1,395", "1.395", "line 17: properties 1 > units 1 > rent: '1.395' is not an amount"),
        ("2027-03-11 15:00", "2027-03-11", "line 20: .*tour: .*not a day and a time"),
        ("email: Ana@birch.example, mobile: 303-555-0101", "admin: no", "needs an email or a phone"),
    ],
)
def test_a_broken_file_says_where_and_imports_nothing(office, old, new, error):
    with pytest.raises(ClaraError, match=rf"birch\.yaml.*{error}"):
        office.load("birch.yaml", FILE.replace(old, new))
    assert office.all(Company) == []


def test_two_companies_cannot_share_a_number(office):
    office.load("birch.yaml", FILE + "sms_number: 303-555-0150")
    with pytest.raises(ClaraError, match="already belongs to Birch Homes"):
        office.load("elm.yaml", FILE.replace("Birch", "Elm") + "sms_number: (303) 555-0150")


def test_unlawful_knowledge_in_a_company_file_is_left_out(office):
    report = office.load("birch.yaml", FILE.replace("opens in May", "building is adults only"))
    assert report.rejections[0].startswith("Birch Court, knowledge 2: it may exclude")
    assert office.one(Policy).text == "Parking: $50 a month."


def test_the_manual_describes_every_setting():
    manual = (Path(__file__).parents[2] / "docs" / "company.md").read_text(encoding="utf-8")
    assert [name for name in Settings.model_fields if f"`{name}`" not in manual] == []
