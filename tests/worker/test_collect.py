import logging
import time
from datetime import timedelta

import pytest

from tests.fixtures.jobs import (
    KIND,
    RUDE,
    assert_totals_are_true,
    ended,
    later,
    scan,
    stored,
    texts,
    work,
)
from tests.standins.x import problem
from tests.standins.youtube import KEY, error
from tirai_worker import budgets, scans
from tirai_worker.jobs import collect
from tirai_worker.runner import run_until_idle

VIDEO, OTHER = "abcdefghijk", "bcdefghijkl"


def test_a_bulk_scan_reports_bad_videos_and_goes_on(youtube, x, working_store):
    store = working_store
    ids = youtube.add_video(VIDEO, texts(150), title="Pertama")
    ids += youtube.add_replies(ids[0], [KIND] * 119 + [RUDE] + [KIND] * 10)
    youtube.add_video("comments0ff", comments_on=False)
    ids += youtube.add_video(OTHER, [RUDE]) + x.add_conversation("100", [RUDE, KIND])
    links = [f"youtu.be/{video}" for video in (VIDEO, "deleted0000", "comments0ff", OTHER)]
    result = ended(store, scans.create_scan(store, [*links, "x.com/a/status/100"]).id)

    assert (result.state, result.name, result.targets_failed) == ("done", "Pertama +4", 2)
    reasons = [target.reason for target in scans.list_targets(store, result.id)]
    assert reasons == [None, "not_found", "comments_disabled", None, None]
    assert sorted(row.external_id for row in stored(store, result.id)) == sorted(ids)
    assert result.flagged >= 18 and result.youtube_units == youtube.used
    assert result.x_dollars > 0 and youtube.used < 15
    assert_totals_are_true(store, result.id)


def test_when_quota_runs_out_the_scan_pauses_and_goes_on_from_its_cursor(youtube, any_store):
    for video in (VIDEO, OTHER):
        youtube.add_video(video, texts(450))
    youtube.quota = 3
    paused = scan(any_store, VIDEO, OTHER)
    assert (paused.state, paused.reason, paused.comments) == ("paused", "quota", 200)
    assert abs(paused.resume_at - budgets.next_reset("youtube")) < timedelta(minutes=10)
    assert len(youtube.requests) == 4

    youtube.quota = 100
    done = later(any_store, paused.id)
    assert (done.state, done.comments, done.reason) == ("done", 900, None)
    assert youtube.used == 12


def test_a_late_page_that_fails_once_is_read_again(youtube, store):
    youtube.add_video(VIDEO, texts(450))
    youtube.fail("commentThreads", error(400, "processingFailure"), after=3)
    waiting = scan(store, VIDEO)
    assert (waiting.state, waiting.reason, waiting.comments) == ("running", "retrying", 300)
    assert (waiting.expected, round(waiting.progress, 2)) == (450, 0.67)
    assert later(store, waiting.id).comments == 450
    assert len(youtube.calls("commentThreads")) == 6


def test_a_service_that_stays_down_fails_the_scan_until_it_is_resumed(youtube, store, caplog):
    caplog.set_level(logging.INFO)
    youtube.add_video(VIDEO, texts(150))
    youtube.fail("commentThreads", error(503, "backendError"), after=1, times=999)
    result = scan(store, VIDEO)
    for _ in range(collect.MAX_ATTEMPTS - 1):
        assert result.state == "running"
        result = later(store, result.id)
    assert (result.state, result.comments) == ("failed", 100)
    assert KEY not in f"{result.message} {[vars(record) for record in caplog.records]}"

    youtube.mend()
    scans.resume_scan(store, result.id)
    assert work(store, result.id).comments == 150


def test_a_repeating_page_token_ends_the_scan_with_a_notice(youtube, store):
    def same_page(request, serve):
        request.query["pageToken"] = ["page100"]
        return serve(request)

    youtube.add_video(VIDEO, texts(450))
    youtube.on("commentThreads", same_page, after=1, times=999)
    result = scan(store, VIDEO)
    assert (result.state, result.comments, result.progress) == ("done", 200, 1)
    assert [n.code for n in scans.list_targets(store, result.id)[0].notices] == ["repeated_page"]
    assert_totals_are_true(store, result.id)


def test_a_dead_login_pauses_the_scan_until_the_owner_reconnects(youtube, store):
    def revoke(request, serve):
        youtube.access_tokens.clear()
        youtube.refresh_tokens.clear()
        return serve(request)

    store.settings.youtube_api_key = None
    youtube.connect(store)
    youtube.add_video(VIDEO, texts(250))
    youtube.on("commentThreads", revoke, after=1)
    paused = scan(store, VIDEO)
    assert (paused.state, paused.reason, paused.comments) == ("paused", "reconnect", 100)
    youtube.connect(store)
    scans.resume_scan(store, paused.id)
    assert work(store, paused.id).comments == 250


def test_x_never_costs_more_than_the_cap_and_nothing_is_bought_twice(x, any_store):
    replies = x.add_conversation("100", texts(60)) + x.add_conversation("200", texts(60))
    paused = scan(any_store, "x:conversation:100", "x:conversation:200", x_budget=1.2)
    assert (paused.state, paused.reason, paused.resume_at) == ("paused", "x_budget", None)
    assert 1 < paused.x_dollars <= 1.2 and paused.comments > 60

    scans.resume_scan(any_store, paused.id, x_budget=5)
    assert work(any_store, paused.id).comments == 120
    assert sorted(key for key in x.sold if key in replies) == replies


def test_a_rate_limit_is_waited_out(x, store):
    x.add_conversation("100", texts(5))
    reset = int(time.time()) + 300
    x.fail("recent", problem(429, "about:blank", x_rate_limit_reset=reset))
    paused = scan(store, "x:conversation:100")
    assert (paused.state, paused.reason) == ("paused", "rate_limit")
    assert paused.resume_at.timestamp() == pytest.approx(reset, abs=5)
    assert later(store, paused.id).state == "done"


def test_cancelling_keeps_the_page_that_was_being_paid_for(x, store):
    def cancel(request, serve):
        scans.cancel_scan(store, 1)
        return serve(request)

    x.add_conversation("100", texts(150))
    x.on("recent", cancel)
    cancelled = scan(store, "x:conversation:100")
    assert (cancelled.state, cancelled.comments) == ("cancelled", 100)
    scans.resume_scan(store, 1)
    assert work(store, 1).comments == 150
    assert len(x.sold) == len(set(x.sold))


def test_a_scan_deleted_while_it_is_read_leaves_nothing(youtube, store):
    def delete(request, serve):
        scans.delete_scan(store, 1)
        return serve(request)

    youtube.add_video(VIDEO, texts(250))
    youtube.on("commentThreads", delete, after=1)
    scans.create_scan(store, [f"youtu.be/{VIDEO}"])
    run_until_idle(store)
    assert stored(store, 1) == []
