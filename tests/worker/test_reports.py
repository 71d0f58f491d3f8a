import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from tests.fixtures.jobs import KIND, RUDE, later, scan_file
from tests.fixtures.platforms import LINK, OTHER, VIDEO, items, scanned
from tirai_worker import scans
from tirai_worker.jobs import collect, judge
from tirai_worker.jobs.context import Context
from tirai_worker.jobs.due import due_batches
from tirai_worker.review import decisions, queue, reports, rules
from tirai_worker.review.queue import Filter, Selection
from tirai_worker.runner import run_until_idle
from tirai_worker.store import comments, schema
from tirai_worker.store import tables as t


def test_a_report_counts_by_time_video_and_author(youtube, any_store):
    youtube.add_video(VIDEO, title="Ramai")
    youtube.add_video(OTHER)
    for video, text, author, day in [
        (VIDEO, RUDE, "@budi", 1),
        (VIDEO, KIND, "@tini", 1),
        (VIDEO, RUDE, "@budi", 9),
        (OTHER, RUDE, "@tono", 9),
    ]:
        youtube.add_comment(video, text, author=author, at=datetime(2026, 5, day, tzinfo=UTC))
    report = reports.report(any_store, scanned(any_store, "@kanal"))

    assert (report.comments, report.share, report.labels["abusive"]) == (4, 0.75, 3)
    assert (report.step, [p.share for p in report.timeline]) == ("day", [0.5, *[0] * 7, 1])
    worst = report.containers[0]
    assert (worst.title, worst.comments, worst.flagged, worst.url[-11:]) == ("Ramai", 3, 2, VIDEO)
    [offender] = report.offenders
    assert offender.name == "@budi"
    assert len(items(any_store, author=offender.key)) == offender.flagged == 2

    scanned(any_store, f"youtu.be/{OTHER}")
    both = reports.report(any_store)
    assert (both.comments, [c.comments for c in both.containers]) == (4, [3, 1])
    with pytest.raises(scans.NotFound):
        reports.report(any_store, 10**30)


@pytest.mark.parametrize(
    "last, step, points",
    [
        ("2026-01-02T03:00", "hour", 28),
        ("2026-06-01T00:00", "week", 23),
        ("2029-02-28T00:00", "month", 38),
        ("9999-12-31T00:00", "month", 600),
        ("", "hour", 1),
    ],
)
def test_the_timelines_step_suits_its_span(store, last, step, points):
    scan_id = scan_file(store, [("2026-01-01T00:00", RUDE), (last, KIND)], header=("date", "text"))
    run_until_idle(store)
    report = reports.report(store, scan_id)
    assert (report.step, len(report.timeline)) == (step, points)
    assert sum(point.comments for point in report.timeline) == 1 + bool(last)


def test_a_live_chat_goes_by_the_minute_and_no_comments_make_an_empty_report(youtube, store):
    assert (reports.report(store).share, reports.report(store).timeline) == (0, [])
    youtube.add_video(VIDEO, live=True)
    youtube.say(VIDEO, RUDE)
    assert reports.report(store, scanned(store, LINK)).step == "minute"


def test_evidence_has_links_and_times_and_leaves_out_what_was_dismissed(youtube, store):
    youtube.add_video(VIDEO, [RUDE] * 4 + [KIND])
    scan_id = scanned(store, LINK)
    first, second, *_ = items(store)
    decisions.decide(store, Selection([first.id]), "dismissed")
    decisions.decide(store, Selection([second.id]), "confirmed")
    evidence = reports.evidence(store, Filter(scan_id, "flagged"), limit=2)
    assert (evidence.total, len(evidence.items), evidence.items[0].id) == (3, 2, second.id)
    assert all(item.url and item.published_at and item.collected_at for item in evidence.items)


def test_a_comment_in_several_scans_is_evidence_once_and_one_offence(
    youtube, any_store, monkeypatch
):
    youtube.add_video(VIDEO)
    ids = [youtube.add_comment(VIDEO, RUDE, author=name) for name in ("@budi", "@budi", "@tono")]
    for _ in range(3):
        scanned(any_store, LINK)
    for _ in range(2):
        scan_file(any_store, [("1", RUDE)], header=("id", "text"))
    run_until_idle(any_store)
    [offender] = reports.report(any_store).offenders
    assert (offender.name, offender.flagged, offender.abusive) == ("@budi", 2, 2)

    monkeypatch.setattr(queue, "MAX_LIMIT", 5)
    evidence = reports.evidence(any_store)
    assert (evidence.total, sorted(x.external_id for x in evidence.items)) == (5, ["1", "1", *ids])
    assert reports.evidence(any_store, limit=4).total is None


