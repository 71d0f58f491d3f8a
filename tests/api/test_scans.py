import io
import json

import pytest

from tirai.files import open_table
from tirai_worker.runner import run_until_idle

RUDE, KIND = "dasar goblok lu", "mantap bang videonya"
VIDEO = "https://www.youtube.com/watch?v=abcdefghijk"


def upload(client, content, name="komentar.csv", **form):
    return client.post("/v1/scans/upload", data={"file": (io.BytesIO(content), name), **form})


def test_a_submit_key_sends_a_page_that_only_the_owner_can_read(app, store, owner, client_with):
    extension = client_with(app, "submit")
    comments = [{"text": RUDE, "author": "@budi", "id": "c1"}, {"text": f"{KIND} \ud83d"}]
    page = {
        "url": VIDEO,
        "title": "é" * 300 + "\ud83d",
        "platform": "youtube",
        "comments": comments,
    }
    created = extension.post("/v1/scans/page", data=json.dumps(page)).json
    assert created["report_url"] == f"http://localhost/scans/{created['id']}"
    run_until_idle(store)

    url = f"/v1/scans/{created['id']}"
    assert extension.get(url).status_code == 403
    scan = owner.get(url).json
    assert (scan["state"], scan["comments"], scan["flagged"]) == ("done", 2, 1)


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_upload_export_and_delete(store, owner, format):
    content = f"a,b\n{KIND},{RUDE}\n{KIND},{KIND}\n".encode()
    assert "column" in upload(owner, content).json["error"]["message"]
    url = upload(owner, content, column="b").location
    run_until_idle(store)

    exported = owner.get(f"{url}/export?format={format}&flagged_only=true")
    assert exported.headers["Content-Disposition"].endswith(f'.{format}"')
    with open_table(exported.data, name=f"export.{format}") as table:
        assert [row["text"] for row in table] == [RUDE]

    assert owner.delete(url).status_code == 204
    assert owner.get(url).status_code == owner.get(f"{url}/export").status_code == 404


def test_uploads_have_their_own_limit(make_app, client_with):
    owner = client_with(make_app(max_upload_mb=3), "owner")
    line = b"halo semuanya\n"
    assert upload(owner, line * 200_000, "a.txt").status_code == 201
    refused = upload(owner, line * 300_000, "a.txt")
    assert (refused.status_code, "3 MB" in refused.json["error"]["message"]) == (413, True)
    assert "file" in owner.post("/v1/scans/upload", data={"name": "a"}).json["error"]["message"]


@pytest.mark.parametrize("route", ["/v1/scans", "/v1/watches"])
def test_a_target_is_never_a_file_or_any_other_url(owner, tmp_path, route):
    path = tmp_path / "comments.csv"
    path.write_text("text\nrahasia\n")
    for target in (str(path), path.as_uri(), f"file:file:{path}", "https://other.example/a.csv"):
        assert owner.post(route, json={"targets": [target]}).status_code == 400
    assert owner.get("/v1/scans").json == {"scans": [], "total": 0}


def test_watches_are_listed_and_controlled(make_app, client_with):
    owner = client_with(make_app(youtube_api_key="unused"), "owner")
    owner.post("/v1/scans", json={"targets": [VIDEO]})
    url = owner.post("/v1/watches", json={"targets": [VIDEO, "bukan tautan"]}).location
    assert [scan["watch"] for scan in owner.get("/v1/scans").json["scans"]] == [True, False]
    assert owner.get("/v1/watches").json["total"] == 1
    targets = owner.get(f"{url}/targets").json["targets"]
    assert [target["state"] for target in targets] == ["running", "failed"]

    states = [owner.post(f"{url}/{step}").json["state"] for step in ("pause", "resume", "cancel")]
    assert states == ["paused", "running", "cancelled"]
    assert owner.post(f"{url}/pause").json["error"]["code"] == "conflict"
