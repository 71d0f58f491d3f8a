"""The real `tirai serve` process, over HTTP."""

import http.client
import json
import socket
import time
import urllib.error
import urllib.request
from urllib.parse import urlsplit

import pytest
import requests
from googleapiclient import discovery
from googleapiclient.errors import HttpError

from tests.api.server import serve
from tirai.settings import MEGABYTE

RUDE, KIND = "dasar goblok lu", "mantap bang videonya"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="module")
def server(folder):
    with serve(folder, env={"TIRAI_LOG_LEVEL": "debug", "TIRAI_MAX_UPLOAD_MB": "3"}) as running:
        yield running


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


def test_an_upload_is_scanned_with_no_worker_and_exported(server):
    files = {"file": ("komentar.csv", f"nama;komentar\nAni;{KIND}\nBudi;{RUDE}\n")}
    created = requests.post(f"{server.url}/v1/scans/upload", files=files, headers=server.owner)
    url = server.url + created.headers["Location"]
    until(lambda: requests.get(url, headers=server.owner).json()["state"] == "done")
    lines = requests.get(f"{url}/export", headers=server.owner).iter_lines()
    rows = [(row["nama"], row["text"], row["flagged"]) for row in map(json.loads, lines)]
    assert rows == [("Ani", KIND, False), ("Budi", RUDE, True)]


def test_judged_text_and_tokens_reach_neither_the_log_nor_the_disk(server, folder):
    text = "kalimat rahasia zxqv goblok"
    analysis = {"comment": {"text": text}, "requestedAttributes": {"TOXICITY": {}}}
    for body in ({"texts": [text], "explain": True}, {"texts": text}):
        requests.post(f"{server.url}/v1/classify", json=body, headers=server.owner)
    requests.post(f"{server.url}/v1alpha1/comments:analyze?key={server.token}", json=analysis)
    requests.get(server.login_url)
    routes = {json.loads(line).get("route") for line in server.log().splitlines()}
    assert {"/v1/classify", "/login"} <= routes
    kept = server.log().encode() + b"".join(p.read_bytes() for p in folder.iterdir() if p.is_file())
    assert b"zxqv" not in kept and server.token.encode() not in kept


def test_googles_client_works_with_only_the_url_and_key_changed(server):
    with discovery.build(
        "commentanalyzer",
        "v1alpha1",
        developerKey=server.token,
        discoveryServiceUrl=f"{server.url}/$discovery/rest?version=v1alpha1",
        static_discovery=False,
    ) as client:
        comments, comment = client.comments(), {"comment": {"text": RUDE}}
        answer = comments.analyze(body=comment | {"requestedAttributes": {"TOXICITY": {}}})
        assert answer.execute()["attributeScores"]["TOXICITY"]["summaryScore"]["value"] > 0.5

        scores = {"attributeScores": {"INSULT": {"summaryScore": {"value": 1}}}, "clientToken": "t"}
        assert comments.suggestscore(body=comment | scores).execute() == {"clientToken": "t"}

        with pytest.raises(HttpError) as refused:
            comments.analyze(body=comment | {"requestedAttributes": {"THREAT": {}}}).execute()
    assert refused.value.error_details[0]["errorType"] == "INVALID_REQUEST"


@pytest.mark.parametrize("path", ["/v1/classify", "/v1/scans/page", "/v1/scans/upload"])
def test_an_oversized_body_is_refused_before_it_is_sent(server, path):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=30)
    connection.request("POST", path, headers=server.owner | {"Content-Length": str(10**10)})
    response = connection.getresponse()
    assert (response.status, json.load(response)["error"]["code"]) == (413, "too_large")
    connection.close()


def test_a_client_that_sends_everything_first_still_reads_the_refusal(server):
    with pytest.raises(urllib.error.HTTPError, match="413") as refused:
        urllib.request.urlopen(f"{server.url}/v1/classify", b" " * (40 * MEGABYTE))
    refused.value.close()


def test_a_chunked_body_is_held_to_the_limit(server):
    def post(padding):
        chunks = iter([b'{"texts": ["halo"]}', b" " * padding])
        return requests.post(f"{server.url}/v1/classify", data=chunks).status_code

    assert (post(100), post(3 * MEGABYTE)) == (200, 413)


def test_a_taken_port_is_a_plain_error(server, run_tirai):
    result = run_tirai("serve", "--port", urlsplit(server.url).port)
    assert result.returncode == 1
    assert "--port" in result.stderr and "Traceback" not in result.stderr


def test_processes_share_metrics_and_all_end_with_a_killed_server(home):
    with serve(home, "--processes", "2") as server:
        for _ in range(20):
            requests.post(f"{server.url}/v1/classify", json={"texts": [RUDE, KIND]})
        assert "tirai_classified_comments_total 40.0" in requests.get(f"{server.url}/metrics").text
        server.process.kill()

        def port_is_free():
            with socket.socket() as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                try:
                    probe.bind(("127.0.0.1", urlsplit(server.url).port))
                except OSError:
                    return False
                return True

        assert until(port_is_free)
