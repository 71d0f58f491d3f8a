import pytest

from tirai_worker.runner import run_until_idle

RUDE, KIND = "dasar goblok lu", "mantap bang videonya"


@pytest.fixture
def scan_id(store, owner):
    texts = [RUDE, RUDE, KIND, "bacot lu anjing tolol"]
    comments = [{"text": text, "author": "@budi"} for text in texts]
    created = owner.post("/v1/scans/page", json={"comments": comments})
    run_until_idle(store)
    return created.json["id"]


def test_one_decision_covers_a_group_and_becomes_a_correction(owner, scan_id):
    [item] = owner.get(f"/v1/comments?scan_id={scan_id}&search=goblok").json["items"]
    assert (item["text"], item["group_size"]) == (RUDE, 2)
    assert owner.get(f"/v1/comments/{item['id']}").json["spans"]

    decision = {"groups": [item["group"]], "decision": "dismissed"}
    assert owner.post("/v1/decisions", json=decision).json == {"count": 2}
    assert owner.get("/v1/comments/count").json == {"count": 1}
    owner.post("/v1/corrections", json={"text": "slot gacor", "labels": ["gambling"]})
    owner.post("/v1/corrections", json={"text": "dari X", "labels": [], "platform": "x"})
    lines = owner.get("/v1/corrections/export").text.splitlines()
    assert lines[1:] == [f"{RUDE},0,0,0", "slot gacor,0,0,1"]


def test_pages_follow_each_other(owner, scan_id):
    query = {"status": "all", "grouped": "false", "limit": 3}
    first = owner.get("/v1/comments", query_string=query).json
    second = owner.get("/v1/comments", query_string=query | {"after": first["next"]}).json
    assert len({item["id"] for item in first["items"] + second["items"]}) == 4
    assert second["next"] is None


@pytest.mark.parametrize("selection", [{}, {"everything": True, "filter": {"scan": 7}}])
def test_a_missing_or_misspelt_selection_decides_nothing(owner, scan_id, selection):
    assert (
        owner.post("/v1/decisions", json=selection | {"decision": "dismissed"}).status_code == 400
    )
    assert owner.get("/v1/comments/count").json == {"count": 3}


def test_reports(owner, scan_id):
    report = owner.get(f"/v1/report?scan_id={scan_id}").json
    assert (report["comments"], report["flagged"]) == (4, 3)
    assert report["offenders"][0]["name"] == "@budi"
    assert owner.get(f"/v1/evidence?scan_id={scan_id}").json["total"] == 3


def test_the_owners_rules_bear_on_the_very_next_verdict(owner, client):
    def judged():
        body = {"texts": [KIND, RUDE, "selamat pagi"], "authors": [None, "@Ani", "SLOT88GACOR"]}
        results = client.post("/v1/classify", json=body).json["results"]
        return [(result["flagged"], result.get("rule")) for result in results]

    before = judged()
    assert before == [(False, None), (True, None), (True, "author_name")]
    owner.post("/v1/rules", json={"kind": "blocked_word", "value": "mantap"})
    owner.post("/v1/rules", json={"kind": "trusted_author", "value": "@ani"})
    assert judged()[:2] == [(True, "blocked_word"), (False, "trusted_author")]
    for rule in owner.get("/v1/rules").json["rules"]:
        assert owner.delete(f"/v1/rules/{rule['id']}").status_code == 204
    assert judged() == before
