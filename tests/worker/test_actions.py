import pytest

from tests.fixtures.jobs import KIND, RUDE, scan_file
from tests.fixtures.platforms import EVERYTHING, LINK, OTHER, VIDEO, entries, items, scanned, send
from tests.standins.youtube import OWNER
from tirai.errors import TiraiError
from tirai_worker import budgets, scans
from tirai_worker.actions import audit, automatic, requests
from tirai_worker.collectors.base import Pause
from tirai_worker.review import decisions, rules
from tirai_worker.review.queue import Filter, Selection

FLAGGED = Selection(everything=True, filter=Filter(status="flagged"))
CONVERSATION = "x.com/a/status/100"


def test_the_default_is_undoable_batched_and_done_only_once_confirmed(youtube, x, any_store):
    store = any_store
    ids, replies = youtube.add_video(VIDEO, [RUDE] * 60 + [KIND]), x.add_conversation("100", [RUDE])
    youtube.connect(store), x.connect(store)
    scanned(store, LINK, CONVERSATION)
    assert requests.preview(store, EVERYTHING).quota == 100 and not entries(store)
    plan = requests.request(store, EVERYTHING)
    assert (plan.counts, plan.final, items(store)) == ({"hold": 60, "hide": 1}, False, [])
    waiting = {(i.moderation, i.pending_action) for i in items(store, status="confirmed")}
    assert waiting == {(None, "hold"), (None, "hide")}
    assert requests.request(store, FLAGGED).skipped == {"already_done": 61}

    send(store)
    assert sorted(youtube.acted) == [(key, "heldForReview") for key in ids[:60]]
    assert [len(call.list("id")) for call in youtube.calls("Status")] == [50, 10]
    assert (x.hidden, budgets.today(store).youtube_units) == (set(replies), youtube.used)
    assert {i.moderation for i in items(store, status="confirmed")} == {"held", "hidden"}
    assert all(e.state == "done" and e.can_undo and e.text == RUDE for e in entries(store))

    assert requests.undo(store, plan.action_ids).counts == {"publish": 60, "unhide": 1}
    send(store)
    assert {youtube.comments[key].status for key in ids} == {"published"} and not x.hidden
    assert [entry.undone for entry in entries(store)] == [True] * 61 + [False] * 61
    assert len(items(store)) == 61
    with pytest.raises(scans.Conflict):
        requests.undo(store, plan.action_ids)


@pytest.mark.parametrize("action, result", [("reject", "rejected"), ("ban", "banned")])
def test_a_final_action_asks_first_and_has_no_undo(youtube, store, action, result):
    [key] = youtube.add_video(VIDEO, [RUDE])
    youtube.connect(store)
    scanned(store, LINK)
    requests.request(store, EVERYTHING)
    with pytest.raises(requests.ConfirmationNeeded, match="final"):
        requests.request(store, FLAGGED, action)
    plan = requests.request(store, FLAGGED, action, confirm=True)
    send(store)
    assert youtube.acted == [(key, result)]
    assert [(e.state, e.can_undo) for e in entries(store)] == [
        ("cancelled", False),
        ("done", False),
    ]
    assert requests.request(store, FLAGGED, "publish").skipped == {"not_applicable": 1}
    with pytest.raises(scans.Conflict):
        requests.undo(store, plan.action_ids)


def test_in_live_chat_an_author_is_timed_out_once_and_messages_are_deleted(youtube, store):
    youtube.add_video(VIDEO, live=True)
    said = [youtube.say(VIDEO, RUDE, author_id="UCkasar") for _ in range(2)]
    youtube.connect(store)
    scanned(store, LINK, watch=True)
    assert requests.request(store, EVERYTHING, seconds=600).counts == {"timeout": 1}
    send(store)
    assert b'"banDurationSeconds": 600' in youtube.calls("bans")[0].body
    assert requests.request(store, FLAGGED).counts == {}
    requests.request(store, FLAGGED, "delete", confirm=True)
    send(store)
    assert youtube.acted == [("UCkasar", "temporary"), *((key, "deleted") for key in said)]
    assert not any(entry.can_undo for entry in entries(store))


def test_the_owner_trusted_authors_and_files_are_never_acted_on(youtube, x, store):
    youtube.add_video(VIDEO)
    youtube.add_comment(VIDEO, RUDE, author_id=OWNER)
    youtube.add_comment(VIDEO, RUDE, author="@teman")
    x.add_post(RUDE, root="100", author="pemilik")
    youtube.connect(store), x.connect(store)
    scan_file(store, [("Ug00000000", RUDE)], header=("id", "text"))
    posted = scans.PostedComment(text=RUDE, id="Ug00000000", author="@Kanal")
    scans.create_posted_scan(store, [posted], platform="youtube")
    scanned(store, LINK, "x:search:goblok")
    rules.add(store, "trusted_author", "teman")
    plan = requests.request(store, EVERYTHING)
    assert plan.skipped == {"own_comment": 3, "trusted_author": 1, "not_applicable": 1}
    assert (entries(store), [item.actions for item in items(store)]) == ([], [[]] * 5)


