"""Sign-in links and sessions."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from clara.cli.sign_in import sign_in
from clara.clock import RealClock
from clara.errors import ClaraError
from clara.store.tables import Member, SignIn
from tests.standins.mind import ScriptedMind
from tests.web.visitors import HERE, Visitor, add_neighbour, link_for, parsed, words


@pytest.fixture
def office(stage):
    return stage(mind=ScriptedMind(), public_url=HERE)


def link_in(message):
    return next(word for word in message.text.split() if word.startswith(HERE))


def is_signed_in(visitor):
    return visitor.get("/team", follow_redirects=False).status_code == 200


def test_an_emailed_link_survives_a_scanner_works_once_and_leads_to_the_page_wanted(office):
    rosa, scanner, late = Visitor(office), Visitor(office), Visitor(office)
    rosa.submit("/knowledge", "main form", email=" Rosa@Juniper.example")
    (email,) = office.settle()
    link = link_in(email)
    assert (email.to, email.via) == ("Rosa", "email")

    scanner.head(link)
    assert scanner.get(link).status_code == 200
    assert not is_signed_in(scanner)
    token = late.read(link).select_one("[name=token]")["value"]

    assert words(parsed(rosa.submit(link, "main form")).h1) == "Knowledge"
    assert (late.get(link).status_code, late.post(link, data={"token": token}).status_code) == (410, 410)
    assert not is_signed_in(late)


def test_a_link_and_a_session_each_expire(office):
    ben, link = Visitor(office, "Ben"), link_for(office, "Rosa")
    rosa, start = Visitor(office), office.clock.now()

    office.clock.move_to(start + timedelta(minutes=14))
    token = rosa.read(link).select_one("[name=token]")["value"]
    office.clock.move_to(start + timedelta(minutes=15))
    assert "no longer works" in parsed(rosa.post(link, data={"token": token}), 410).h1.text
    assert (is_signed_in(rosa), is_signed_in(ben)) == (False, True)

    office.clock.move_to(start + timedelta(days=30))
    assert not is_signed_in(ben)


def test_asking_tells_nobody_who_is_on_the_team_and_cannot_flood_or_text_them(office):
    with office.store.write() as db:
        db.get_one(Member, office.person("Ben").id).bad_addresses = ["ben@juniper.example"]
        db.get_one(Member, office.person("Rosa").id).prefers = "sms"
    visitor, addresses = (
        Visitor(office),
        ["theo@mail.example", "ben@juniper.example", *["rosa@juniper.example"] * 5],
    )

    answers = {visitor.submit("/sign-in", "form", email=each).text.replace(each, "") for each in addresses}

    assert len(answers) == 1
    assert [(sent.to, sent.via) for sent in office.settle()] == [("Rosa", "email")] * 3
    assert "not an email address" in parsed(visitor.submit("/sign-in", "form", email="rosa"), 400).text


def test_only_the_sessions_own_secret_is_a_session_and_signing_out_ends_it(office):
    rosa, other = Visitor(office, "Rosa"), Visitor(office)
    secret = rosa.cookies["clara_session"]
    with office.store.read() as db:
        stored = db.scalars(select(SignIn.id)).one()

    for cookie, works in [
        (stored, False),
        (link_for(office, "Rosa").rpartition("/")[2], False),
        (secret, True),
    ]:
        other.cookies.set("clara_session", cookie)
        assert is_signed_in(other) == works
    rosa.submit("/team", ".account")
    assert (is_signed_in(rosa), is_signed_in(other)) == (False, False)


def test_a_removed_member_is_signed_out_and_their_link_is_dead(office):
    helen, ben, link = Visitor(office, "Helen"), Visitor(office, "Ben"), link_for(office, "Ben")
    assert is_signed_in(ben)

    team = parsed(helen.submit(f"/team/{office.person('Ben').id}/remove", "main form"))

    assert "Ben Okafor" not in team.text
    assert (is_signed_in(ben), ben.get(link).status_code) == (False, 410)
    ben.submit("/sign-in", "form", email="ben@juniper.example")
    assert office.settle() == []


def test_over_https_the_cookie_is_secure_and_a_link_leads_only_to_claras_own_pages(stage):
    office = stage(mind=ScriptedMind(), public_url="https://testserver")

    for elsewhere in ("//elsewhere.example", "https://elsewhere.example", "/%5Celsewhere.example"):
        rosa = Visitor(office, base_url="https://testserver")
        rosa.follow_redirects = False
        signed_in = rosa.submit(f"{link_for(office, 'Rosa')}?then={elsewhere}", "form")
        assert signed_in.headers["location"] == "/"
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(signed_in.headers["set-cookie"].split("; "))


def test_the_command_needs_one_member_to_have_the_address(office, monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("CLARA_HOME", str(office.clara.config.home))
    add_neighbour(office, tmp_path, "rosa@juniper.example")
    office.clock.now = RealClock().now

    for email, cause in [("theo@mail.example", "Nobody on the team"), ("rosa@juniper.example", "--company")]:
        with pytest.raises(ClaraError, match=cause):
            sign_in(email)
    sign_in("rosa@juniper.example", "Aspen Homes")

    link = capsys.readouterr().out.strip().removeprefix("http://localhost:8000")
    assert "Aspen Homes" in parsed(Visitor(office).submit(link, "form")).select_one(".account").text
