import pytest

from tirai_worker.runner import run_until_idle


@pytest.fixture
def app(youtube, x, make_app):
    """Made after the stand-ins, so that it reads their addresses."""
    return make_app()


@pytest.fixture
def english(owner):
    owner.get("/language/en")
    return owner


@pytest.fixture
def scan(english, store):
    """Sends the form for a new scan, lets the scan run, and returns its page's address."""

    def send(links="", **fields):
        answer = english.post("/scans/new", data={"links": links, **fields})
        assert answer.status_code == 303, answer.text
        run_until_idle(store)
        return answer.location

    return send
