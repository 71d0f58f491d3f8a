import csv
import io
import json

import pytest

import tirai
from tests.fixtures.jobs import KIND, RUDE, scan_file, texts
from tirai.errors import TiraiError
from tirai.files import open_table
from tirai_worker import exports, scans
from tirai_worker.runner import run_until_idle


def download(store, scan_id, format, **options):
    return b"".join(exports.stream_scan(store, scan_id, format, **options))


def test_a_files_rows_keep_their_own_columns(any_store):
    rows = [("a", "x", "Sri", RUDE), ("a", "y", "Ani", RUDE)]
    scan_id = scan_file(any_store, rows, ("id", "labels", "author", "komentar"))
    run_until_idle(any_store)
    first, second = map(json.loads, download(any_store, scan_id, "jsonl").splitlines())
    own = {"id": "a", "text": RUDE, "input_labels": "x", "author": "Sri", "komentar": RUDE}
    assert first == own | tirai.classify([RUDE])[0].to_dict()
    assert second["input_labels"] == "y"


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_every_format_has_every_row_in_order(store, tmp_path, monkeypatch, format):
    monkeypatch.setattr(exports, "_STEP", 7)
    scan_id, path = scan_file(store, texts(30)), tmp_path / f"out.{format}"
    run_until_idle(store)
    assert exports.export_scan(store, scan_id, path) == 30
    with open_table(path) as table:
        assert [row["text"] for row in table] == texts(30)
    with open_table(download(store, scan_id, format, flagged_only=True), path.name) as table:
        assert [row["text"] for row in table] == texts(30)[::10]


def test_platform_comments_have_links_and_no_cell_is_a_formula(store):
    posted = [scans.PostedComment(text="=1+1", id="55", author="@sri")]
    scan = scans.create_posted_scan(store, posted, platform="x", url="https://x.com/a/status/5")
    run_until_idle(store)
    [row] = csv.DictReader(io.StringIO(download(store, scan.id, "csv").decode("utf-8-sig")))
    assert (row["text"], row["author"]) == ("'=1+1", "'@sri")
    assert row["url"] == "https://x.com/i/status/55"


def test_an_empty_export_has_a_header_and_a_bad_request_fails_first(store):
    scan_id = scan_file(store, [KIND])
    run_until_idle(store)
    assert b"id,text,flagged" in download(store, scan_id, "csv", flagged_only=True)
    with pytest.raises(scans.NotFound):
        exports.stream_scan(store, 99, "csv")
    with pytest.raises(TiraiError, match="no format"):
        exports.stream_scan(store, scan_id, "pdf")
