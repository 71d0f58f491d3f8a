import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.fixtures.jobs import RUDE, change, tirai_process
from tests.fixtures.platforms import EVERYTHING, LINK, OTHER, VIDEO, entries, items, scanned, send
from tests.fixtures.services import wait_for
from tests.standins.server import Answer
from tests.standins.x import not_found, problem
from tests.standins.youtube import error
from tirai_worker.actions import requests, sending
from tirai_worker.review.queue import Filter, Selection
from tirai_worker.store import tables as t

FLAGGED = Selection(everything=True, filter=Filter(status="flagged"))


def asked(youtube, store, count=3, action="hold", links=(LINK,)):
    ids = youtube.add_video(VIDEO, [RUDE] * count)
    youtube.connect(store)
    scanned(store, *links)
    requests.request(store, EVERYTHING, action, confirm=True)
    return ids


def states(store):
    return [entry.state for entry in entries(store)]


def test_a_failing_batch_never_shows_as_removed(youtube, any_store):
    store = any_store
    asked(youtube, store, 60, "reject")
    youtube.fail("Status", error(400, "processingFailure"), after=1, times=99)
    send(store, 5)
    assert states(store) == ["done"] * 50 + ["failed"] * 10
    assert len(youtube.calls("Status")) == 1 + 3
    assert [item.moderation for item in items(store)] == [None] * 10
    assert "processingFailure" in entries(store)[-1].error

    youtube.mend()
    everything = [entry.id for entry in entries(store)]
    assert (requests.retry(store, everything), requests.retry(store, everything)) == (10, 0)
    send(store)
    assert (len(youtube.acted), items(store)) == (60, [])


def test_one_deleted_comment_or_foreign_video_does_not_spoil_its_batch(youtube, store):
    foreign = youtube.add_video(OTHER, [RUDE] * 2, channel="UClain")
    ids = asked(youtube, store, 30, links=(LINK, f"youtu.be/{OTHER}"))
    del youtube.comments[ids[7]]
    send(store)
    failed = {entry.external_id: entry.error_code for entry in entries(store) if entry.error}
    assert failed == {ids[7]: "not_found"} | dict.fromkeys(foreign, "forbidden")
    assert states(store).count("done") == len(youtube.acted) == 29


@pytest.mark.parametrize("answer", [error(404, "commentNotFound"), error(400, "processingFailure")])
def test_spam_that_vanished_meanwhile_costs_one_more_call(youtube, store, answer):
    ids = asked(youtube, store, 50)
    for key in ids[::5]:
        del youtube.comments[key]
    youtube.fail("Status", answer)
    send(store)
    assert sorted(e.external_id for e in entries(store) if e.state == "failed") == ids[::5]
    assert (len(youtube.acted), len(youtube.calls("Status"))) == (40, 2)


def test_actions_wait_for_quota_for_a_new_login_and_for_the_network(youtube, store):
    asked(youtube, store, 60)
    youtube.quota = 49
    send(store, 9)
    assert {(entry.state, entry.error_code) for entry in entries(store)} == {("pending", "quota")}
    assert len(youtube.calls("Status")) == 9

    youtube.quota = 1000
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        store.settings.youtube_api_url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        send(store, 9)
    assert {(e.state, e.error_code) for e in entries(store)} == {("pending", "unreachable")}

    store.settings.youtube_api_url = youtube.url
    youtube.access_tokens.clear(), youtube.refresh_tokens.clear()
    send(store)
    assert {entry.error_code for entry in entries(store)} == {"reconnect"}
    youtube.connect(store)
    sending.send_due(store)
    assert (states(store), len(youtube.acted)) == (["done"] * 60, 60)


def lose_answer(service, ending, arrived, answer=None):
    answer = answer or Answer(None)
    service.on(ending, lambda request, serve: (arrived and serve(request), answer)[1])


@pytest.mark.parametrize("arrived", [True, False])
@pytest.mark.parametrize("steps", [["hold"], ["ban"], ["hold", "publish"], ["hold", "ban"]])
def test_after_a_lost_answer_it_looks_before_it_sends_again(youtube, store, steps, arrived):
    [thread, *_] = youtube.add_video(OTHER, ["mantap bang"])
    youtube.add_replies(thread, [RUDE])
    asked(youtube, store, 2, steps[0], links=(LINK, f"youtu.be/{OTHER}"))
    for action in steps[1:]:
        send(store)
        youtube.acted.clear()
        requests.request(store, FLAGGED, action, confirm=True)
    lose_answer(youtube, "Status", arrived)
    send(store)
    assert states(store)[-3:] == ["sending"] * 3
    send(store)
    assert (set(states(store)), len(youtube.acted)) == ({"done"}, 3)


