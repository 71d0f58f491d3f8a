import logging
import time
import traceback
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from tests.fixtures.jobs import KIND, RUDE, texts
from tests.fixtures.platforms import Run
from tests.fixtures.services import wait_for
from tests.standins.server import Answer
from tests.standins.x import OWNER, TOKEN, not_found, problem
from tirai_worker.collectors import x_client
from tirai_worker.collectors.base import Pause, Retry, Skip

LINK = "x.com/pemilik/status/100"


def test_a_conversation_is_read_whole_with_its_full_text(x, store, caplog):
    long = "a & b <3 &copy=1 " * 30
    ids = x.add_conversation("100", texts(230)) + [x.add_post(long, root="100", author=OWNER)]
    run = Run(store, f"x.com/someone/status/{ids[5]}").to_end()
    own = run.comments[0]
    assert run.ids == ids
    assert (own.text, own.by_owner, own.parent_id, own.container_id) == (long, True, "100", "100")
    assert own.author_name == "Pemilik (@pemilik)"
    assert sum(comment.by_owner for comment in run.comments) == 1
    assert run.cost == (231 + 2) * (5 + 10)
    assert not caplog.records


def test_only_search_is_essential_and_both_sets_of_names_are_read(x, store):
    post = {"id": "7", "text": "pendek", "note_post": {"text": "panjang"}}
    post["referenced_posts"] = [{"type": "quoted", "id": "1"}, {"type": "replied_to", "id": "6"}]
    x.missing.add("tweets/100")
    x.fail("recent", Answer(200, {"data": [post, {"id": "8", "text": KIND}], **not_found("9")}))
    run = Run(store, LINK).to_end()
    found = [(c.text, c.parent_id, c.container_id) for c in run.comments]
    assert found == [("panjang", "6", "100"), (KIND, None, "100")]
    assert (run.notices, run.cost) == ([("recent_only", "100"), ("partial", "9")], 10)


def test_an_old_conversation_needs_the_archive_or_says_what_is_missing(x, store):
    old = x.add_conversation("100", texts(101), at=datetime.now(UTC) - timedelta(days=90))
    new = [x.add_post(RUDE, root="100")]
    assert Run(store, LINK).to_end().ids == old + new
    x.fail("search/all", problem(403, "client-forbidden"))
    run = Run(store, LINK).to_end()
    assert (run.ids, run.notices) == (new, [("recent_only", "100")])


def test_mentions_and_search(x, store):
    mentions = [x.add_post(f"@{OWNER} {text}") for text in texts(120)]
    spam = x.add_post("slot gacor")
    assert Run(store, f"x.com/{OWNER}").to_end().ids == mentions
    assert Run(store, "x:search:gacor").to_end().ids == [spam]


@pytest.mark.parametrize("link", [LINK, "x.com/tiada", "x:search:("])
def test_what_cannot_be_read_is_skipped(x, store, link):
    x.fail("recent", problem(400, "invalid-request"), times="search" in link)
    with pytest.raises(Skip):
        Run(store, link).to_end()


@pytest.mark.parametrize("budget", [0, 149, 400, 2000])
def test_the_cap_is_never_passed_and_nothing_is_bought_twice(x, store, budget):
    ids, run = x.add_conversation("100", texts(150)), Run(store, LINK, budget=budget)
    with pytest.raises(Pause, match="cap"):
        run.round()
    assert budget - 150 < run.cost == len(x.sold) * 15 <= budget
    run.options = {}
    assert (run.to_end().ids, sorted(x.sold)) == (ids, ["100", *ids])


@pytest.mark.parametrize(
    "answer, kind, code, waits",
    [
        (problem(429, "rate", x_rate_limit_reset=int(time.time()) + 9000), Pause, "rate_limit", 1),
        (problem(429, "rate", x_rate_limit_reset=1), Pause, "rate_limit", 1),
        (problem(429, "rate"), Pause, "rate_limit", 1),
        (problem(429, "usage-capped"), Pause, "x_usage_cap", 0),
        (problem(402, "credits"), Pause, "x_credits", 0),
        (problem(401, "about:blank"), Pause, "bad_key", 0),
        (problem(400, "invalid-request", f"Bearer {TOKEN}"), Retry, "failed", 0),
        (Answer(503, "<html>"), Retry, "unavailable", 0),
        (Answer(200, "<html>"), Retry, "no_answer", 0),
        (Answer(None), Retry, "no_answer", 0),
    ],
    ids=range(10),
)
def test_a_late_failure_resumes_and_tells_no_secret(x, store, caplog, answer, kind, code, waits):
    caplog.set_level(logging.DEBUG)
    ids, run = x.add_conversation("100", texts(120)), Run(store, LINK)
    x.fail("recent", answer, after=1)
    began = datetime.now(UTC)
    with pytest.raises(kind) as caught:
        run.to_end()
    assert (caught.value.code, run.to_end().ids) == (code, ids)
    assert ((getattr(caught.value, "until", None) or began) > began) == waits
    assert TOKEN not in "".join(traceback.format_exception(caught.value)) + caplog.text


