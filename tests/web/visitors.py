"""The pages on a stage, and people who visit them."""

from datetime import timedelta

import yaml
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from clara.facts import Draft, Sentence
from clara.imports.company_file import import_company, read_company
from clara.store.tables import Company, Member
from clara.web.pages import access
from clara.web.server import make_app
from tests.standins.mind import ScriptedMind

HERE = "http://testserver"


class Visitor(TestClient):
    def __init__(self, office, name=None, base_url=HERE):
        super().__init__(make_app(office.clara), base_url=base_url)
        if name:
            self.submit(link_for(office, name).removeprefix(office.clara.desk.public_url), "main form")
            assert "clara_session" in self.cookies

    def read(self, address):
        return parsed(self.get(address))

    def token(self):
        return self.read("/team").select_one("[name=token]")["value"]

    def submit(self, address, selector, **changes):
        """Open a page and send one of its forms as a browser would, with `changes` typed in."""
        form = self.read(address).select_one(selector)
        data = {each["name"]: each.get("value", "") for each in form.select("input:not([type=checkbox])")}
        for box in form.select("[type=checkbox][checked]"):
            data.setdefault(box["name"], []).append(box["value"])
        for choice in form.select("select"):
            data[choice["name"]] = (choice.select_one("[selected]") or choice.option)["value"]
        return self.post(form.get("action", address), data=data | changes)


def parsed(response, status=200):
    assert response.status_code == status, response.text
    return BeautifulSoup(response.text, "lxml")


def words(part):
    return " ".join(part.get_text(" ").split())


def link_for(office, name):
    member, desk = office.person(name), office.clara.desk
    with office.store.write() as db:
        return access.new_link(db, db.get_one(Member, member.id), desk.public_url, office.clock.now())


def add_neighbour(office, folder, email):
    """A second company in the same database, whose admin is Vera."""
    company = {
        "company": "Aspen Homes",
        "timezone": "America/Denver",
        "office_hours": {"mon-fri": "09:00-17:00"},
        "default_person": "Vera Stone",
        "sms_number": "(303) 555-0900",
        "email": "clara@aspen.example",
        "team": [{"name": "Vera Stone", "role": "company_admin", "email": email, "admin": True}],
        "properties": [{"name": "Aspen Row"}],
    }
    (path := folder / "company.yaml").write_text(yaml.safe_dump(company))
    with office.store.write() as db:
        import_company(db, read_company(path), office.clock.now())


class Inventive(ScriptedMind):
    """Asked about the pool, its writer makes up a price."""

    def write(self, brief):
        draft = super().write(brief)
        invented = Sentence(text="A pool pass is $30.", fact_ids=draft.sentences[0].fact_ids)
        return Draft(sentences=(invented,)) if "pool" in draft.text else draft


def busy_mind():
    return Inventive("parking", "dog", "pool", "sauna", "storage", "deposit")


def play_two_days(office, mind):
    """On the first day four customers write and one needs nobody. On the second, two do and one chases."""
    office.text("Priya", "Are dogs allowed?")
    office.wait(timedelta(minutes=3))
    office.text("Priya", "How much is parking?")
    office.wait(timedelta(minutes=20))
    office.email("Rosa", mind.answer("Parking is $75. She seems flaky.", "Parking is $75."), re="Priya")
    office.email("Rosa", mind.answer("Sorry, parking is $80.", "Parking is $80."), re="Priya")
    office.text("Omar", "What does parking cost?")
    office.text("Theo", "Is there a sauna?")
    office.text("Dana", "Do you have a sauna?")
    office.text("Dana", mind.wants("needs_person", "My oven is broken", task="maintenance"))
    office.wait(timedelta(hours=2))
    office.email("Helen", mind.reads("handled", "I'll call her", handled="following_up"), re="Dana")
    office.text("Theo", "When is the pool open?")
    office.text("Theo", "Can you waive my deposit?")
    office.email("Rosa", mind.answer("Your deposit is waived.", scope="one_off"), re="Theo")
    office.text("Priya", "Is there storage?")
    with office.store.write() as db:
        db.get_one(Company, office.company.id).settings = {"hold": "staff_answers"}
    office.email("Rosa", mind.answer("Storage is $40."), re="Priya")
    office.email("Rosa", mind.answer("Storage is $45."), re="Priya")
    office.wait(timedelta(days=1))
    office.text("Omar", "And are dogs welcome?")
    office.text("Theo", "Any news on the sauna?")
