"""Scanning and acting through the API, against the YouTube stand-in."""

import pytest

from tirai_worker.runner import run_until_idle

RUDE, KIND = "dasar goblok lu", "mantap bang videonya"
VIDEO = "abcdefghijk"


@pytest.fixture
def rude(youtube, store, owner):
    """The stand-in's record of the one flagged comment of a finished scan."""
    key, _ = youtube.add_video(VIDEO, [RUDE, KIND])
    owner.post("/v1/scans", json={"targets": [f"https://youtu.be/{VIDEO}"]})
    run_until_idle(store)
    return youtube.comments[key]


def test_hold_shows_as_done_once_confirmed_and_can_be_undone(rude, youtube, store, owner):
    everything = {"everything": True}
    assert owner.post("/v1/actions/preview", json=everything).json["counts"] == {"hold": 1}
    assert owner.post("/v1/actions", json=everything).json["error"]["code"] == "not_connected"
    youtube.connect(store)

    [action] = owner.post("/v1/actions", json=everything).json["action_ids"]
    assert owner.get(f"/v1/actions/{action}").json["state"] == "pending"
    run_until_idle(store)
    assert (owner.get(f"/v1/actions/{action}").json["state"], rude.status) == (
        "done",
        "heldForReview",
    )
    assert owner.post("/v1/actions/retry", json={"ids": [action]}).json == {"count": 0}

    owner.post("/v1/actions/undo", json={"ids": [action]})
    run_until_idle(store)
    log = [(entry["action"], entry["undone"]) for entry in owner.get("/v1/actions").json["entries"]]
    assert (log, rude.status) == ([("publish", False), ("hold", True)], "published")
    assert owner.get("/v1/usage").json["youtube_units"] == youtube.used


def test_a_final_action_asks_first(rude, youtube, store, owner):
    youtube.connect(store)
    reject = {"everything": True, "action": "reject"}
    refused = owner.post("/v1/actions", json=reject)
    assert (refused.status_code, "final" in refused.json["error"]["message"]) == (409, True)
    assert owner.post("/v1/actions", json=reject | {"confirm": True}).status_code == 202
    run_until_idle(store)
    assert rude.status == "rejected"


def test_an_automatic_rule_needs_a_preview_and_an_undoable_action(rude, youtube, store, owner):
    youtube.connect(store)
    rule = {"label": "any", "min_score": 0}
    assert owner.post("/v1/automatic-rules", json=rule | {"action": "ban"}).status_code == 400
    url = f"/v1/automatic-rules/{owner.post('/v1/automatic-rules', json=rule).json['id']}"
    assert owner.patch(url, json={"enabled": True}).status_code == 409
    assert [item["text"] for item in owner.post(f"{url}/preview").json["items"]] == [RUDE]
    assert owner.patch(url, json={"enabled": True}).json["enabled"]
    owner.delete(url)
    assert owner.get("/v1/automatic-rules").json == {"rules": []}


def test_a_scan_that_waits_for_a_key_goes_on_once_one_is_saved(youtube, make_app, client_with):
    youtube.add_video(VIDEO, [RUDE, KIND])
    app = make_app(youtube_api_key=None)
    owner, store = client_with(app, "owner"), app.extensions["tirai"].store
    url = owner.post("/v1/scans", json={"targets": [f"https://youtu.be/{VIDEO}"]}).location
    run_until_idle(store)
    assert owner.get(url).json["state"] == "paused"
    owner.put("/v1/connections/youtube/key", json={"value": youtube.env["TIRAI_YOUTUBE_API_KEY"]})
    run_until_idle(store)
    assert owner.get(url).json["comments"] == 2


def test_a_platform_key_is_tried_first_and_never_shown(youtube, make_app, client_with):
    owner = client_with(make_app(youtube_api_key=None), "owner")
    url, key = "/v1/connections/youtube/key", youtube.env["TIRAI_YOUTUBE_API_KEY"]
    assert owner.put(url, json={"value": key}).status_code == 204
    assert owner.put(url, json={"value": "mistyped"}).status_code == 400
    response = owner.get("/v1/connections")
    assert [found["key"] for found in response.json["connections"]] == ["stored", None]
    assert key not in response.text
    owner.delete(url)
    assert owner.get("/v1/connections").json["connections"][0]["key"] is None
