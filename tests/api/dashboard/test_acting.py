import pytest

from tests.api.dashboard.reading import picks, values, words
from tests.fixtures.jobs import KIND, RUDE
from tests.standins.youtube import OWNER, error
from tirai_worker.actions import automatic
from tirai_worker.review import corrections, queue
from tirai_worker.runner import run_until_idle

VIDEO, LINK = "abcdefghijk", "https://youtu.be/abcdefghijk"


@pytest.fixture
def rude(scan, store, youtube):
    """YouTube's id of the one flagged comment, with the owner signed in."""
    youtube.connect(store)
    ids = youtube.add_video(VIDEO, [RUDE, KIND])
    scan(LINK)
    return ids[0]


@pytest.fixture
def press(english, store):
    """Presses a button for the queue's first entry, and lets the actions go out."""

    def send(do, query="", **fields):
        if not fields.keys() & {"ids", "actions", "everything"}:
            fields["pick"] = picks(english.get(f"/review?{query}"))[0]
        answer = english.post(f"/review?{query}", data={"do": do, **fields})
        run_until_idle(store)
        return answer

    return send


def test_an_action_is_done_only_once_confirmed(english, store, youtube, rude):
    answer = english.post("/review", data={"do": "hold", "pick": picks(english.get("/review"))})
    assert "Queued" in words(answer) and "data-confirmed-after" not in answer.text
    assert "Held on YouTube" not in words(english.get("/review?status=confirmed"))
    run_until_idle(store)
    assert "Held on YouTube" in words(english.get("/review?status=confirmed"))
    english.post("/log/undo", data={"actions": values(english.get("/log"), "actions")})
    run_until_idle(store)
    assert youtube.acted == [(rude, "heldForReview"), (rude, "published")]
    assert "Undone" in words(english.get("/log"))


def test_a_refused_action_comes_back_and_can_be_tried_again(english, press, store, youtube, rude):
    youtube.fail("setModerationStatus", error(403, "forbidden"))
    press("hold")
    page = english.get("/review")
    assert "An action failed" in words(page) and len(picks(page)) == 1
    english.post("/log/retry", data={"actions": values(english.get("/log"), "actions")})
    run_until_idle(store)
    assert youtube.acted == [(rude, "heldForReview")]
    assert "An action failed" not in words(english.get("/review"))


@pytest.mark.parametrize("action, result", [("reject", "rejected"), ("ban", "banned")])
def test_final_actions_ask_first(press, youtube, rude, action, result):
    question = press(action)
    assert "This is final" in words(question) and youtube.acted == []
    answer = press(action, ids=values(question, "ids"), confirmed="1")
    assert youtube.acted == [(rude, result)] and not values(answer, "actions")


def test_all_means_those_that_were_counted_less_the_owners(press, scan, store, youtube, rude):
    youtube.add_video("b" * 11)
    youtube.add_comment("b" * 11, RUDE, author_id=OWNER)
    scan("https://youtu.be/" + "b" * 11)
    question = press("default", everything="1")
    assert "Hold for review: 1 comment" in words(question)
    assert "your own comments (1)" in words(question)
    youtube.add_video("c" * 11, [RUDE])
    scan("https://youtu.be/" + "c" * 11)
    press("default", **{name: values(question, name) for name in ("ids", "unread", "confirmed")})
    assert (youtube.acted, corrections.count(store)) == ([(rude, "heldForReview")], 0)


def test_acting_without_a_login_points_to_the_guide(english, press, scan, youtube):
    youtube.add_video(VIDEO, [RUDE])
    scan(LINK)
    assert "hold" not in values(english.get("/review"), "do")
    answer = press("default", everything="1")
    assert answer.status_code == 400 and "sign in there first" in words(answer)
    assert "/connections/youtube" in answer.text and len(picks(answer)) == 1


def test_a_reply_on_x_is_hidden_and_unhidden(press, scan, store, x):
    x.connect(store)
    (reply,) = x.add_conversation("100", [RUDE])
    scan("https://x.com/pemilik/status/100")
    press("hide")
    assert x.hidden == {reply}
    press("unhide", "status=confirmed")
    assert x.hidden == set()


def test_a_chat_author_is_timed_out(english, press, scan, store, youtube):
    youtube.connect(store)
    youtube.add_video(VIDEO, live=True)
    youtube.say(VIDEO, RUDE, author_id="UCpengacau")
    scan(f"youtube:chat:{VIDEO}", max_comments="1")
    assert {"timeout", "timeout:3600", "delete"} <= set(values(english.get("/review"), "do"))
    press("timeout:3600")
    assert youtube.acted == [("UCpengacau", "temporary")]
    assert "Time out: 1 hour" in words(english.get("/log"))


def test_a_missed_comment_becomes_a_correction(english, press, rude):
    press("label", "status=all&search=mantap", labels=["gambling"])
    assert "Export 1 correction" in words(english.get("/data"))
    assert f"{KIND},0,0,1" in english.get("/v1/corrections/export").text


def test_rules_change_the_queue(english, press, store, rude):
    press("trust")
    assert queue.count(store) == 0 and "@warga0" in words(english.get("/rules"))
    english.post("/rules", data={"kind": "blocked_word", "value": "pinjol, Mantap"})
    run_until_idle(store)
    (blocked,) = picks(english.get("/review?label=blocked_word"))
    assert "<mark>mantap</mark>" in english.get(f"/review/{blocked}/words").text
    english.post("/rules/3/remove")
    run_until_idle(store)
    assert "Nothing left to review" in words(english.get("/review"))


def test_an_automatic_rule_needs_its_preview_and_its_switch(english, scan, store, youtube, rude):
    assert "ban" not in english.get("/rules").text.partition('name="action"')[2]
    address = english.post("/rules/automatic", data={"label": "any", "percent": "50"}).location
    english.post(f"{address}/on")
    assert not automatic.list_rules(store)[0].enabled
    assert "It would have caught 1 stored comment" in words(english.get(address))
    english.post(f"{address}/on")
    (new,) = youtube.add_video("b" * 11, [RUDE])
    scan("https://youtu.be/" + "b" * 11)
    assert youtube.acted == [(new, "heldForReview")]
    assert "by an automatic rule" in words(english.get("/log"))
