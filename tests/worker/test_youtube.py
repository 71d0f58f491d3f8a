import logging
import traceback
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fixtures.jobs import KIND, RUDE, texts
from tests.fixtures.platforms import LINK, OTHER, VIDEO, Run
from tests.standins.server import Answer
from tests.standins.youtube import KEY, OWNER, error
from tirai_worker.collectors import youtube_client
from tirai_worker.collectors.base import Page, Pause, Retry, Skip
from tirai_worker.collectors.paging import turn_page


def test_every_page_and_every_reply_is_read_once(youtube, store):
    ids = youtube.add_video(VIDEO, texts(230), title="Debat")
    long = youtube.add_replies(ids[0], [KIND] * 119 + [RUDE] + [KIND] * 10)
    ids += long + youtube.add_replies(ids[1], [KIND] * 5) + youtube.add_replies(ids[2], [KIND] * 6)
    run = Run(store, LINK).to_end()

    assert run.ids == sorted(ids)
    reply = next(comment for comment in run.comments if comment.id == long[119])
    assert (reply.text, reply.parent_id, reply.container_id) == (RUDE, ids[0], VIDEO)
    assert (run.pages[0].title, run.pages[0].expected) == ("Debat", len(ids))
    assert run.cost == youtube.used == 1 + 3 + 2 + 1


def test_text_comes_as_it_was_typed_and_the_owner_is_known(youtube, store):
    text = "sok'an <br> &amp; 🐷\nbaris"
    youtube.add_video(VIDEO)
    youtube.add_comment(VIDEO, text, author="@kanal", author_id=OWNER)
    youtube.comments[youtube.add_comment(VIDEO, "")].author_id = None
    nameless, own = Run(store, LINK).to_end().comments
    assert (own.text, own.by_owner, own.author_name) == (text, True, "@kanal")
    assert (nameless.text, nameless.by_owner, nameless.author_id) == ("", False, None)
    assert datetime.now(UTC) - own.published_at < timedelta(minutes=1)


def test_only_the_list_of_threads_is_essential(youtube, store):
    top = {"snippet": {"textOriginal": "asli", "textDisplay": "<b>tampil</b>"}}
    youtube.missing.add("videos")
    youtube.fail(
        "Threads", Answer(200, {"items": [{"id": "a", "snippet": {"topLevelComment": top}}]})
    )
    [comment] = Run(store, LINK).to_end().comments
    assert (comment.id, comment.text, comment.container_id) == ("a", "asli", VIDEO)


def test_a_playlist_reports_its_bad_videos_and_goes_on(youtube, store):
    ids = youtube.add_video(VIDEO, texts(120)) + youtube.add_video(OTHER, [RUDE])
    youtube.add_video("comments0ff", comments_on=False)
    gone = [f"deleted{number:04}" for number in range(50)]
    youtube.playlists["PL1"] = [VIDEO, *gone, "comments0ff", OTHER]
    run = Run(store, "youtube.com/playlist?list=PL1").to_end()
    assert run.ids == sorted(ids)
    assert run.notices == [("not_found", v) for v in gone] + [("comments_disabled", "comments0ff")]
    assert run.cost == youtube.used == 1 + 2 + 2 + 52


@pytest.mark.parametrize("link", ["@kanal", OWNER, "youtube.com/user/kanal"])
@pytest.mark.parametrize("refused", [False, True])
def test_a_channel_is_read_whole(youtube, store, link, refused):
    ids = youtube.add_video(VIDEO, texts(120), title="Satu") + youtube.add_video(OTHER, [RUDE])
    ids += youtube.add_replies(ids[-1], [KIND] * 7)
    youtube.add_video("someoneelse", [RUDE], channel="UClain")
    youtube.fail("Threads", error(403, "commentsDisabled"), times=refused)
    run = Run(store, link).to_end()
    assert run.ids == sorted(ids)
    assert {c.container_id for c in run.comments if c.parent_id} == {OTHER}
    assert run.pages[0].title == "Kanal Kita"
    assert any(page.titles.get(VIDEO) == "Satu" for page in run.pages)


@pytest.mark.parametrize("link", [LINK, "@tiada", "youtube:playlist:PL0", f"youtube:chat:{VIDEO}"])
def test_what_does_not_exist_is_skipped_at_once(youtube, store, link):
    with pytest.raises(Skip):
        Run(store, link).to_end()
    assert youtube.used <= 2


