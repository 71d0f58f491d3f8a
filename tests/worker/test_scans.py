import io

import pytest

from tests.fixtures.jobs import KIND, RUDE, count, scan_file, stored, texts
from tirai.errors import TiraiError
from tirai_worker import scans, uploads
from tirai_worker.runner import run_until_idle
from tirai_worker.scans import PostedComment, ScanOptions
from tirai_worker.store import tables as t

VIDEO = "https://www.youtube.com/watch?v=abcdefghijk"


def test_a_link_never_names_a_file(store, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("rahasia")
    for link in (str(secret), secret.as_uri(), f"file:file:{secret}", "file:file:1"):
        with pytest.raises(TiraiError, match="is not a link"):
            scans.create_scan(store, [link])
    assert scans.count_scans(store) == 0


def test_a_bad_link_is_reported_and_a_repeated_one_is_read_once(store):
    scan = scans.create_scan(store, [VIDEO, "bukan tautan", "", "youtu.be/abcdefghijk"])
    good, bad = scans.list_targets(store, scan.id)
    assert (scan.state, good.state, bad.state) == ("running", "running", "failed")
    assert "bukan tautan" in bad.message


def test_stated_limits(store):
    with pytest.raises(uploads.TooLarge, match="5,000 targets"):
        scans.create_scan(store, [VIDEO] * 5001)
    with pytest.raises(uploads.TooLarge, match="20,000 comments"):
        scans.create_posted_scan(store, [PostedComment(text="a")] * 20_001)
    store.settings.max_upload_mb = 1
    with pytest.raises(uploads.TooLarge, match="1 MB"):
        uploads.save_upload(store, "big.txt", io.BytesIO(b"halo\n" * 300_000))
    assert count(store, t.uploads) == 0


def test_an_upload_is_refused_at_once_if_it_cannot_be_read(store):
    with pytest.raises(TiraiError, match="satu.*dua"):
        uploads.save_upload(store, "a.csv", io.BytesIO(b"satu,dua\nx y z,p q r\n"), column="tiga")
    with pytest.raises(TiraiError):
        uploads.save_upload(store, "empty.csv", io.BytesIO(b"text\n"))
    assert uploads.save_upload(store, "../..\\a.txt", io.BytesIO(b"halo")).name == "a.txt"


@pytest.mark.parametrize("stop", [scans.pause_scan, scans.cancel_scan])
def test_a_stopped_scan_waits_to_be_resumed(any_store, stop):
    scan_id = scan_file(any_store, texts(30))
    state = stop(any_store, scan_id).state
    run_until_idle(any_store)
    scan = scans.get_scan(any_store, scan_id)
    assert (scan.state, scan.reason, scan.comments) == (state, "user", 0)

    assert scans.resume_scan(any_store, scan_id).state == "running"
    run_until_idle(any_store)
    scan = scans.get_scan(any_store, scan_id)
    assert (scan.state, scan.comments, scan.progress) == ("done", 30, 1)
    for control in (stop, scans.resume_scan):
        with pytest.raises(scans.Conflict):
            control(any_store, scan_id)


def test_max_comments_is_exact(store):
    scan_id = scan_file(store, texts(2500), max_comments=2010)
    run_until_idle(store)
    assert [row.text for row in stored(store, scan_id)] == texts(2010)
    assert scans.get_scan(store, scan_id).state == "done"


def test_posted_comments_keep_only_links_to_their_platform(store):
    urls = [f"{VIDEO}&lc=a", "javascript:alert(1)", "https://example.com/watch?v=abcdefghijk"]
    posted = [PostedComment(text=RUDE, url=url) for url in urls]
    posted += [PostedComment(text=KIND, id="twice")] * 2
    scan = scans.create_posted_scan(store, posted, ScanOptions(), platform="youtube", url=VIDEO)
    run_until_idle(store)
    rows = stored(store, scan.id)
    assert [row.url for row in rows] == [urls[0], None, None, None]
    assert {row.container_id for row in rows} == {"abcdefghijk"}


def test_listing_and_unknown_ids(any_store):
    first = scans.create_scan(any_store, [VIDEO], ScanOptions(name="Satu"))
    watch = scans.create_scan(any_store, ["@kanal"], ScanOptions(watch=True))
    assert [scan.id for scan in scans.list_scans(any_store)] == [watch.id, first.id]
    assert [scan.name for scan in scans.list_scans(any_store, watch=False)] == ["Satu"]
    assert scans.count_scans(any_store, watch=True) == 1
    for service in (scans.get_scan, scans.list_targets, scans.cancel_scan, scans.delete_scan):
        for unknown in (0, 99, 2**40, 10**30):
            with pytest.raises(scans.NotFound):
                service(any_store, unknown)


def test_a_saved_key_wakes_the_scans_that_waited_for_it(any_store):
    waiting, stopped, other = (
        scans.create_scan(any_store, [link]).id for link in (VIDEO, VIDEO, "x:conversation:1")
    )
    run_until_idle(any_store)
    scans.pause_scan(any_store, stopped)
    assert scans.resume_for_access(any_store, "youtube") == [waiting]
    states = [scans.get_scan(any_store, scan_id).state for scan_id in (waiting, stopped, other)]
    assert states == ["running", "paused", "paused"]