def overall(store):
    """The report on all scans, which the home page's count must match."""
    report = reports.report(store)
    assert reports.count(store) == report.comments
    return report


def test_scanning_again_and_deleting_leave_the_overall_report_true(youtube, any_store):
    store = any_store
    youtube.add_video(VIDEO, [RUDE, KIND, KIND])
    youtube.add_video(OTHER, live=True)
    youtube.say(OTHER, RUDE)
    links = LINK, f"youtu.be/{OTHER}"
    first = scanned(store, *links)
    once = overall(store)
    second, third = scanned(store, *links), scanned(store, *links)
    assert overall(store) == reports.report(store, second) == once

    rules.add(store, "blocked_word", "mantap")
    run_until_idle(store)
    once = reports.report(store, first)
    assert (overall(store), once.flagged) == (once, 4)
    for scan_id in (first, third):
        scans.delete_scan(store, scan_id)
        assert overall(store) == once
        scanned(store, LINK)
    scans.delete_scan(store, second)
    assert overall(store).comments == 3


def test_two_scans_that_store_a_comment_at_once_count_it_once(youtube, any_store, monkeypatch):
    youtube.add_video(VIDEO, [RUDE, KIND])
    context = Context(any_store)
    for _ in range(2):
        scan = scans.create_scan(any_store, [LINK])
        collect.collect(context, scans.list_targets(any_store, scan.id)[0].id)
    both_looked, add = threading.Barrier(2, timeout=0.5), comments.add

    def add_together(*arguments):
        with suppress(threading.BrokenBarrierError):
            both_looked.wait()
        add(*arguments)

    monkeypatch.setattr(comments, "add", add_together)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(judge.judge_batch, [context] * 2, due_batches(context, 2, live=False)))
    assert [scan.comments for scan in scans.list_scans(any_store)] == [2, 2]
    assert overall(any_store).comments == 2


def test_the_repeats_of_a_store_from_the_first_release_are_found(youtube, any_store):
    youtube.add_video(VIDEO, [RUDE, KIND], live=True)
    youtube.say(VIDEO, RUDE)
    youtube.polling_ms = 0
    ids = [scanned(any_store, LINK) for _ in range(3)]
    for scan_id in ids * 2:
        later(any_store, scan_id)
    repeats = t.totals.c.dimension.startswith("-")
    with any_store.write() as db:
        expected = set(db.execute(sa.select(t.totals).where(repeats)))
        db.execute(t.totals.delete().where(repeats))
        db.exec_driver_sql("ALTER TABLE comments DROP COLUMN is_repeat")
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '0002'")
    with any_store.write() as db:
        schema.upgrade(db, "0003")
        assert set(db.execute(sa.select(t.totals).where(repeats))) == expected
    assert {row.dimension for row in expected} >= {"-scan", "-container", "-hour", "-minute"}
    assert overall(any_store).comments == 3


def test_rows_of_a_youtube_download_link_to_their_comments(store):
    rows = [("UgxA1b2C3d4E5f6G7h84AaABAg", VIDEO, RUDE), ("7", VIDEO, RUDE), ("8", "lain", RUDE)]
    scan_file(store, rows, header=("id", "video_id", "text"))
    run_until_idle(store)
    watch = f"https://www.youtube.com/watch?v={VIDEO}"
    assert {item.url for item in items(store)} == {None, f"{watch}&lc={rows[0][0]}"}


def test_one_offence_in_each_of_several_scans_adds_up(store, monkeypatch):
    monkeypatch.setattr(reports, "TOP", 1)
    for authors in (["budi", "tono", "tono"], ["budi"], ["budi"]):
        scan_file(store, [(name, RUDE) for name in authors], header=("author", "text"))
    run_until_idle(store)
    assert [(x.name, x.flagged) for x in reports.report(store).offenders] == [("budi", 3)]
