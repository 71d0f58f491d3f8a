import threading
from datetime import timedelta

from tests.fixtures.jobs import (
    KIND,
    RUDE,
    assert_totals_are_true,
    change,
    ended,
    later,
    scan,
    scan_when,
    stored,
    texts,
)
from tests.fixtures.services import wait_for
from tirai_worker import budgets, scans
from tirai_worker.jobs import judge
from tirai_worker.store import now
from tirai_worker.store import tables as t

VIDEO = "abcdefghijk"


def test_new_comments_replies_and_edits_are_taken_once(youtube, any_store):
    store = any_store
    old = youtube.add_video(VIDEO, [KIND, KIND, RUDE])
    watch = scan(store, "https://youtube.com/@kanal", watch=True)
    assert (watch.state, watch.name, watch.comments) == ("running", "Kanal Kita", 3)
    change(store, t.comments, decision="dismissed", expires_at=now() + timedelta(days=1))

    youtube.comments[old[0]].text, youtube.comments[old[2]].text = RUDE, KIND
    new = [youtube.add_comment(VIDEO, RUDE), *youtube.add_replies(old[1], [RUDE])]
    watch = later(store, watch.id)
    rows = {row.external_id: row for row in stored(store, watch.id)}
    assert {key for key, row in rows.items() if row.flagged} == {old[0], *new}
    assert [rows[key].decision for key in old] == [None, "dismissed", None]
    assert watch.comments == 5 and watch.behind_seconds < 60
    assert watch.expires_at > now() + timedelta(days=29)
    assert_totals_are_true(store, watch.id)


def test_it_rests_and_leaves_quota_for_actions(youtube, store):
    youtube.add_video(VIDEO, [KIND])
    store.settings.youtube_daily_quota = 20
    watch = scan(store, VIDEO, watch=True)
    for _ in range(20):
        watch = later(store, watch.id)
    assert (watch.state, watch.reason, youtube.used) == ("paused", "quota", 14)
    assert watch.resume_at == budgets.next_reset("youtube")

    change(store, t.usage, day="2000-01-01")
    assert later(store, watch.id).state == "running"


def test_a_chat_is_followed_to_its_end_and_removed_text_is_deleted(youtube, any_store):
    youtube.add_video(VIDEO, live=True)
    first = youtube.comments[youtube.say(VIDEO, RUDE)]
    watch = scan(any_store, f"youtube:chat:{VIDEO}", watch=True)
    youtube.say(VIDEO, KIND)
    first.status = "deleted"
    youtube.videos[VIDEO].chat.append(first)
    later(any_store, watch.id)
    youtube.videos[VIDEO].chat_ended = True
    assert later(any_store, watch.id).state == "done"
    assert [row.text for row in stored(any_store, watch.id)] == [None, KIND]
    assert_totals_are_true(any_store, watch.id)


def test_xs_cap_is_for_each_day(x, store):
    x.add_conversation("100", texts(30))
    watch = scan(store, "x:conversation:100", watch=True, x_budget=0.4)
    assert (watch.reason, watch.resume_at) == ("x_budget", budgets.next_reset("x"))
    change(store, t.usage, day="2000-01-01")
    assert later(store, watch.id).comments == 30


def test_it_starts_by_itself_once_there_is_a_key(youtube, store):
    youtube.add_video(VIDEO, [KIND])
    key, store.settings.youtube_api_key = store.settings.youtube_api_key, None
    assert scan(store, VIDEO, watch=True).reason == "missing_key"
    store.settings.youtube_api_key = key
    assert later(store, 1).comments == 1


def test_live_work_goes_on_while_bulk_work_is_stuck(youtube, x, working_store, monkeypatch):
    store, go_on, judge_here = working_store, threading.Event(), judge.judge_here

    def stuck_on_bulk(judging, comments):
        if comments and comments[0].platform == "file":
            go_on.wait(60)
        return judge_here(judging, comments)

    monkeypatch.setattr(judge, "judge_here", stuck_on_bulk)
    store.settings.youtube_daily_quota = 10**9
    bulk = scans.create_sample_scan(store)
    youtube.add_video(VIDEO, live=True)
    links = [f"youtube:chat:{VIDEO}", "x:stream:goblok"]
    watch = scans.create_scan(store, links, scans.ScanOptions(watch=True))
    wait_for(lambda: x.stream)
    youtube.say(VIDEO, RUDE)
    x.add_post(RUDE)
    scan_when(store, watch.id, lambda seen: seen.flagged == 2)
    assert scans.get_scan(store, bulk.id).comments == 0

    scans.cancel_scan(store, watch.id)
    wait_for(lambda: x.stream is None)
    go_on.set()
    assert ended(store, bulk.id).state == "done"
