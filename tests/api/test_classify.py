import json
import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tirai
from tirai_api import limits

RUDE, KIND = "dasar goblok lu", "mantap bang videonya"


def classify(client, **body):
    return client.post("/v1/classify", data=json.dumps(body), content_type="application/json")


@pytest.mark.parametrize("sensitivity", ["lenient", "balanced", "strict"])
def test_gives_the_librarys_verdicts_in_order(client, sensitivity):
    texts = [RUDE, KIND, "", "anjir keren banget", RUDE]
    answer = classify(client, texts=texts, sensitivity=sensitivity).json
    assert answer["results"] == [v.to_dict() for v in tirai.classify(texts, sensitivity)]
    assert [result["flagged"] for result in answer["results"][:3]] == [True, False, False]
    assert answer["model"] == client.get("/healthz").json["model"]


def test_any_string_is_judged_as_the_library_judges_it(client):
    @given(st.lists(st.text(st.characters() | st.sampled_from("\0\ud83d")), max_size=4))
    def check(texts):
        sent = json.loads(json.dumps(texts))
        expected = [verdict.to_dict() for verdict in tirai.classify(sent)]
        assert classify(client, texts=texts).json["results"] == expected

    check()


def test_explains_on_request(client):
    text = "😀 dasar goblok lu"
    [result] = classify(client, texts=[text], explain=True).json["results"]
    assert any("goblok" in text[span["start"] : span["end"]] for span in result["spans"])


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        ({}, 400, "texts"),
        ({"texts": "halo"}, 400, "texts"),
        ({"texts": ["halo", 5]}, 400, "texts.1"),
        ({"texts": ["halo"], "sensitivity": "high"}, 400, "lenient"),
        ({"texts": ["halo"], "sensitivty": "strict"}, 400, "sensitivty"),
        ({"texts": ["halo"], "authors": []}, 400, "authors"),
        ({"texts": ["a"] * (limits.TEXTS + 1)}, 413, str(limits.TEXTS)),
        ({"texts": ["a"] * 101, "explain": True}, 413, str(limits.EXPLAINED_TEXTS)),
        ({"texts": ["a" * 3000] * 100, "explain": True}, 413, str(limits.EXPLAINED_CHARACTERS)),
        ({"texts": ["a", "a" * (limits.TEXT_CHARACTERS + 1)]}, 413, "texts.1"),
        ({"texts": ["a" * limits.BODY_BYTES]}, 413, "2 MB"),
    ],
)
def test_a_refusal_names_its_cause(client, body, status, named):
    response = classify(client, **body)
    assert response.status_code == status
    assert named in response.json["error"]["message"]


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"\xff\xfe\xfd", b"[]", b"[" * 100_000, b'{"\\ud800": 1}', b"9" * 5000],
    ids=lambda body: repr(body[:12]),
)
def test_a_broken_body_is_a_json_400(client, body):
    response = client.post("/v1/classify", data=body, content_type="application/json")
    assert (response.status_code, response.json["error"]["code"]) == (400, "invalid_request")


def test_takes_requests_right_at_the_limits(client):
    assert len(classify(client, texts=["a"] * limits.TEXTS).json["results"]) == limits.TEXTS
    assert classify(client, texts=["a" * limits.TEXT_CHARACTERS]).status_code == 200


def test_a_crash_is_a_json_500_whose_log_does_not_quote_the_text(app, client, caplog, monkeypatch):
    def crash(texts, *args, **kwargs):
        raise ValueError(texts)

    monkeypatch.setattr(app.extensions["tirai"], "classify", crash)
    with caplog.at_level(logging.DEBUG):
        response = classify(client, texts=[RUDE])
    assert (response.status_code, response.json["error"]["code"]) == (500, "internal_error")
    logged = str([vars(record) for record in caplog.records])
    assert "ValueError" in logged
    assert RUDE not in logged + response.text


def test_me_gives_the_scope_and_the_limits(app, client, client_with):
    assert client.get("/v1/me").json["scope"] == "classify"
    me = client_with(app, "submit").get("/v1/me").json
    assert (me["scope"], me["limits"]["texts"]) == ("submit", limits.TEXTS)


def test_unknown_routes_and_methods_are_json_errors(client):
    assert client.get("/v1/nothing").json["error"]["code"] == "not_found"
    response = client.get("/v1/classify")
    assert (response.status_code, "POST" in response.headers["Allow"]) == (405, True)