def test_a_server_error_may_have_followed_the_change(youtube, store):
    asked(youtube, store, action="ban")
    lose_answer(youtube, "Status", True, error(503, "backendError"))
    send(store, 2)
    assert (states(store), len(youtube.acted)) == (["done"] * 3, 3)


def chat_with_a_rude_message(youtube, store, **options):
    youtube.add_video(VIDEO, live=True)
    message = youtube.say(VIDEO, RUDE, author_id="UCkasar")
    youtube.connect(store)
    scanned(store, LINK, **options)
    return message


@pytest.mark.parametrize("arrived", [True, False])
@pytest.mark.parametrize("token", [None, "stale"])
def test_a_time_out_is_looked_for_in_the_chat(youtube, store, token, arrived):
    chat_with_a_rude_message(youtube, store)
    youtube.time_out(VIDEO, "UCkasar", 60)  # neither a shorter one counts, nor someone else's
    youtube.time_out(VIDEO, "UClain", 600)
    requests.request(store, FLAGGED, "timeout", seconds=600)
    lose_answer(youtube, "bans", arrived)
    send(store)
    change(store, t.actions, chat_token=token)
    send(store)
    assert (states(store), len(youtube.acted)) == (["done"], 1)


def test_x_must_say_that_the_reply_is_hidden(x, store):
    x.add_conversation("100", [RUDE] * 3)
    x.connect(store)
    scanned(store, "x.com/a/status/100")
    requests.request(store, EVERYTHING)
    x.fail("hidden", Answer(200, not_found("1")))
    x.fail("hidden", problem(429, "rate"), after=1)
    send(store)
    assert (states(store), len(x.calls("hidden"))) == (["failed", "pending", "pending"], 2)
    x.access_tokens.clear()
    send(store)
    assert (states(store), len(x.hidden)) == (["failed", "done", "done"], 2)


def test_senders_at_once_never_share_a_batch_even_when_it_outlasts_its_lease(youtube, any_store):
    any_store.settings.lease_seconds = 1
    ids, answered = asked(youtube, any_store, 160), threading.Event()
    youtube.on("Status", lambda request, serve: (answered.wait(1.3), serve(request))[1])

    def work():
        wait_for(lambda: sending.send_due(any_store) or set(states(any_store)) == {"done"})

    with ThreadPoolExecutor(3) as pool:
        for job in [pool.submit(work) for _ in range(3)]:
            job.result()
    assert sorted(key for key, _ in youtube.acted) == ids


def test_killed_workers_lose_and_repeat_nothing(youtube, redis_url, store):
    """One dies before YouTube takes a batch, and the next after it has."""
    ids, hanging = asked(youtube, store, 120), threading.Semaphore(0)

    def hang(request, serve):
        if len(youtube.calls("Status")) == 2:
            serve(request)
        hanging.release()
        youtube.closing.wait()
        return Answer(None)

    youtube.on("Status", hang, times=2)
    env = {"TIRAI_REDIS_URL": redis_url, "TIRAI_LEASE_SECONDS": "1"}
    for _ in range(2):
        with tirai_process("worker", env=env, stderr=subprocess.DEVNULL):
            assert hanging.acquire(timeout=60)
        assert "done" not in states(store)
    wait_for(lambda: sending.send_due(store) or set(states(store)) == {"done"})
    assert sorted(youtube.acted) == [(key, "heldForReview") for key in ids]


def test_a_worker_is_killed_after_each_chat_and_x_action_arrived(youtube, x, redis_url, store):
    youtube.polling_ms = 60_000
    message = chat_with_a_rude_message(youtube, store, watch=True)
    [reply] = x.add_conversation("100", [RUDE])
    x.connect(store)
    scanned(store, "x.com/a/status/100")
    hanging = threading.Semaphore(0)

    def hang(request, serve):
        if request.method == "GET":
            return serve(request)
        serve(request)
        for _ in range(100):  # a busy chat: its latest messages no longer show the time-out
            youtube.say(VIDEO, "mantap bang")
        hanging.release()
        youtube.closing.wait()
        return Answer(None)

    steps = {"timeout": (youtube, "bans"), "delete": (youtube, "messages"), "hide": (x, "hidden")}
    env = {"TIRAI_REDIS_URL": redis_url, "TIRAI_LEASE_SECONDS": "1"}
    for action, (service, ending) in steps.items():
        service.on(ending, hang, times=99)
        requests.request(store, FLAGGED, action, confirm=True)
        with tirai_process("worker", env=env, stderr=subprocess.DEVNULL):
            assert hanging.acquire(timeout=60)
        assert states(store)[-1] == "sending"
        service.mend()
        send(store)
    assert states(store) == ["done"] * 3
    assert youtube.acted == [("UCkasar", "temporary"), (message, "deleted")]
    # X cannot be asked, so it is told the same state again.
    assert (x.hidden, x.acted) == ({reply}, [(reply, True)] * 2)
