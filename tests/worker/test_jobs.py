import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

import tirai
from tests.fixtures.jobs import (
    KIND,
    RUDE,
    assert_totals_are_true,
    change,
    count,
    ended,
    scan_file,
    stored,
    texts,
)
from tirai.model import Model
from tirai_worker import scans
from tirai_worker.collectors import files
from tirai_worker.jobs import collect, judge
from tirai_worker.jobs.context import Context
from tirai_worker.jobs.due import due_batches, due_targets
from tirai_worker.jobs.leases import Lost, after
from tirai_worker.runner import run_until_idle
from tirai_worker.scans import PostedComment
from tirai_worker.store import batches
from tirai_worker.store import tables as t
from tirai_worker.store.columns import storable
from tirai_worker.store.verdicts import verdict_of


def post(store, *comments):
    return scans.create_posted_scan(store, [PostedComment(text=text) for text in comments]).id


def test_every_row_gets_the_librarys_verdict_in_order(working_store):
    store = working_store
    comments = [*texts(4200), RUDE, RUDE, "nul\0byte", "orang cina anjing semua, usir saja"]
    rows = [("same id", f"2026-05-01T{n % 3:02}:10", text) for n, text in enumerate(comments)]
    first = scan_file(store, rows, header=("id", "date", "text"))
    second, sample = post(store, KIND, RUDE), scans.create_sample_scan(store).id

    assert [ended(store, scan).state for scan in (first, second, sample)] == ["done"] * 3
    kept = stored(store, first)
    assert [row.text for row in kept] == list(map(storable, comments))
    assert list(map(verdict_of, kept)) == tirai.classify(row.text for row in kept)
    assert [row.flagged for row in stored(store, second)] == [False, True]
    for scan in (first, second, sample):
        assert_totals_are_true(store, scan)
    assert count(store, t.batches) == count(store, t.upload_chunks) == 0


def test_a_comment_that_crashes_its_batch_is_set_aside(working_store, monkeypatch):
    classify = Model.classify

    def fragile(self, comments, *arguments, **options):
        if "racun" in comments:
            raise ValueError("racun")
        return classify(self, comments, *arguments, **options)

    monkeypatch.setattr(Model, "classify", fragile)
    scan = ended(working_store, post(working_store, RUDE, "racun", KIND, RUDE, "racun"))
    assert (scan.state, scan.comments, scan.flagged, scan.set_aside) == ("done", 5, 2, 2)
    errors = [row.error for row in stored(working_store, scan.id) if row.text == "racun"]
    assert errors == ["Could not be judged (ValueError)."] * 2


def test_a_broken_model_sets_nothing_aside_and_resuming_loses_nothing(store, monkeypatch):
    scan_id = post(store, RUDE, KIND)
    with monkeypatch.context() as broken:
        broken.setattr(Model, "classify", lambda *_, **__: 1 / 0)
        broken.setattr(judge, "MAX_ATTEMPTS", 1)
        with pytest.raises(ZeroDivisionError):
            run_until_idle(store)
    scan = scans.get_scan(store, scan_id)
    assert (scan.state, scan.reason, scan.set_aside) == ("failed", "judging", 0)

    scans.resume_scan(store, scan_id)
    run_until_idle(store)
    scan = scans.get_scan(store, scan_id)
    assert (scan.state, scan.comments, scan.reason) == ("done", 2, None)
    assert scans.list_targets(store, scan_id)[0].reason is None


def test_a_job_that_outlived_its_lease_writes_nothing(any_store):
    scan_id = post(any_store, RUDE, KIND)
    context = Context(any_store)
    [batch] = due_batches(context, 5, live=False)
    with context.leases.claim(t.batches, batch) as stalled:
        assert due_batches(context, 5, live=False) == []
        change(any_store, t.batches, leased_until=after(-1), attempts=0)
        judge.judge_batch(Context(any_store), batch)
        with pytest.raises(Lost):
            judge._judge(any_store, stalled)
    assert len(stored(any_store, scan_id)) == 2


def test_a_collector_waits_while_the_judges_are_behind(store, monkeypatch):
    monkeypatch.setattr(files, "PAGE_SIZE", 1000)
    monkeypatch.setattr(collect, "MAX_WAITING_BATCHES", 2)
    scan_id, context = scan_file(store, texts(6500)), Context(store)
    context.wait_for_judges = context.stopping.set
    collect.collect(context, scans.list_targets(store, scan_id)[0].id)
    assert count(store, t.batches) == 2

    run_until_idle(store)
    assert [row.text for row in stored(store, scan_id)] == texts(6500)


def test_batches_left_by_an_earlier_release_keep_their_place(any_store, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(batches, "_VERSION", 1)
        earlier.setattr(batches, "SIZE", 3)
        old = post(any_store, *texts(15))
        context = Context(any_store)
        judge.judge_batch(context, due_batches(context, 5, live=False)[3])
    new = scan_file(any_store, texts(9000))
    run_until_idle(any_store)
    before, after_it = stored(any_store, old), stored(any_store, new)
    assert [row.text for row in before + after_it] == texts(15) + texts(9000)
    assert before[0].id == 2048 and before[-1].id < after_it[0].id


def test_scans_take_turns(any_store):
    bulk = scans.create_scan(any_store, [f"youtu.be/video{n:06}" for n in range(50)])
    single = scans.create_scan(any_store, ["youtu.be/abcdefghijk"])
    firsts = [scans.list_targets(any_store, scan.id)[0].id for scan in (bulk, single)]
    assert due_targets(Context(any_store), 2, live=False) == firsts
    assert due_targets(Context(any_store, single.id), 2, live=False) == firsts[1:]


def test_any_text_is_stored_and_judged(any_store):
    anything = st.text(st.characters() | st.sampled_from("\0\ud800\udfff\\\t\n"))

    @given(st.lists(anything, min_size=1, max_size=4), anything)
    def check(comments, author):
        posted = [PostedComment(text=text, author=author) for text in comments]
        expected[scans.create_posted_scan(any_store, posted).id] = comments

    expected = {}
    check()
    run_until_idle(any_store)
    for scan_id, comments in expected.items():
        assert [row.text for row in stored(any_store, scan_id)] == list(map(storable, comments))
    with any_store.read() as db:
        assert set(db.scalars(sa.select(t.scans.c.state))) == {"done"}


def test_a_long_id_or_name_does_not_break_an_index(any_store):
    noise = "".join(chr(0x4E00 + n * 7919 % 20000) for n in range(5000))
    scan_id = scan_file(
        any_store, [(noise, noise, noise, RUDE)], ("id", "author", "video_id", "text")
    )
    run_until_idle(any_store)
    [row] = stored(any_store, scan_id)
    assert row.flagged and row.fields["author"] == noise
