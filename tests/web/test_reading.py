"""What the read-only pages say about two days in the office, on SQLite and on PostgreSQL."""

import pytest
from sqlalchemy import select

from clara.channels.sender import Refused
from clara.engine.failures import undelivered
from clara.harness.replay import SAMPLES
from clara.harness.stage import staged
from clara.store.tables import Customer, Outbound
from clara.web.pages import conversations, listing
from tests.conftest import TUESDAY_MORNING
from tests.standins.postgres import postgres  # noqa: F401
from tests.web.visitors import Visitor, busy_mind, parsed, play_two_days, words


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def office(request, temporal):
    url = request.getfixturevalue("postgres").fresh_database() if request.param == "postgresql" else ""
    options = {"mind": (mind := busy_mind()), "temporal": temporal, "database_url": url}
    with staged(SAMPLES / "company.yaml", TUESDAY_MORNING, **options) as office:
        play_two_days(office, mind)
        with office.store.write() as db:
            db.get_one(Customer, office.person("Dana").id).name = "Dana Muñoz"
            told = select(Outbound).filter_by(audience="staff", kind="notice").order_by(Outbound.arrival)
            undelivered(db, db.scalars(told).first(), Refused("The mailbox is full."), office.clock.now())
        office.settle()
        yield office


@pytest.fixture(scope="module")
def ben(office):
    return Visitor(office, "Ben")


def conversation(visitor, office, name):
    return visitor.read(f"/conversations/{office.person(name).id}")


def each(page, selector):
    return [words(part) for part in page.select(selector)]


def test_a_conversation_holds_its_matter_in_order_with_staff_messages_marked(ben, office):
    page = conversation(ben, office, "Priya")

    said = [words(entry.select_one("h2, .words")) for entry in page.select(".thread > li:not(.day)")]
    assert said[2:7] == [
        "How much is parking?",
        "I've asked our team and will get back to you as soon as I hear.",
        "How much is parking?",
        "I heard back from our team. Parking is $75.",
        "I have a correction from our team to what I told you earlier. Parking is $80.",
    ]
    matter = page.select_one(".matter")
    assert each(matter, ".standing dd") == ["Rosa Delgado", "Mar 2, 10:03 am", "Mar 2, 10:23 am"]
    assert each(matter, ".event b") == [
        "Clara opened this matter",
        "Rosa Delgado answered",
        "Rosa Delgado corrected the answer",
    ]
    remarks = [message for message in page.select(".message") if "flaky" in message.text]
    assert remarks
    assert all(each(message, ".meta .tag") == ["Internal"] for message in remarks)


def test_a_reply_shows_its_facts_and_an_unsent_draft_shows_why(ben, office):
    priya, theo = (conversation(ben, office, name) for name in ("Priya", "Theo"))

    assert each(priya, ".facts li")[0] == "Property sheet Cats and dogs are welcome, up to two per home."
    withdrawn, held = priya.select(".unsent:not(.internal)")
    assert "$40" in withdrawn.text
    assert each(withdrawn, ".status") == ["Withdrawn, not sent Staff answered anew."]
    assert "$45" in held.text
    assert each(held, ".status") == ["Held for approval The company holds such replies for approval."]
    assert each(theo, ".unsent .status") == ['Blocked by the guard No fact gives "$30".']


def test_the_link_in_a_message_to_staff_opens_the_matter(ben, office):
    with office.store.read() as db:
        ask = db.scalars(
            select(Outbound).filter_by(kind="ask").where(Outbound.text.contains("sauna"))
        ).first()
    (link,) = (word for word in ask.text.split() if word.startswith("http"))

    page = ben.read(link.removeprefix(office.clara.desk.public_url))

    assert words(page.h1) == "Is there a sauna?"
    assert each(page, ".standing dt") == ["Owner", "Opened", "Next deadline"]
    assert [line for line in each(page, ".event .detail") if line.endswith(("Delgado.", "Okafor."))] == [
        "Asked Rosa Delgado.",
        "Reminded Rosa Delgado.",
        "Passed to Ben Okafor.",
    ]
    assert page.select("main form") == []


