import json
import logging
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from urllib.parse import parse_qs, urlsplit

import pytest
from pydantic import SecretStr

from tests.fixtures.jobs import texts
from tests.fixtures.platforms import LINK, VIDEO, Run, dump, scanned
from tests.standins.server import Answer
from tests.standins.x import TOKEN
from tests.standins.youtube import KEY
from tirai.errors import TiraiError
from tirai_worker import scans
from tirai_worker.collectors.base import Pause, Retry
from tirai_worker.credentials import oauth, status, vault


@pytest.fixture
def keyless(youtube, x, store):
    store.settings.youtube_api_key = store.settings.x_bearer_token = None
    return store


def test_a_missing_key_says_how_to_obtain_one(keyless):
    with pytest.raises(Pause, match="console.cloud.google.com.*TIRAI_YOUTUBE_API_KEY"):
        Run(keyless, LINK).open()
    with pytest.raises(Pause, match="console.x.com.*TIRAI_X_BEARER_TOKEN"):
        Run(keyless, "x:search:a").open()


def test_a_pasted_key_is_cleaned_and_the_environment_wins(youtube, keyless):
    vault.save_key(keyless, "youtube", f' "{KEY}"\n')
    vault.save_key(keyless, "x", f"Bearer {TOKEN}")
    assert [check.state for check in status.check(keyless)] == ["ok", "missing"] * 2
    keyless.settings.youtube_api_key = SecretStr("wrong")
    assert [found.key for found in status.connections(keyless)] == ["environment", "stored"]
    assert status.check(keyless)[0].state == "refused"
    vault.forget_key(keyless, "x")
    assert vault.get_key(keyless, "x") is None
    with pytest.raises(TiraiError, match="one word"):
        vault.save_key(keyless, "x", "a\r\nHeader: b")


@pytest.mark.parametrize("platform, good", [("youtube", KEY), ("x", TOKEN)])
def test_a_refused_key_is_not_kept_and_replaces_none(keyless, platform, good):
    for kept in (None, good):
        with pytest.raises(TiraiError, match="refused"):
            status.save_tested_key(keyless, platform, "mistyped")
        assert vault.get_key(keyless, platform) == kept
        assert status.save_tested_key(keyless, platform, good).state == "ok"


def test_a_key_is_kept_when_the_fault_is_not_its_own(youtube, x, keyless):
    youtube.fail("channels", Answer(503, {}))
    x.fail("rules", Answer(402, {}))
    for platform, key in (("youtube", KEY), ("x", TOKEN)):
        assert status.save_tested_key(keyless, platform, key).advice
        assert vault.get_key(keyless, platform) == key


def test_a_key_that_stops_working_shows_as_refused(keyless):
    vault.save_key(keyless, "youtube", "revoked")
    scanned(keyless, LINK)
    assert [found.key_refused for found in status.connections(keyless)] == [True, False]
    status.save_tested_key(keyless, "youtube", KEY)
    scans.resume_for_access(keyless, "youtube")
    assert not status.connections(keyless)[0].key_refused


def test_no_secret_is_readable_in_the_database_or_the_logs(youtube, x, any_store, caplog):
    caplog.set_level(logging.DEBUG)
    vault.save_key(any_store, "youtube", KEY)
    connections = [youtube.connect(any_store), x.connect(any_store)]
    checks = status.check(any_store)
    assert [(c.login, c.account) for c in connections] == [
        ("connected", "@kanal"),
        ("connected", "@pemilik"),
    ]
    assert ({check.state for check in checks}, x.sold) == ({"ok"}, [])
    assert "secret-" not in f"{dump(any_store)} {caplog.text} {connections} {checks}"

    any_store.settings.secret_key = SecretStr("another installation's")
    assert [found.login for found in status.connections(any_store)] == [None, None]


def test_a_login_attempt_needs_its_state_and_serves_once(youtube, store):
    client = {"client_id": "id", "client_secret": "secret-of-client", "token_uri": "ignored"}
    oauth.save_client_file(store, json.dumps({"installed": client}))
    url = oauth.begin(store, "youtube", "http://127.0.0.1/back")
    asked = parse_qs(urlsplit(url).query)
    assert (asked["access_type"], asked["scope"]) == (["offline"], [youtube.scope])
    state, code = youtube.consent(url)
    with pytest.raises(TiraiError, match="unknown"):
        oauth.finish(store, "youtube", "lain\ud800", code)
    assert oauth.finish(store, "youtube", state, code).login == "connected"
    with pytest.raises(TiraiError, match="unknown"):
        oauth.finish(store, "youtube", state, code)

    oauth.disconnect(store, "youtube")
    assert (status.connections(store)[0].login, youtube.refresh_tokens) == (None, set())


def test_mistakes_in_connecting_are_named(youtube, store):
    with pytest.raises(TiraiError, match="client first"):
        oauth.begin(store, "youtube", "http://127.0.0.1/back")
    for content in (b"\xff", b"[]", b'{"type": "service_account"}', b'{"web": 3}'):
        with pytest.raises(TiraiError, match="not an OAuth client file"):
            oauth.save_client_file(store, content)
    youtube.fail("token", Answer(401, {"error": "invalid_client"}))
    with pytest.raises(TiraiError, match="Save the client again"):
        youtube.connect(store)
    assert not status.connections(store)[0].has_client
    youtube.scope = "openid"
    with pytest.raises(TiraiError, match="tick every box"):
        youtube.connect(store)


def test_a_token_that_dies_is_renewed_and_a_dead_login_asks_to_reconnect(youtube, keyless):
    ids = youtube.add_video(VIDEO, texts(350))
    youtube.connect(keyless)
    run = Run(keyless, LINK)
    pages = run.open()
    run.take(next(pages)), run.take(next(pages))
    youtube.access_tokens.clear()
    assert len(run.take(next(pages)).comments) == 100

    youtube.access_tokens.clear()
    youtube.fail("token", Answer(503, {}))
    with pytest.raises(Retry):
        run.to_end()
    assert status.connections(keyless)[0].login == "connected"

    youtube.refresh_tokens.clear()
    with pytest.raises(Pause, match="Connect it again.*7 days"):
        run.to_end()
    assert status.connections(keyless)[0].login == "expired"
    youtube.connect(keyless)
    assert run.to_end().ids == ids


def test_two_workers_renewing_a_single_use_token_keep_the_login(x, any_store):
    x.connect(any_store)
    login, together = oauth.StoredLogin(any_store, "x"), Barrier(2)
    stale = login.token()
    x.on("token", lambda request, serve: (together.wait(), serve(request))[1], times=2)
    with ThreadPoolExecutor(2) as pool:
        pool.submit(login.renew, stale), pool.submit(login.renew, stale)
    assert login.renew(login.token()) in x.access_tokens - {stale}
