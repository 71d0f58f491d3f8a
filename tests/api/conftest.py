import pytest

from tirai.settings import load_settings
from tirai_api.app import create_app
from tirai_worker import keys


@pytest.fixture
def make_app():
    apps = []

    def make(bound_to="127.0.0.1", **settings):
        apps.append(create_app(load_settings(**settings), bound_to))
        return apps[-1]

    yield make
    for app in apps:
        app.extensions["tirai"].store.close()


@pytest.fixture
def app(make_app):
    return make_app()


@pytest.fixture
def store(app):
    return app.extensions["tirai"].store


@pytest.fixture
def client(app):
    """A client on loopback, with no key."""
    return app.test_client()


@pytest.fixture
def client_with():
    """`client_with(app, "submit")` sends a new key of that scope."""

    def make(app, scope, rate_limit=None):
        key = keys.create_key(app.extensions["tirai"].store, "test", scope, rate_limit)
        client = app.test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {key}"
        return client

    return make


@pytest.fixture
def owner(app, client_with):
    return client_with(app, "owner")
