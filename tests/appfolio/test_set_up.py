"""An operator sets the variables and runs the check."""

import pytest

from clara.appfolio.settings import accounts
from clara.errors import ClaraError
from clara.store.tables import Property

ONE = {"CLIENT_ID": "id", "CLIENT_SECRET": "secret", "DEVELOPER_ID": "developer", "URL": "http://127.0.0.1:9"}
TWO = ONE | {f"OAK_2_{name}": value for name, value in ONE.items()}


@pytest.fixture
def read(no_variables, monkeypatch):
    def read(variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"CLARA_APPFOLIO_{name}", value)
        return accounts()

    return read


def test_no_variables_mean_no_account(read):
    assert read({"CLIENT_ID": " "}) == []


def test_each_label_is_an_account(read):
    elm, oak = read(
        TWO | {"COMPANY": "Elm", "OAK_2_COMPANY": "Oak", "OAK_2_URL": "http://127.0.0.1:9/api/v0/"}
    )
    assert (elm.company, oak.company, oak.url) == ("Elm", "Oak", "http://127.0.0.1:9")


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        (ONE | {"CLIENT_SECRET": ""}, "CLARA_APPFOLIO_CLIENT_SECRET is not set"),
        (ONE | {"TIMEOUT": "soon"}, "CLARA_APPFOLIO_TIMEOUT"),
        (ONE | {"URL": "127.0.0.1"}, "CLARA_APPFOLIO_URL"),
        (ONE | {"DEVELOPER_ID": "“pasted”"}, "CLARA_APPFOLIO_DEVELOPER_ID"),
        (TWO | {"COMPANY": "Elm"}, "set CLARA_APPFOLIO_OAK_2_COMPANY"),
        (TWO | {"COMPANY": "Elm", "OAK_2_COMPANY": "elm"}, "already has"),
    ],
)
def test_a_mistake_names_its_variable(read, variables, cause):
    with pytest.raises(ClaraError, match=cause):
        read(variables)


def test_a_sound_set_up_passes_the_check_without_a_write(elm):
    assert elm.link.check() == []
    assert {request.method for request in elm.appfolio.seen} == {"GET"}


def test_the_check_names_each_person_who_cannot_be_given_a_card(elm):
    elm.dana["UserRole"], elm.maria["Email"] = "Accountant", "other@elm.example"
    dana, maria = elm.link.check()
    assert "Dana is Accountant" in dana and "Maria's email" in maria


@pytest.mark.parametrize("appfolio_id", [None, "17"])
def test_the_check_offers_the_ids_that_a_property_could_be_linked_to(elm, appfolio_id):
    elm.change(Property, "court", appfolio_id=appfolio_id)
    [problem] = elm.link.check()
    assert "Elm Court" in problem and f"{elm.court} (has unit 5A)" in problem


def test_the_check_notices_a_misspelt_company(elm):
    [problem] = elm.connect(COMPANY="Elms").check()
    assert "No company is called 'Elms'" in problem
