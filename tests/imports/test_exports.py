import csv
import io
from datetime import date, datetime, timedelta
from decimal import Decimal

import openpyxl
import pytest

from clara.errors import ClaraError
from clara.imports import spreadsheets
from clara.matters.matter import Matter
from clara.store import matters
from clara.store.database import Store
from clara.store.tables import Customer, Inbound, MatterRow, Member, Policy, Unit
from tests.standins.postgres import database_url, postgres  # noqa: F401

REPORTS = ("renewal_offers", "vacancies", "guest_cards", "rent_roll", "tenant_directory", "team")


def load_all(office):
    return office.load_paths(*(office.file(f"{name}.csv") for name in REPORTS))


def test_the_reports_make_one_picture_in_any_order(alder):
    assert [report.rejections for report in load_all(alder)] == [[]] * 6
    june = alder.one(Customer, mobile="+15125550121")
    assert (june.name, june.unit, june.rent, june.lease_ends) == (
        "June K. Abbott",
        "101",
        Decimal("1380.50"),
        date(2027, 5, 31),
    )
    assert june.offer == [{"months": 12, "rent": "1435"}, {"months": 6, "rent": "1520"}]
    assert june.offer_expires == date(2027, 4, 30)
    assert {(c.name, c.role) for c in alder.all(Customer) if c.id != june.id} == {
        *(("Cal Abbott", "resident"), ("Marisol Peña", "resident"), ("Kiln Works, LLC", "resident")),
        *(("Ada Okoye", "prospect"), ("Mina Sato", "prospect"), ("Felix Brandt", "applicant")),
    }
    assert alder.one(Customer, name="Kiln Works, LLC").mobile is None
    assert {(u.name, u.bedrooms, u.bathrooms, u.rent) for u in alder.all(Unit) if u.available_on} == {
        ("102", 1, 1, 1225),
        ("103", 2, 1.5, 1525),
    }
    assert alder.one(Member, name="Iván Cordero", role="leasing_agent").days_off == [0, 6]
    assert not any(report.changed for report in load_all(alder))


def resaved(text, change=lambda cell: cell, **dialect):
    saved = io.StringIO()
    csv.writer(saved, **dialect).writerows([*map(change, row)] for row in csv.reader(io.StringIO(text)))
    return saved.getvalue()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: resaved(text, delimiter=";"),
        lambda text: resaved(text, delimiter="\t"),
        lambda text: "\n".join(
            f"{number},{line}" if line else "" for number, line in enumerate(text.splitlines())
        ),
        lambda text: "\ufeffsep=,\r\nRent Roll\r\nAs of: 01/04/2027\r\n\r\n" + resaved(text),
        lambda text: resaved(text, lambda cell: f" {cell}\xa0"),
        lambda text: resaved(text, lambda cell: cell or "N/A"),
        lambda text: text.replace("Lease To", '"LEASE\nTO"').replace("Vacant-Unrented", "vacant unrented"),
        lambda text: text.replace("05/31/2027", "31-May-27").replace("03/31/2027", "2027-03-31 00:00:00"),
        lambda text: text.replace('"1,380.50"', "$1380.5").replace("\n101,", "\n0101,"),
        lambda text: text.replace("3 Units", text.splitlines()[0] + "\n3 Units"),
    ],
)
def test_a_rent_roll_reads_the_same_however_it_was_saved(alder, save):
    alder.load("rent_roll.csv")
    report = alder.load("rent_roll.csv", save(alder.sample("rent_roll.csv")))
    assert (report.counts, report.rejections) == (
        {"units": {"unchanged": 5}, "customers": {"unchanged": 3}},
        [],
    )


def test_a_workbook_with_a_title_and_typed_cells(alder):
    book = openpyxl.Workbook()
    book.active.append(["Notes for the owner"])
    sheet = book.create_sheet("Vacancies")
    for row in (["Unit Vacancy Detail"], [], ["Unit", "Unit Status", "Advertised Rent", "Available On"]):
        sheet.append(row)
    sheet.append([204, "Vacant-Unrented", 1499.5, datetime(2027, 2, 3)])
    book.save(alder.folder / "report.xlsx")
    (report,) = alder.load_paths(alder.folder / "report.xlsx", only="Mill House")
    assert alder.one(Unit, name="204", rent=Decimal("1499.50")).available_on == date(2027, 2, 3)
    assert report.warnings == ["The sheet 'Sheet' has no columns that Clara knows."]


