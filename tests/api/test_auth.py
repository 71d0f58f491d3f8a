import re

import pytest
from flask_wtf.csrf import generate_csrf

from tirai_api.auth import public
from tirai_worker import keys

TEXTS = {"texts": ["halo"]}
PUBLIC = {"/healthz", "/openapi.json", "/$discovery/rest", "/login"}
CLASSIFY = {"/v1/classify", "/v1/me", "/v1alpha1/comments:analyze", "/metrics"}
SUBMIT = {"/v1/scans/page", "/v1/corrections", "/v1alpha1/comments:suggestscore"}


def reachable(app, client):
    """The API's routes that do not turn the client away."""
    found = set()
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith("/v1") or rule.rule in PUBLIC | CLASSIFY:
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                path = re.sub("<any[^>]*>", "x", re.sub("<int[^>]*>", "1", rule.rule))
                if client.open(path, method=method, json={}).status_code not in (401, 403):
                    found.add(rule.rule)
    return found | {"/login"}


def test_off_loopback_each_scope_opens_only_its_routes(make_app, client_with):
    app = make_app("0.0.0.0")
    assert reachable(app, app.test_client()) == PUBLIC
    assert reachable(app, client_with(app, "classify")) == PUBLIC | CLASSIFY
    assert reachable(app, client_with(app, "submit")) == PUBLIC | CLASSIFY | SUBMIT
    assert client_with(app, "owner").get("/v1/scans").status_code == 200


def test_on_loopback_only_judging_needs_no_key(app, client):
    assert reachable(app, client) == PUBLIC | CLASSIFY


@pytest.mark.parametrize("header", ["X-Forwarded-For", "Forwarded", "X-Real-IP"])
def test_a_proxy_does_not_open_loopback_to_everyone(client, header):
    assert client.post("/v1/classify", json=TEXTS, headers={header: "192.0.2.7"}).status_code == 401


def test_a_revoked_key_is_refused_at_once_even_on_loopback(app, store, client_with):
    client = client_with(app, "classify")
    assert client.post("/v1/classify", json=TEXTS).status_code == 200
    keys.revoke_key(store, keys.list_keys(store)[0].id)
    response = client.post("/v1/classify", json=TEXTS)
    assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize(
    ("bound_to", "host", "answered"),
    [
        ("127.0.0.1", "localhost:8765", True),
        ("127.0.0.1", "[::1]:8765", True),
        ("127.0.0.1", "TIRAI.example:443", True),
        ("127.0.0.1", "a.wild.example", True),
        ("127.0.0.1", "notwild.example", False),
        ("127.0.0.1", "localhost.other.example", False),
        ("127.0.0.1", "127.0.0.1.other.example", False),
        ("127.0.0.1", "other.example@localhost", False),
        ("127.0.0.1", "192.0.2.7", False),
        ("0.0.0.0", "192.0.2.7:8765", True),
        ("0.0.0.0", "other.example", False),
    ],
)
def test_host_check(make_app, bound_to, host, answered):
    app = make_app(bound_to, allowed_hosts="https://tirai.example, .wild.example")
    response = app.test_client().get("/healthz", headers={"Host": host})
    assert response.status_code == (200 if answered else 400)
    assert answered or "TIRAI_ALLOWED_HOSTS" in response.json["error"]["message"]


def test_sends_a_strict_policy_and_no_cors_headers(client):
    origin = {"Origin": "https://other.example", "Access-Control-Request-Method": "POST"}
    for method in ("OPTIONS", "POST"):
        headers = client.open("/v1/classify", method=method, json=TEXTS, headers=origin).headers
        assert not [name for name, _ in headers if name.startswith("Access-Control")]
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "unsafe" not in headers["Content-Security-Policy"]


@pytest.fixture
def token(store):
    return keys.owner_token(store, store.settings.get_secret_key())


def test_the_login_link_opens_a_session_that_needs_csrf_tokens(app, client, token):
    app.get("/test-token")(public(lambda: generate_csrf()))
    response = client.get(f"/login?token={token}")
    assert (response.status_code, response.location) == (303, "/")
    cookie = response.headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie and "Secure" not in cookie
    assert client.get("/v1/scans").status_code == 200

    assert client.post("/v1/scans/sample").json["error"]["code"] == "csrf"
    foreign = {"X-CSRFToken": app.test_client().get("/test-token").text}
    own = {"X-CSRFToken": client.get("/test-token").text}
    assert client.post("/v1/scans/sample", headers=foreign).status_code == 403
    assert client.post("/v1/scans/sample", headers=own).status_code == 201

    client.post("/logout", headers=own)
    assert client.get("/v1/scans").status_code == 401


def test_the_form_takes_the_whole_link(app, client, token):
    app.get("/test-token")(public(lambda: generate_csrf()))
    form = {"token": f" http://localhost/login?token={token}\n", "next": "/scans/3"}
    assert client.post("/login", data=form).status_code == 403
    form["csrf_token"] = client.get("/test-token").text
    assert client.post("/login", data=form).location == "/scans/3"


def test_the_cookie_is_secure_behind_https(client, token):
    response = client.get(f"/login?token={token}", headers={"X-Forwarded-Proto": "https"})
    assert "Secure" in response.headers["Set-Cookie"]


def test_login_redirects_only_within_the_site(client, token):
    for target in ("//other.example", "/\\other.example", "https://other.example", "/\t/o.example"):
        assert client.get("/login", query_string={"token": token, "next": target}).location == "/"


def test_only_an_owners_key_logs_in(client, store):
    for token in ("", "tirai_wrong", keys.create_key(store, "extension", "submit")):
        assert client.get(f"/login?token={token}").status_code == 401


def test_revoking_the_token_ends_its_sessions(client, store, token):
    client.get(f"/login?token={token}")
    keys.revoke_key(store, keys.list_keys(store)[0].id)
    assert client.get("/v1/scans").status_code == 401


def test_servers_with_no_shared_disk_share_a_session(make_app, postgres_url, tmp_path):
    shared = {"database_url": postgres_url, "secret_key": "the same on both"}
    one, other = (make_app(home=tmp_path / name, **shared) for name in ("one", "other"))
    token = keys.owner_token(one.extensions["tirai"].store, shared["secret_key"])
    cookie = one.test_client().get(f"/login?token={token}").headers["Set-Cookie"].partition(";")[0]
    response = other.test_client(use_cookies=False).get("/v1/scans", headers={"Cookie": cookie})
    assert response.status_code == 200
