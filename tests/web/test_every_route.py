"""Rules that hold on every route. The routes are read from the routers, so a new one is held to them too."""

import pytest
from sqlalchemy import select

from clara.harness.replay import SAMPLES
from clara.harness.stage import staged
from clara.store.tables import Company, Customer, Member
from clara.web.pages import ROUTERS
from tests.conftest import TUESDAY_MORNING
from tests.standins.mind import ScriptedMind
from tests.web.visitors import HERE, Visitor, add_neighbour, link_for, parsed, words

ROUTES = [(method, route.path) for router in ROUTERS for route in router.routes for method in route.methods]
PRIVATE = [(method, path) for method, path in ROUTES if not path.startswith("/sign-in")]
PAGES = [path for method, path in PRIVATE if method == "GET"]
FORMS = [path for method, path in ROUTES if method == "POST"]
MARKUP = "\"'><xss a=b>{{7*7}}</textarea>"
FILLED_IN = {
    "name": "Ann Lee",
    "role": "leasing_agent",
    "email": "ann@juniper.example",
    "number": "(303) 555-0102",
    "back_on": "2027-04-01",
}


@pytest.fixture(scope="module")
def office(temporal, tmp_path_factory):
    """Markup is in a question, an answer, a policy and several names. Aspen Homes shares the database."""
    mind = ScriptedMind("sauna", "parking")
    with staged(
        SAMPLES / "company.yaml", TUESDAY_MORNING, mind=mind, temporal=temporal, public_url=HERE
    ) as office:
        office.text("Priya", f"Is there a sauna? {MARKUP}")
        office.email("Rosa", mind.answer(f"There is a sauna. {MARKUP}"), re="Priya")
        office.text("Priya", f"Is there parking? {MARKUP}")
        add_neighbour(office, tmp_path_factory.mktemp("aspen"), "vera@aspen.example")
        with office.store.write() as db:
            for table, name in ((Customer, "Priya"), (Member, "Ben"), (Member, "Rosa")):
                db.get_one(table, office.person(name).id).name = f"{name} {MARKUP}"
        yield office


@pytest.fixture(scope="module")
def address(office):
    """A route's address, with Juniper's own ids."""
    ids = {
        "customer_id": office.person("Priya").id,
        "matter_id": office.matters()[0].matter.id,
        "member_id": office.person("Ben").id,
        "phone": "mobile",
        "secret": link_for(office, "Rosa").rpartition("/")[2],
    }
    return lambda path: path.format_map(ids)


@pytest.fixture(autouse=True)
def the_team_is_unchanged(office):
    def rows():
        with office.store.read() as db:
            return [db.execute(select(table.__table__)).all() for table in (Member, Company)]

    before = rows()
    yield
    assert rows() == before


def test_nothing_is_visible_without_signing_in(office, address):
    stranger = Visitor(office)

    for method, path in PRIVATE:
        answer = stranger.request(method, address(path), data=FILLED_IN, follow_redirects=False)
        assert (answer.status_code, answer.text) == (303, ""), path
        assert answer.headers["location"].startswith("/sign-in"), path


def test_every_form_needs_this_browsers_own_token(office, address):
    helen, anothers = Visitor(office, "Helen"), Visitor(office, "Helen").token()

    for path in FORMS:
        for token in ({}, {"token": ""}, {"token": "é"}, {"token": anothers}):
            refusal = parsed(helen.post(address(path), data=FILLED_IN | token), 403)
            assert words(refusal.h1) == "That form is out of date", path


def test_a_non_admin_is_offered_no_form_and_can_post_none(office, address):
    ben = Visitor(office, "Ben")
    filled_in = FILLED_IN | {"token": ben.token(), "admin": "true"}

    for path in FORMS:
        if path.startswith("/team"):
            assert "Only an admin" in parsed(ben.post(address(path), data=filled_in), 403).h1.text, path
    for path in PAGES:
        assert 'method="post"' not in ben.get(address(path)).text.partition("<main")[2], path


def test_every_route_refuses_another_companys_ids(office, address):
    vera = Visitor(office, "Vera")
    filled_in, unknown = FILLED_IN | {"token": vera.token()}, vera.get("/matters/none")

    for method, path in PRIVATE:
        if "_id}" in path:
            answer = vera.request(method, address(path), data=filled_in)
            assert (answer.status_code, answer.text) == (404, unknown.text), path


def test_no_list_or_search_shows_another_companys_records(office, address):
    helen, vera = Visitor(office, "Helen"), Visitor(office, "Vera")
    number = words(helen.read(address("/matters/{matter_id}")).select_one(".heading p")).split("#")[1][:8]
    searches = [f"/conversations?q={search}" for search in ("priya", "sauna", "0143", number)]

    for path in ("/", "/conversations", "/knowledge", "/knowledge?q=sauna", "/team", *searches):
        assert ("xss" in helen.get(path).text, "xss" in vera.get(path).text) == (True, False), path
    assert [words(figure) for figure in vera.read("/").select(".figure")] == ["0", "0", "0"]


def test_markup_stays_text_and_nothing_comes_from_another_host(office, address):
    helen = Visitor(office, "Helen")
    answers = [helen.get(address(path)) for path in PAGES if path != "/team/new"]
    answers += [helen.get(path, params={"q": MARKUP + "z"}) for path in ("/conversations", "/knowledge")]
    answers += [
        helen.submit("/team/new", "main form", name=MARKUP, email=MARKUP),
        helen.submit(address("/team/{member_id}"), "[action$=work_phone]", number=MARKUP),
        helen.submit("/sign-in", "form", email=MARKUP),
    ]

    for answer in answers:
        page = parsed(answer, answer.status_code)
        assert "&lt;xss a=b&gt;{{7*7}}" in answer.text, answer.url
        assert page.select("xss, [a], script") == [], answer.url
        assert "default-src 'none'" in answer.headers["content-security-policy"]
    for asset in page.select("link, [src]"):
        source = asset.get("src") or asset["href"]
        assert source.startswith("/static/")
        assert helen.get(source).status_code == 200