def test_each_bad_row_is_named_and_the_rest_go_in(alder):
    report = alder.load(
        "cards.csv",
        "Name,Phone Number,Status,Source,Property\n"
        "Al Good,512-555-0140,Active,Web,Alder Flats\n"
        "Bo Short,555-0141,Active,Web,Alder Flats\n"
        "Cy Round,5.12556E+09,Active,Web,Alder Flats\n"
        "Di Far,512-555-0143,Active,Web,Elm Tower\n"
        "Ed Odd,512-555-0144,Dormant,Web,Alder Flats\n"
        "Comma, Flo,512-555-0145,Active,Web,Alder Flats\n",
    )
    causes = ["not a phone number", "has rounded", "'Elm Tower' is not in", "status 'Dormant'", "more cells"]
    for number, (rejection, cause) in enumerate(zip(report.rejections, causes, strict=True), 3):
        assert rejection.startswith(f"row {number}: ")
        assert cause in rejection
    assert alder.one(Customer).name == "Al Good"


@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        ("a.csv", "Unit,Available On\n1,03/04/2027\n2,25/04/2027", "row 3: '25/04/2027' puts the day first"),
        ("a.csv", "Unit,Available On\n1,03/04/2027", "does not say which property"),
        ("a.csv", "Unit,Available On,Available On\n1,03/04/2027,04/04/2027", "two columns named"),
        ("a.csv", 'Question,Answer\nPets?,"Yes\nGym?,No\n', "line 2: a quotation mark is opened"),
        ("a.csv", "Tenant,Unit,Policy\nJune Abbott,101,HO-4 1234", "no row has the columns"),
        ("a.txt", "Who\tOwes\nJune Abbott\t300\nCal Abbott\t20", "looks like a table"),
        ("a.csv", "", "no row has the columns"),
        ("a.xlsx", "Unit,Available On", "cannot be read as an xlsx"),
        ("a.pdf", "%PDF", "Save it as one of those"),
    ],
)
def test_a_file_that_cannot_be_read_stops_every_file(alder, name, text, error):
    with pytest.raises(ClaraError, match=error):
        alder.load_paths(alder.file("team.csv"), alder.file(name, text))
    assert len(alder.all(Member)) == 1


def test_a_unit_that_a_spreadsheet_mangled_is_rejected(alder):
    report = alder.load(
        "a.csv", "Unit,Available On\n2.00E+01,2027-03-04\n#REF!,2027-03-04", only="Mill House"
    )
    assert (len(report.rejections), alder.all(Unit)) == (2, [])


def test_too_many_rows_are_refused(alder, monkeypatch):
    monkeypatch.setattr(spreadsheets, "MOST_ROWS", 3)
    with pytest.raises(ClaraError, match="over 3 rows"):
        alder.load("guest_cards.csv")


def test_another_encoding_is_refused_until_it_is_named(alder):
    path = alder.folder / "team.csv"
    path.write_text(alder.sample("team.csv"), encoding="cp1252")
    with pytest.raises(ClaraError, match="line 3: this is not UTF-8"):
        alder.load_paths(path)
    alder.load_paths(path, encoding="cp1252")
    assert alder.one(Member, email="ivan@alder.example").name == "Iván Cordero"


def test_a_directory_saved_as_text_is_not_taken_for_knowledge(alder):
    report = alder.load("tenants.txt", resaved(alder.sample("tenant_directory.csv"), delimiter="\t"))
    assert (report.kind, alder.all(Policy)) == ("tenant directory", [])


def test_naming_a_property_leaves_out_the_others(alder):
    alder.load("guest_cards.csv", only="mill house")
    assert alder.one(Customer).name == "Mina Sato"


def test_a_unit_that_leaves_the_vacancy_report_is_no_longer_offered(alder):
    alder.load("vacancies.csv")
    later = alder.sample("vacancies.csv").replace("04/10/2027", "soon").replace("Flats,103", "Flats,104")
    alder.load("vacancies.csv", later)
    assert {unit.name for unit in alder.all(Unit) if unit.available_on} == {"102", "104"}


def test_a_rent_roll_alone_does_not_make_an_empty_unit_look_leased(alder):
    alder.load("rent_roll.csv")
    assert {unit.name for unit in alder.all(Unit) if alder.now - unit.as_of > timedelta(days=7)} == {
        "102",
        "103",
    }


