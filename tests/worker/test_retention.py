from datetime import timedelta

import pytest
import sqlalchemy as sa

from tests.fixtures.jobs import (
    RUDE,
    assert_totals_are_true,
    change,
    count,
    scan_file,
    stored,
    texts,
)
from tirai_worker import retention, scans
from tirai_worker.runner import run_until_idle
from tirai_worker.store import now
from tirai_worker.store import tables as t


def post(store, platform):
    comment = scans.PostedComment(
        text=f"{RUDE} kata{platform}", id="1", author="Budi", author_id="7"
    )
    return scans.create_posted_scan(store, [comment], platform=platform).id


def on_disk(home):
    return b"".join(path.read_bytes() for path in home.glob("tirai.db*"))


def sweep_after(store, monkeypatch, **time):
    monkeypatch.setattr(retention, "now", lambda: now() + timedelta(**time))
    retention.sweep(store)


def test_platform_text_goes_when_its_terms_say_and_the_rest_stays(any_store, monkeypatch):
    store = any_store
    ids = post(store, "x"), post(store, "youtube"), scan_file(store, [RUDE])
    run_until_idle(store)
    change(store, t.comments, decision="confirmed")
    left = [(scans.get_scan(store, n).expires_at or now()) - now() for n in ids]
    assert [round(time / timedelta(hours=1)) for time in left] == [24, 720, 0]
    assert [scan.id for scan in scans.list_expiring(store)] == list(ids[:2])
    assert [scan.id for scan in scans.list_expiring(store, now() + timedelta(2))] == [ids[0]]

    for hours, gone in ((23, 0), (25, 1), (719, 1), (721, 2), (100_000, 2)):
        sweep_after(store, monkeypatch, hours=hours)
        assert [stored(store, n)[0].text is None for n in ids] == [n < gone for n in range(3)]
    [row] = stored(store, ids[0])
    assert (row.author_name, row.external_id, row.decision) == (None, "1", "confirmed")
    assert row.flagged and scans.get_scan(store, ids[0]).expires_at is None
    assert_totals_are_true(store, ids[0])
    with store.read() as db:
        assert "Budi" not in db.scalars(sa.select(t.totals.c.title)).all()


def test_comments_that_still_wait_are_judged_and_then_expire(any_store, monkeypatch):
    ids = post(any_store, "x"), post(any_store, "youtube")
    sweep_after(any_store, monkeypatch, hours=25)
    [row] = stored(any_store, ids[0])
    assert (row.text, row.author_name, row.flagged) == (None, None, True)
    assert [scans.get_scan(any_store, n).state for n in ids] == ["done", "running"]


@pytest.mark.parametrize("given_up", [True, False])
def test_comments_that_cannot_be_judged_in_time_are_deleted(store, home, monkeypatch, given_up):
    scan_id = post(store, "x")
    store.settings.model = home / "missing.tirai"
    if given_up:
        change(store, t.batches, run_at=None)
        change(store, t.targets, reason="judging", message="It failed.")
    sweep_after(store, monkeypatch, hours=25)
    assert b"katax" not in on_disk(home)
    [target] = scans.list_targets(store, scan_id)
    assert ([notice.code for notice in target.notices], target.reason) == (["expired"], None)
    assert scans.get_scan(store, scan_id).state == "done"
    assert_totals_are_true(store, scan_id)


def test_the_name_of_an_author_without_an_id_goes_too(store, home, monkeypatch):
    scans.create_posted_scan(store, [scans.PostedComment(text=RUDE, author="Budi")], platform="x")
    run_until_idle(store)
    sweep_after(store, monkeypatch, hours=25)
    assert b"Budi" not in on_disk(home)


def test_deleted_text_is_nowhere_on_disk(store, home, monkeypatch):
    post(store, "x")
    deleted = post(store, "youtube")
    run_until_idle(store)
    assert b"katax" in on_disk(home)
    sweep_after(store, monkeypatch, hours=25)
    assert b"katax" not in on_disk(home) and b"katayoutube" in on_disk(home)
    scans.delete_scan(store, deleted)
    assert b"katayoutube" not in on_disk(home)


def test_deleting_a_scan_deletes_its_comments_and_no_others(any_store, monkeypatch):
    monkeypatch.setattr(retention, "_STEP", 7)
    judged, kept = scan_file(any_store, texts(30)), scan_file(any_store, texts(5))
    run_until_idle(any_store)
    for scan_id in (judged, scan_file(any_store, texts(3)), post(any_store, "x")):
        scans.delete_scan(any_store, scan_id)
        with pytest.raises(scans.NotFound):
            scans.get_scan(any_store, scan_id)
    run_until_idle(any_store)
    assert count(any_store, t.comments) == len(stored(any_store, kept)) == 5
    assert count(any_store, t.upload_chunks) == count(any_store, t.batches) == 0


def test_a_deletion_that_was_cut_short_is_finished(store, monkeypatch):
    scan_id = scan_file(store, texts(5))
    run_until_idle(store)
    with monkeypatch.context() as killed:
        killed.setattr(retention, "purge_scan", lambda *_: None)
        scans.delete_scan(store, scan_id)
    assert scans.list_scans(store) == []
    retention.sweep(store)
    assert count(store, t.comments) == count(store, t.scans) == 0