def test_a_thread_deleted_meanwhile_costs_only_its_replies(youtube, store):
    ids = youtube.add_video(VIDEO, texts(2))
    youtube.add_replies(ids[0], [KIND] * 9)
    youtube.fail("comments", error(404, "commentNotFound"))
    run = Run(store, LINK).to_end()
    assert (run.ids, run.notices) == (ids, [("not_found", ids[0])])


@pytest.mark.parametrize("times, left_out", [(3, 0), (4, 1)])
def test_one_video_or_thread_that_keeps_failing_does_not_stop_the_rest(
    youtube, store, times, left_out
):
    youtube.add_video(VIDEO, [KIND])
    youtube.add_replies(youtube.add_video(OTHER, [KIND])[0], [KIND] * 6)
    youtube.playlists["PL1"] = [VIDEO, OTHER]
    youtube.fail("Threads", error(400, "processingFailure"), times=times)
    youtube.fail("comments", error(400, "processingFailure"), times=times)
    run = Run(store, "youtube:playlist:PL1").to_end()
    assert (len(run.ids), len(run.notices)) == (8 - 7 * left_out, 2 * left_out)


def test_spent_quota_pauses_until_midnight_pacific_and_loses_nothing(youtube, store):
    ids, youtube.quota = youtube.add_video(VIDEO, texts(350)), 3
    run = Run(store, LINK)
    with pytest.raises(Pause, match="quota") as caught:
        run.to_end()
    until = caught.value.until.astimezone(ZoneInfo("America/Los_Angeles"))
    assert (len(run.ids), until.hour, until.minute) == (200, 0, 0)
    youtube.quota = 100
    assert (run.to_end().ids, run.cost) == (ids, 5)


@pytest.mark.parametrize(
    "answer, kind, code",
    [
        (error(400, "processingFailure", f"Bad ?key={KEY}"), Retry, "failed"),
        (error(503, "backendError"), Retry, "unavailable"),
        (Answer(502, f"<html>{KEY}</html>"), Retry, "unavailable"),
        (Answer(200, "<html>Wi-Fi login</html>"), Retry, "unavailable"),
        (Answer(None), Retry, "no_answer"),
        (error(403, "rateLimitExceeded"), Pause, "rate_limit"),
        (Answer(429, "", {"Retry-After": "7"}), Pause, "rate_limit"),
        (error(400, "badRequest", f"API key {KEY} expired."), Pause, "bad_key"),
        (error(403, "accessNotConfigured"), Pause, "bad_key"),
    ],
)
def test_a_late_failure_resumes_and_tells_no_secret(youtube, store, caplog, answer, kind, code):
    caplog.set_level(logging.DEBUG)
    ids, run = youtube.add_video(VIDEO, texts(250)), Run(store, LINK)
    youtube.fail("Threads", answer, after=2, times=9)
    with pytest.raises(kind) as caught:
        run.to_end()
    youtube.mend()
    assert (caught.value.code, run.to_end().ids) == (code, ids)
    assert KEY not in "".join(traceback.format_exception(caught.value)) + caplog.text + str(
        run.pages
    )


def test_a_service_that_hangs_times_out(youtube, store, monkeypatch):
    monkeypatch.setattr(youtube_client, "TIMEOUT", 0.05)
    youtube.on("Threads", lambda *_: youtube.closing.wait() and Answer(None), times=9)
    with pytest.raises(Retry, match="Timeout"):
        Run(store, LINK).to_end()


def test_a_repeating_page_token_ends_the_list(youtube, store):
    def looping(request, serve):
        return Answer(200, serve(request).body | {"nextPageToken": "page100"})

    ids = youtube.add_video(VIDEO, texts(150))
    youtube.on("Threads", looping, times=999)
    run = Run(store, LINK).to_end()
    assert (run.ids, run.notices) == (ids, [("repeated_page", VIDEO)])


@given(st.integers(0, 300), st.integers(1, 300), st.sampled_from(["token", "content", "empty"]))
def test_a_loop_of_any_length_ends_but_never_early(lead, length, repeats):
    paging, number = {}, 0
    while paging is not None:
        place = number if number < lead else lead + (number - lead) % length
        token = f"t{place if repeats == 'token' else number}"
        ids = [f"c{number if repeats == 'token' else place}"]
        ids = [] if repeats == "empty" and number >= lead else ids
        paging, number = turn_page(paging, token, ids, Page([], {}), ""), number + 1
        assert number < 3 * (lead + length) + 25 and len(str(paging)) < 900
    assert number > (lead if repeats == "empty" else lead + length)