def test_a_household_that_shares_a_phone_stays_two_people(alder):
    shared = alder.sample("tenant_directory.csv").replace("555-0122", "555-0121")
    report = alder.load("tenant_directory.csv", shared)
    assert "Cal Abbott has the same mobile as June K. Abbott" in report.warnings[0]
    assert not alder.load("tenant_directory.csv", shared).changed
    assert alder.one(Customer, mobile="+15125550121").name == "June K. Abbott"


def test_a_guest_card_with_a_residents_name_gets_none_of_their_records(alder):
    alder.load("rent_roll.csv")
    alder.load("guest_cards.csv", alder.sample("guest_cards.csv").replace("Okoye, Ada", "Abbott, June"))
    assert alder.one(Customer, mobile="+15125550131").rent is None


def test_a_resident_who_texted_before_their_number_was_known_keeps_both_halves(alder):
    alder.load("rent_roll.csv")
    alder.add(Customer, id="stranger", mobile="+15125550121", last_message_at=alder.now)
    alder.load("tenant_directory.csv")
    alder.load("rent_roll.csv")
    assert alder.one(Customer, name="June K. Abbott", rent=Decimal("1380.50")).id == "stranger"


def test_one_prospect_on_two_rows_is_stable(alder):
    twice = alder.sample("guest_cards.csv") + '"Okoye, Ada",,(512) 555-0131,,Active,Website,Mill House\n'
    alder.load("guest_cards.csv", twice)
    assert not alder.load("guest_cards.csv", twice).changed
    assert alder.one(Customer, name="Ada Okoye").email == "ada@mail.example"


def wait_on_staff(office, customer, monkeypatch):
    office.add(
        MatterRow,
        id="m1",
        customer_id=customer.id,
        token="t",
        state="human_owned",
        owner_id="o",
        path="handoff",
        asked="?",
        opened_at=office.now,
        body={},
    )
    monkeypatch.setattr(matters, "open_matters_of", lambda db, customer_id: [Matter.model_construct(id="m1")])


def test_an_application_reaches_the_open_matter_once(alder, monkeypatch):
    alder.load("guest_cards.csv")
    wait_on_staff(alder, alder.one(Customer, name="Ada Okoye"), monkeypatch)
    for _ in range(2):
        alder.load(
            "guest_cards.csv", alder.sample("guest_cards.csv").replace("Active,Website", "Applied,Website")
        )
    assert "application" in str(alder.one(Inbound, thread="matter:m1").data)
    assert alder.one(Customer, name="Ada Okoye").role == "applicant"


def test_a_signed_renewal_ends_the_offer_and_reaches_the_open_matter(alder, monkeypatch):
    load_all(alder)
    wait_on_staff(alder, alder.one(Customer, name="June K. Abbott"), monkeypatch)
    header = "Unit,Tenant,Previous Rent,Rent,Status\n"
    alder.load("last_year.csv", header + "101,June Abbott,1300,1380.50,Renewed", only="Alder Flats")
    assert alder.one(Customer, name="June K. Abbott").offer
    alder.load("this_year.csv", header + "101,June Abbott,1380.50,1435,Renewed", only="Alder Flats")
    assert alder.one(Customer, name="June K. Abbott").offer == []
    assert "lease" in str(alder.one(Inbound, thread="matter:m1").data)


def test_one_bad_term_holds_back_the_whole_offer(alder):
    alder.load("tenant_directory.csv")
    report = alder.load("renewal_offers.csv", alder.sample("renewal_offers.csv").replace("6 months", "short"))
    assert report.rejections == ["row 3: the term 'short' is not a number of months"]
    assert alder.one(Customer, name="June K. Abbott").offer == []


def test_an_offer_to_a_stranger_says_what_to_import_first(alder):
    assert "import the tenant directory first" in alder.load("renewal_offers.csv").rejections[0]


def test_the_reports_import_alike_on_each_database(office, database_url):  # noqa: F811
    office.store.close()
    office.store = Store(database_url)
    office.store.migrate()
    office.load("company.yaml")
    load_all(office)
    office.load("faq.md", only="Mill House")
    assert not any(report.changed for report in (*load_all(office), office.load("faq.md", only="Mill House")))
    assert [len(office.all(table)) for table in (Member, Customer, Unit, Policy)] == [3, 7, 5, 7]