def test_a_comment_in_two_scans_is_acted_on_once_and_the_log_outlives_them(youtube, any_store):
    [key] = youtube.add_video(VIDEO, [RUDE])
    both = [scanned(any_store, LINK) for _ in range(2)]
    with pytest.raises(Pause, match="first connect"):
        requests.request(any_store, EVERYTHING)
    youtube.connect(any_store)
    [action] = requests.request(any_store, EVERYTHING).action_ids
    send(any_store)
    assert [item.moderation for item in items(any_store, status="confirmed")] == ["held"] * 2

    for scan_id in both:
        scans.delete_scan(any_store, scan_id)
    requests.undo(any_store, [action])
    send(any_store)
    assert youtube.acted == [(key, "heldForReview"), (key, "published")]
    assert audit.get(any_store, action).text is None
    page = audit.log(any_store, scan_id=both[0], state="done", limit=1)
    assert [entry.id for entry in audit.log(any_store, before=page.next).entries] == [action]


def test_undoing_a_waiting_action_cancels_it(youtube, store):
    youtube.add_video(VIDEO, [RUDE])
    youtube.connect(store)
    scanned(store, LINK)
    plan = requests.undo(store, requests.request(store, EVERYTHING).action_ids)
    send(store)
    assert (plan.counts, youtube.acted, len(items(store))) == ({"cancelled": 1}, [], 1)


def test_dismissing_or_turning_a_rule_off_withdraws_what_still_waits(youtube, store):
    youtube.add_video(VIDEO, [RUDE] * 2)
    rule = automatic.preview(store, automatic.create(store, "any", 0).id).rule
    automatic.enable(store, rule.id)
    scanned(store, LINK)
    assert not entries(store)  # there is no login yet
    youtube.connect(store)
    youtube.quota = 40
    scanned(store, LINK)
    decisions.decide(store, Selection([entries(store)[0].comment_id]), "dismissed")
    assert [entry.state for entry in entries(store)] == ["cancelled", "pending"]
    automatic.enable(store, rule.id, False)
    assert ([entry.state for entry in entries(store)], len(items(store))) == (["cancelled"] * 2, 2)


def test_nothing_is_automatic_until_a_previewed_rule_is_turned_on(youtube, any_store):
    store = any_store
    old, dismissed, _ = youtube.add_video(VIDEO, [RUDE, f"{RUDE}!", KIND])
    youtube.connect(store)
    rule = automatic.create(store, "abusive", 0.5)
    scanned(store, LINK)
    with pytest.raises(scans.Conflict, match="preview"):
        automatic.enable(store, rule.id)
    preview = automatic.preview(store, rule.id)
    assert (preview.count, {i.external_id for i in preview.items}) == (2, {old, dismissed})
    assert automatic.enable(store, rule.id).enabled and not entries(store)

    decisions.decide(store, Selection([items(store, search="!")[0].id]), "dismissed")
    youtube.add_comment(VIDEO, RUDE, author_id=OWNER)
    scanned(store, LINK)
    [entry] = entries(store)
    assert (youtube.acted, entry.actor) == ([(old, "heldForReview")], f"rule {rule.id}")

    requests.undo(store, [entry.id])
    send(store)
    scanned(store, LINK)
    assert youtube.comments[old].status == "published"
    automatic.remove(store, rule.id)
    youtube.add_comment(VIDEO, RUDE)
    scanned(store, LINK)
    assert (len(entries(store)), automatic.list_rules(store)) == (2, [])


def test_automatic_rules_are_undoable_and_stop_at_other_peoples_videos(youtube, store):
    for action in ("reject", "ban", "delete", "publish"):
        with pytest.raises(TiraiError, match="undoable or temporary"):
            automatic.create(store, "any", action=action)
    youtube.connect(store)
    automatic.enable(store, automatic.preview(store, automatic.create(store, "any", 0).id).rule.id)
    youtube.add_video(OTHER, channel="UClain")
    for _ in range(3):
        youtube.add_comment(OTHER, RUDE)
        scanned(store, f"youtu.be/{OTHER}")
    assert len(youtube.calls("Status")) == 1


def test_a_preview_leaves_out_what_the_rule_would(youtube, x, store):
    x.add_post(RUDE, author="pemilik"), x.add_post(RUDE), x.connect(store)
    youtube.add_video(VIDEO, [RUDE])
    scan_file(store, [RUDE])
    scanned(store, LINK, "x:search:goblok")
    previews = [
        automatic.preview(store, automatic.create(store, "any", 0, a).id) for a in automatic.ACTIONS
    ]
    assert [preview.count for preview in previews] == [2, 1, 0, 1]


def test_on_x_only_replies_are_hidden_and_a_new_scan_knows_it(x, any_store):
    [reply], post = x.add_conversation("100", [f"@pemilik {RUDE}"]), x.add_post(f"@pemilik {RUDE}")
    x.connect(any_store)
    scanned(any_store, "x.com/pemilik")
    assert requests.request(any_store, EVERYTHING).skipped == {"not_applicable": 1}
    send(any_store)
    found = items(any_store, scan_id=scanned(any_store, "x.com/pemilik"), status="flagged")
    states = {item.external_id: (item.decision, item.actions) for item in found}
    assert states == {reply: ("confirmed", ["unhide"]), post: (None, [])}