def test_a_long_conversation_is_paged_and_loses_nothing(ben, office, monkeypatch):
    whole = sorted(each(conversation(ben, office, "Theo"), ".thread > li:not(.day)"))
    monkeypatch.setattr(conversations, "TURNS_SHOWN", 2)

    latest = conversation(ben, office, "Theo")
    earlier = ben.read(f"/conversations/{office.person('Theo').id}{latest.select_one('[rel=prev]')['href']}")

    assert earlier.select_one("[rel=prev]") is None
    assert sorted(each(earlier, ".thread > li:not(.day)") + each(latest, ".thread > li:not(.day)")) == whole


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("nair PRI", {"Priya Nair"}),
        ("MUÑOZ", {"Dana Muñoz"}),
        ("(720) 555-0142", {"Omar Haddad"}),
        ("theo@mail", {"Theo Lang"}),
        ("3c", {"Dana Muñoz"}),
        ("Sauna", {"Theo Lang", "Dana Muñoz"}),
        ("flaky", set()),
        ("%", set()),
        ("s_una / '", set()),
    ],
)
def test_a_search_finds_people_by_their_details_and_their_own_words(ben, search, found):
    assert set(each(parsed(ben.get("/conversations", params={"q": search})), ".who b")) == found


def test_a_search_finds_a_matters_number(ben, office):
    number = words(conversation(ben, office, "Priya").select_one(".eyebrow")).split()[2]

    assert each(parsed(ben.get("/conversations", params={"q": number.lower()})), ".who b") == ["Priya Nair"]


def test_the_list_is_paged_latest_first(ben, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 3)

    first = ben.read("/conversations?q=a")
    second = ben.read(first.select_one("[rel=next]")["href"])

    assert set(each(first, ".who b")[:2]) == {"Theo Lang", "Omar Haddad"}
    assert each(second, ".who b") == ["Dana Muñoz"]
    assert (second.select_one("[name=q]")["value"], second.select_one("[rel=next]")) == ("a", None)


def test_knowledge_says_who_taught_a_policy_what_it_replaced_and_its_uses(ben):
    (parking,) = ben.read("/knowledge?q=PARKING").select(".fact")

    assert "Parking is $80. Taught by Rosa Delgado · Mar 2" in words(parking)
    assert each(parking, ".history") == ["Replaced: Parking is $75."]
    assert each(parking, ".uses") == ["2 uses"]
    assert each(ben.read("/knowledge?show=history"), ".statement") == ["Parking is $75. Retracted"]
    assert "Only for Theo Lang" in words(ben.read("/knowledge?show=one-offs").select_one(".fact"))
    assert "waived" not in ben.get("/knowledge").text


def test_the_overview_counts_what_happened(ben):
    page = ben.read("/")

    figures = {panel["id"]: each(panel, ".figure") for panel in page.select(".panel")}
    assert figures == {
        "alone": ["33%"],
        "waits": ["10 min"],
        "promises": ["5"],
        "gaps": [],
        "blocks": ["1"],
        "failures": ["1"],
    }
    assert each(page, "#alone tr")[1:] == ["Mar 2 1 3", "Mar 3 1 1"]
    assert each(page, "#waits dd") == ["2", "1", "1", "0", "0"]
    gaps = each(page, "#gaps li")
    assert (gaps[0], len(gaps)) == ("Is there a sauna? 2 times", 4)
    assert "parking" not in " ".join(gaps)
    assert each(page, "#failures li a") == ["The mailbox is full."]


def test_an_earlier_period_has_only_the_promises_still_open(ben):
    assert each(ben.read("/?period=week&back=1"), ".figure") == ["5", "0", "0"]


def test_the_team_page_lists_what_is_with_each_person(ben):
    page = ben.read("/team")

    assert each(page, "[aria-label='Helen Marsh'] .briefs a") == ["Dana Muñoz My oven is broken"]
    assert each(page, "[aria-label='Rosa Delgado'] dd")[1:] == ["(303) 555-0101", "(303) 555-0100", "Email"]


@pytest.mark.parametrize(
    "address",
    ["/?back=-1", "/?period=year", "/conversations?page=0", "/knowledge?q=%00", f"/knowledge?page={10**20}"],
)
def test_a_malformed_address_is_told_which_part(ben, address):
    assert f"“{address.partition('?')[2].partition('=')[0]}”" in parsed(ben.get(address), 400).text
