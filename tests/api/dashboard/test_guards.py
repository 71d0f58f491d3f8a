"""For every page: the owner alone gets in, secrets stay in, and bad input is survived."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.api.dashboard.reading import words
from tests.standins.x import TOKEN
from tests.standins.youtube import KEY
from tirai_worker import keys, scans
from tirai_worker.runner import run_until_idle

FIELDS = ("do", "pick", "ids", "actions", "labels", "kind", "value", "label", "percent", "action")
FILTERS = ("scan_id", "status", "label", "search", "min_score", "group", "after", "author")
ODD = st.sampled_from(["", "1", "-1", "9" * 30, "nan", "1:zz", "²", "\0", "%s", "hold", "all"])


def addresses(app, method):
    found = [
        re.sub(r"<int:\w+>", "1", re.sub(r"<any\((\w+).*?>", r"\1", rule.rule))
        for rule in app.url_map.iter_rules()
        if re.match(r"dashboard\.(?!static|language)", rule.endpoint) and method in rule.methods
    ]
    assert len(found) > 10
    return found


def test_every_page_needs_the_owner(app, client, client_with):
    extension = client_with(app, "submit")
    for method in ("GET", "POST"):
        for address in addresses(app, method):
            answer = client.open(address, method=method)
            assert answer.status_code == 401 and 'name="token"' in answer.text, address
            assert extension.open(address, method=method).status_code == 403, address


def test_every_form_needs_its_token(app, client, store):
    client.get(f"/login?token={keys.create_key(store, 'test', 'owner')}")
    for address in addresses(app, "POST"):
        answer = client.post(address)
        assert answer.status_code == 403 and "Muat ulang" in words(answer), address


def test_no_page_shows_a_secret(app, english, store, youtube, x):
    for stand_in, good in ((youtube, KEY), (x, TOKEN)):
        stand_in.connect(store)
        english.post(f"/connections/{stand_in.platform}/key", data={"key": good})
    assert "Every saved key" in words(english.post("/connections/check", follow_redirects=True))
    for address in addresses(app, "GET"):
        assert "secret-" not in english.get(address).text, address


@pytest.mark.parametrize(
    "query, cause", [("error=access_denied", "cancelled or refused"), ("state=a&code=b", "too old")]
)
def test_a_sign_in_that_went_wrong_is_explained(english, query, cause):
    page = english.get(f"/connections/youtube/callback?{query}", follow_redirects=True)
    assert cause in words(page)


def test_the_extensions_key_is_shown_once_and_is_not_the_owners(app, english, store):
    (token,) = re.findall(r"tirai_\w{40,}", english.post("/extension").text)
    key = keys.find_key(store, keys.digest_of(token))
    assert key.scope == "submit" and token not in english.get("/extension").text
    for each in keys.list_keys(store):
        english.post(f"/extension/keys/{each.id}/revoke")
    assert [each.id for each in keys.list_keys(store) if each.revoked_at] == [key.id]


def test_odd_input_never_breaks_a_page(app, owner, store):
    scans.create_sample_scan(store)
    run_until_idle(store)
    forms = ["/review", "/rules", "/rules/automatic", "/log/undo", "/log/retry", "/scans/1/resume"]

    @settings(max_examples=100)
    @given(
        st.sampled_from(["/review", "/review/stamp", "/evidence", "/log", "/scans"]),
        st.dictionaries(st.sampled_from([*FILTERS, "page", "before", "state"]), ODD, max_size=2),
        st.sampled_from(forms),
        st.dictionaries(st.sampled_from([*FIELDS, "scan_id"]), ODD),
    )
    def check(page, query, form, fields):
        assert owner.get(page, query_string=query).status_code < 500
        assert owner.post(form, data=fields).status_code < 500

    check()
    for address in addresses(app, "GET"):
        assert owner.get(address.replace("/1", "/" + "9" * 30)).status_code < 500, address
