import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tirai_api.perspective import attributes, spans
from tirai_worker import keys
from tirai_worker.store import tables

ANALYZE, SUGGEST = "/v1alpha1/comments:analyze", "/v1alpha1/comments:suggestscore"
RUDE, KIND = "dasar goblok lu", "mantap bang videonya"


def asking(text=RUDE, names=("TOXICITY",), **more):
    return {"comment": {"text": text}, "requestedAttributes": dict.fromkeys(names, {}), **more}


def summaries(client, text, names):
    scores = client.post(ANALYZE, json=asking(text, names)).json["attributeScores"]
    return {name: score["summaryScore"]["value"] for name, score in scores.items()}


def stored_corrections(store):
    with store.read() as db:
        return [
            (row.text, row.hate, row.abusive) for row in db.execute(tables.corrections.select())
        ]


def test_attributes_follow_the_models_scores(client):
    names = (*attributes.NAMES, "TOXICITY_EXPERIMENTAL")
    rude, kind = summaries(client, RUDE, names), summaries(client, KIND, names)
    own = client.post("/v1/classify", json={"texts": [RUDE]}).json["results"][0]["scores"]
    assert tuple(rude) == names
    assert rude["TOXICITY"] == rude["TOXICITY_EXPERIMENTAL"] == max(own["hate"], own["abusive"])
    assert rude["GAMBLING_PROMOTION"] == own["gambling"]
    assert rude["INSULT"] > 0.5 > max(kind.values())


@pytest.mark.parametrize("text", ["wkwk", "🙏", "matur nuwun mas", " ", "\ud83d"])
def test_short_text_needs_no_language(client, text):
    answer = client.post(ANALYZE, data=json.dumps(asking(text, attributes.NAMES))).json
    assert answer["languages"] == answer["detectedLanguages"] == ["id"]


def test_spans_are_sentences_in_utf16_units_and_thresholds_drop_scores(client):
    body = asking(f"Halo 😀😀. {RUDE}!", spanAnnotations=True, clientToken="t1")
    answer = client.post(ANALYZE, json=body).json
    found = answer["attributeScores"]["TOXICITY"]["spanScores"]
    assert [(span["begin"], span["end"]) for span in found] == [(0, 10), (11, 27)]
    assert answer["clientToken"] == "t1"

    high = {"scoreThreshold": 0.5}
    body["requestedAttributes"] = {"TOXICITY": high, "GAMBLING_PROMOTION": high}
    scores = client.post(ANALYZE, json=body).json["attributeScores"]
    assert list(scores) == ["TOXICITY"]
    assert scores["TOXICITY"]["spanScores"] == found[1:]


@given(st.text("ab .!\n\r😀é", min_size=1))
def test_sentences_cover_the_text_at_their_offsets(text):
    units, found = text.encode("utf-16-le"), spans.sentences(text)
    assert all(units[2 * s.begin : 2 * s.end].decode("utf-16-le") == s.text for s in found)
    assert "".join("".join(span.text for span in found).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("body", "error_type"),
    [
        (asking(""), "COMMENT_EMPTY"),
        ({"requestedAttributes": {"TOXICITY": None}}, "COMMENT_EMPTY"),
        (asking("é" * 10_241), "COMMENT_TOO_LONG"),
        (asking("a" * 3_000_000), "COMMENT_TOO_LONG"),
        (asking(names=()), "NO_REQUESTED_ATTRIBUTES"),
        (asking(names=["TOXICITY", "THREAT"]), "INVALID_REQUEST"),
        (asking(names=["SPAM"]), "INVALID_REQUEST"),
        (asking(comment={"text": "a", "type": "HTML"}), "INVALID_REQUEST"),
        (asking(requestedAttributes={"TOXICITY": {"scoreType": "RAW"}}), "INVALID_REQUEST"),
        (asking(comment=5), "INVALID_REQUEST"),
        (asking(names=["INSULT"], languages=["xx"]), "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
    ],
)
def test_refuses_in_perspectives_form(client, body, error_type):
    response = client.post(ANALYZE, json=body)
    error = response.json["error"]
    assert (response.status_code, error["code"], error["status"]) == (400, 400, "INVALID_ARGUMENT")
    assert error["details"][0]["errorType"] == error_type


def test_drops_unsupported_attributes_on_request_but_never_toxicity(client):
    body = {
        "comment": {"text": RUDE},
        "requested_attributes": {"TOXICITY": {}, "THREAT": {}, "INSULT": {}},
        "drop_unsupported_attributes": True,
        "languages": ["en"],
    }
    answer = client.post(ANALYZE, json=body).json
    assert (list(answer["attributeScores"]), answer["languages"]) == (["TOXICITY"], ["en"])


def test_analyze_takes_any_key_on_loopback_and_a_real_one_elsewhere(make_app, client, store):
    assert client.post(f"{ANALYZE}?key=old-google-key", json=asking()).status_code == 200
    remote = make_app("0.0.0.0", rate_limit=1).test_client()
    assert remote.post(ANALYZE, json=asking()).json["error"]["status"] == "PERMISSION_DENIED"
    error = remote.post(f"{ANALYZE}?key=wrong", json=asking()).json["error"]
    assert (error["code"], error["details"][0]["reason"]) == (400, "API_KEY_INVALID")
    url = f"{ANALYZE}?key={keys.create_key(store, 'forum', 'classify')}"
    assert remote.post(url, json=asking(doNotStore=False)).status_code == 200
    assert remote.post(url, json=asking()).json["error"]["status"] == "RESOURCE_EXHAUSTED"
    assert stored_corrections(store) == []


def test_suggestscore_always_needs_a_key_and_stores_a_correction(client, store):
    scores = {"TOXICITY": {"summaryScore": {"value": 0}}}
    body = {"comment": {"text": RUDE}, "attributeScores": scores, "clientToken": "t2"}
    assert client.post(SUGGEST, json=body).status_code == 403
    assert client.post(f"{SUGGEST}?key=wrong", json=body).status_code == 400
    assert stored_corrections(store) == []
    key = keys.create_key(store, "forum", "submit")
    assert client.post(f"{SUGGEST}?key={key}", json=body).json == {"clientToken": "t2"}
    assert stored_corrections(store) == [(RUDE, 0, 0)]


@pytest.mark.parametrize(
    ("given_labels", "suggested", "expected"),
    [
        ([], {"TOXICITY": 1}, ["abusive"]),
        (["hate"], {"TOXICITY": 1}, ["hate"]),
        ([], {"TOXICITY": 1, "IDENTITY_ATTACK": 1}, ["hate"]),
        (["hate", "abusive", "gambling"], {"TOXICITY": 0}, ["gambling"]),
        (["abusive"], {"PROFANITY": 1, "INSULT": 0}, ["abusive"]),
        (["hate"], {"SEVERE_TOXICITY": 0}, ["hate"]),
    ],
)
def test_a_suggestion_changes_only_what_it_speaks_of(given_labels, suggested, expected):
    assert attributes.corrected_labels(given_labels, suggested) == expected


def test_discovery_names_the_address_that_was_called(make_app):
    client = make_app(allowed_hosts="tirai.example").test_client()
    headers = {"Host": "tirai.example:8443", "X-Forwarded-Proto": "https"}
    document = client.get("/$discovery/rest?version=v1alpha1", headers=headers).json
    assert document["rootUrl"] == "https://tirai.example:8443/"
    assert client.get("/$discovery/rest?version=v2").json["error"]["status"] == "NOT_FOUND"