def test_without_names_a_cap_reads_three_times_as_much(x, store):
    store.settings.x_author_names = False
    ids = x.add_conversation("100", texts(79)) + [x.add_post(KIND, root="100", author=OWNER)]
    run = Run(store, LINK, budget=450)
    run.round()
    assert (run.ids, run.cost, run.comments[0].by_owner) == (ids, 81 * 5, True)
    assert all(comment.author_id and not comment.author_name for comment in run.comments)


def test_a_service_that_hangs_times_out(x, store, monkeypatch):
    monkeypatch.setattr(x_client, "TIMEOUT", 0.05)
    x.on("recent", lambda *_: x.closing.wait() and Answer(None))
    with pytest.raises(Retry, match="Timeout"):
        Run(store, "x:search:a").to_end()


def test_a_repeating_page_token_stops_the_spending(x, store):
    page = {"data": [{"id": "7", "text": KIND}], "meta": {"next_token": "same"}}
    x.fail("recent", Answer(200, page), times=999)
    run = Run(store, "x:search:a").to_end()
    assert (run.notices, len(x.calls("recent"))) == ([("repeated_page", "a")], 2)


def test_a_watch_buys_only_what_is_new(x, store):
    past = [x.add_post("gacor") for _ in range(130)]
    run = Run(store, "x:search:gacor", watch=True)
    assert sorted(run.round()) == past[30:]
    assert run.round() == {}
    new = [x.add_post("gacor") for _ in range(130)]
    x.fail("recent", problem(503, "down"), after=1)
    with pytest.raises(Retry):
        run.round()
    new.append(x.add_post("gacor"))
    run.round(), run.round()
    assert run.ids == sorted(x.sold) == past[30:] + new
    assert run.pages[-1].wait and run.pages[-1].swept_at and not run.pages[-1].done


def test_a_watch_outlives_a_since_id_that_search_no_longer_takes(x, store):
    x.add_post("gacor", at=datetime.now(UTC))
    run = Run(store, "x:search:gacor", watch=True)
    run.round()
    x.posts.clear()
    new = x.add_post("gacor", key="3000000000000000000")
    x.fail("recent", problem(400, "invalid-request", "'since_id' must be a newer id"))
    assert list(run.round()) == [new]


def next_comment(run, pages):
    return next(page.comments[0].id for page in map(run.take, pages) if page.comments)


def test_the_stream_gives_its_own_posts_and_fills_the_gap_after_a_break(x, store):
    x.rules = {
        "a": {"id": "a", "value": "lama", "tag": "tirai"},
        "b": {"id": "b", "value": "cuaca", "tag": "other program"},
    }
    run = Run(store, "x:stream:gacor", watch=True)
    with closing(run.open()) as pages:
        run.take(next(pages))
        x.add_post("cuaca cerah")
        first = x.add_post("slot gacor")
        assert next_comment(run, pages) == first
        x.hang_up()
        assert list(map(run.take, pages))[-1].wait
    assert run.cost == 30
    missed = x.add_post("gacor lagi")
    with closing(run.open()) as pages:
        assert next_comment(run, pages) == missed
        last = x.add_post("gacor terus")
        assert next_comment(run, pages) == last
    assert sorted(rule["value"] for rule in x.rules.values()) == ["cuaca", "gacor"]
    wait_for(lambda: x.stream is None)


def test_a_gap_before_the_streams_first_post_is_filled_too(x, store):
    x.add_post("gacor", at=datetime.now(UTC) - timedelta(hours=1))
    run = Run(store, "x:stream:gacor", watch=True)
    with closing(run.open()) as pages:
        run.take(next(pages))
        x.hang_up()
    missed = x.add_post("gacor")
    with closing(run.open()) as pages:
        assert (next_comment(run, pages), x.sold) == (missed, [missed])


def test_a_second_stream_polls_and_the_first_stops_at_its_cap(x, store):
    first, second = (
        Run(store, f"x:stream:{q}", watch=True, budget=160) for q in ("gacor", "cuaca")
    )
    with closing(first.open()) as pages:
        next(pages)
        post = x.add_post("cuaca")
        assert list(second.round()) == [post]
        assert [rule["value"] for rule in x.rules.values()] == ["gacor"]
        for _ in range(20):
            x.add_post("gacor")
        with pytest.raises(Pause, match="cap"):
            list(map(first.take, pages))
    assert first.cost == 150


def test_the_stream_does_not_reconnect_for_ever_without_credits(x, store):
    x.fail("stream", problem(402, "credits"), times=9)
    with pytest.raises(Pause, match="credits"):
        Run(store, "x:stream:gacor", watch=True).round()
    assert len(x.calls("stream")) == 1