@pytest.mark.parametrize("times, read", [(1, 250), (2, 350)])
def test_a_stale_page_token_is_tried_again_and_then_starts_over(youtube, store, times, read):
    ids = youtube.add_video(VIDEO, texts(250))
    youtube.fail("Threads", error(400, "invalidPageToken"), after=1, times=times)
    run = Run(store, LINK).to_end()
    assert (sorted(set(run.ids)), len(run.ids)) == (ids, read)


def test_a_watch_takes_what_is_new_first_and_sweeps_the_old_within_a_small_cost(youtube, store):
    ids = youtube.add_video(VIDEO, texts(700))
    long = youtube.add_replies(ids[0], [KIND] * 8)
    run = Run(store, LINK, watch=True)
    while not (run.pages and run.pages[-1].swept_at):
        run.round()
    assert set(run.ids) == {*ids, *long}

    new = [youtube.add_comment(VIDEO, text) for text in texts(150)]
    new += youtube.add_replies(ids[-1], [RUDE] * 7)
    old_reply = youtube.add_replies(ids[1], [RUDE])[0]
    youtube.comments[long[7]].text = youtube.comments[ids[2]].text = "diubah"
    changed_at = datetime.now(UTC)
    assert run.round().keys() >= set(new)
    found = {}
    while run.pages[-1].swept_at < changed_at:
        before = youtube.used
        found |= run.round()
        assert youtube.used - before <= 3 and run.pages[-1].wait > 0
    assert [found[key].text for key in (old_reply, long[7], ids[2])] == [RUDE, "diubah", "diubah"]
    assert not any(page.done for page in run.pages)


def test_a_quiet_small_video_costs_one_unit_a_round(youtube, store):
    youtube.add_video(VIDEO, texts(20))
    run = Run(store, LINK, watch=True)
    for _ in range(3):
        run.round()
    assert youtube.used == 1 + 3 and run.pages[-1].swept_at


def test_a_watch_on_a_playlist_finds_videos_added_later(youtube, store):
    first, second = youtube.add_video(VIDEO, [KIND]), youtube.add_video(OTHER, [RUDE])
    youtube.playlists["PL1"] = [VIDEO]
    run = Run(store, "youtube:playlist:PL1", watch=True)
    assert list(run.round()) == first
    youtube.playlists["PL1"].append(OTHER)
    assert list(run.round() | run.round()) == first + second


def test_a_live_video_is_watched_in_its_chat_and_then_in_its_comments(youtube, store):
    comments, youtube.polling_ms = youtube.add_video(VIDEO, [KIND], live=True), 2500
    first = youtube.say(VIDEO, "halo", author_id=OWNER)
    run = Run(store, LINK, watch=True)
    message = run.round()[first]
    assert (message.kind, message.by_owner, message.container_id) == ("chat", True, VIDEO)
    assert (run.pages[-1].wait, run.cost) == (2.5, 6)

    second, third = youtube.say(VIDEO, RUDE), youtube.say(VIDEO, RUDE)
    youtube.comments[third].status = "deleted"
    assert (list(run.round()), run.pages[-1].removed) == ([second], [third])
    youtube.videos[VIDEO].chat_ended = True
    assert list(run.round()) == comments


def test_a_scan_of_a_live_video_stops_when_it_has_caught_up(youtube, store):
    youtube.add_video(VIDEO, live=True, comments_on=False)
    said = [youtube.say(VIDEO, RUDE)]
    assert Run(store, LINK).to_end().ids == Run(store, f"youtube:chat:{VIDEO}").to_end().ids == said


@pytest.mark.parametrize("answer", [error(503, "backendError"), error(403, "quotaExceeded")])
def test_a_watch_finds_the_chat_although_its_first_look_failed(youtube, store, answer):
    youtube.add_video(VIDEO, live=True)
    said, run = youtube.say(VIDEO, RUDE), Run(store, LINK, watch=True)
    youtube.fail("videos", answer)
    with suppress(Pause):
        run.round()
    assert list(run.round()) == [said]


def test_a_closed_chat_does_not_cost_a_video_its_comments(youtube, store):
    ids = youtube.add_video(VIDEO, [RUDE], live=True)
    youtube.fail("messages", error(403, "forbidden"))
    run = Run(store, LINK).to_end()
    assert (run.ids, run.notices) == (ids, [("forbidden", VIDEO)])


@pytest.mark.parametrize("times, playlists", [(2, 0), (3, 1)])
def test_a_channel_whose_list_keeps_failing_is_read_by_video(youtube, store, times, playlists):
    ids = youtube.add_video(VIDEO, texts(3))
    youtube.fail("commentThreads", error(400, "processingFailure"), times=times)
    assert Run(store, "@kanal").to_end().ids == ids
    assert len(youtube.calls("playlistItems")) == playlists
