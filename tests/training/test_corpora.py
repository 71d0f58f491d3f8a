import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tirai.errors import TiraiError
from tirai_training import corpora, sources

DATA = b"text\nhalo\n"


@pytest.fixture
def origin(tmp_path, monkeypatch):
    """A stand-in for GitHub that holds one pinned file."""
    served = tmp_path / "served" / "owner" / "repo" / "abc"
    served.mkdir(parents=True)
    (served / "a file.csv").write_bytes(DATA)
    pinned = {"file": "set/a.csv", "repo": "owner/repo", "commit": "abc", "path": "a file.csv"}
    pinned["sha256"] = hashlib.sha256(DATA).hexdigest()
    monkeypatch.setattr(corpora, "sources", lambda: [pinned])
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}", served / "a file.csv"
        server.shutdown()


def test_a_file_is_fetched_once(origin, tmp_path):
    assert list(corpora.download(tmp_path / "got", origin[0])) == [("set/a.csv", True)]
    assert (tmp_path / "got/set/a.csv").read_bytes() == DATA
    assert list(corpora.download(tmp_path / "got", origin[0])) == [("set/a.csv", False)]


def test_a_changed_or_missing_file_is_refused(origin, tmp_path):
    url, file = origin
    file.write_bytes(b"other")
    with pytest.raises(TiraiError, match="SHA-256"):
        list(corpora.download(tmp_path / "got", url))
    file.unlink()
    with pytest.raises(TiraiError, match="404"):
        list(corpora.download(tmp_path / "got", url))
    assert not (tmp_path / "got").exists()


def test_a_missing_corpus_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("TIRAI_CORPORA", str(tmp_path))
    with pytest.raises(TiraiError, match="tirai corpora download"):
        corpora.rows("ibrohim2019/re_dataset.csv")


def test_every_file_that_is_read_is_pinned():
    read = {file for each in (sources.TRAINING | sources.HELD_OUT).values() for file in each.files}
    assert read <= {source["file"] for source in corpora.sources()}


def test_a_tweet_reads_as_a_browser_shows_it():
    saved = r"RT USER: USER kamu &amp; aku\nlucu \xf0\x9f\x98\x82 URL'"
    assert sources.shown(saved) == "kamu & aku lucu 😂"
