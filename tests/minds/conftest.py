import pytest

from tests.standins.models import STAND_INS, serve_model


@pytest.fixture(scope="module")
def servers():
    with serve_model("claude") as claude, serve_model("openai") as openai:
        yield {"claude": claude, "openai": openai}


@pytest.fixture
def claude(servers):
    return servers["claude"].reset()


@pytest.fixture
def openai(servers):
    return servers["openai"].reset()


@pytest.fixture(params=list(STAND_INS))
def api(request, servers):
    return servers[request.param].reset()
