import json
import logging

import pytest

from tests.fixtures.jobs import KIND, RUDE, csv_bytes
from tirai_cli.main import main


@pytest.fixture
def tirai(capsys, monkeypatch):
    """Runs a command in this process, and gives its exit status and its output."""
    monkeypatch.setattr(logging, "basicConfig", lambda **_: None)

    def run(*arguments):
        with pytest.raises(SystemExit) as end:
            main(list(map(str, arguments)))
        return end.value.code, capsys.readouterr().out

    return run


@pytest.fixture
def file(tmp_path):
    (tmp_path / "comments.csv").write_bytes(csv_bytes([RUDE, KIND]))
    return tmp_path / "comments.csv"


def test_a_scans_life(tirai, file):
    assert tirai("scan", file, "--detach", "--name", "Coba") == (0, "1\n")
    assert tirai("scans", "pause", 1)[0] == tirai("scans", "cancel", 1)[0] == 0
    assert "cancelled" in tirai("scans", "list")[1]
    status, summary = tirai("scans", "resume", 1)
    assert status == 0 and "2 comments, 1 flagged (50.0%)" in summary
    assert tirai("scans", "follow", 1) == (0, summary)
    assert json.loads(tirai("scans", "show", 1, "--json")[1])["name"] == "Coba"
    assert json.loads(tirai("export", 1, "--flagged")[1])["text"] == RUDE
    assert tirai("scans", "delete", 1, "--yes")[0] == 0
    assert tirai("export", 1)[0] == "Error: There is no scan 1."


def test_a_quota_pause_says_until_when(youtube, tirai):
    youtube.add_video("abcdefghijk", [KIND] * 150)
    youtube.quota = 2
    status, summary = tirai("scan", "youtu.be/abcdefghijk")
    assert status == 1
    assert all(part in summary for part in ("100 comments", "Paused until", "scans resume 1"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "out.pdf"], "format"),
        (["-o", "no/such/folder.csv"], "folder does not exist"),
        (["--max-comments", 0], "--max-comments"),
        (["--column", "nope"], "nope"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_stored(tirai, file, options, cause):
    assert cause in tirai("scan", file, *options)[0]
    assert "No scans yet" in tirai("scans", "list")[1]


def test_the_output_never_replaces_the_input(tirai, file):
    assert tirai("scan", file, "-o", file)[0] == 2
    assert file.read_bytes() == csv_bytes([RUDE, KIND])


def test_workers_need_redis(tirai):
    assert "TIRAI_REDIS_URL" in tirai("worker")[0]
