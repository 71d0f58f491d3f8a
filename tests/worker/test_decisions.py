import csv
import io

import pytest

from tests.fixtures.jobs import KIND, RUDE, assert_totals_are_true, scan_file
from tests.fixtures.platforms import LINK, VIDEO, dump, items, scanned
from tirai.errors import TiraiError
from tirai_worker import scans
from tirai_worker.actions import requests
from tirai_worker.review import corrections, decisions, queue, rejudge, rules
from tirai_worker.review.queue import Filter, Selection
from tirai_worker.runner import run_until_idle


def exported(store):
    out = io.BytesIO()
    assert corrections.export(store, out) == corrections.count(store)
    header, *rows = csv.reader(io.StringIO(out.getvalue().decode("utf-8-sig")))
    assert header == ["text", "hate", "abusive", "gambling"]
    return {text: labels for text, *labels in rows}


def test_one_decision_covers_a_group_within_the_filter(any_store):
    first = scan_file(any_store, [RUDE, f"{RUDE}!!", "bangsat kau tolol"])
    second = scan_file(any_store, [RUDE])
    run_until_idle(any_store)
    group = next(item for item in queue.page(any_store).items if item.group_size == 3)
    chosen = Selection(groups=[group.group], filter=Filter(first))
    assert decisions.decide(any_store, chosen, "confirmed") == 2
    assert sorted(item.scan_id for item in items(any_store)) == [first, second]
    assert decisions.decide(any_store, Selection(), "dismissed") == 0

    chosen = Selection(everything=True, filter=Filter(status="confirmed"))
    assert decisions.decide(any_store, chosen, None) == 2
    assert (queue.count(any_store), exported(any_store)) == (4, {})


def test_a_dismissal_covers_the_same_comment_in_any_scan_until_it_is_edited(youtube, any_store):
    cleared, other = youtube.add_video(VIDEO, [RUDE, RUDE])
    scanned(any_store, LINK), scanned(any_store, LINK)
    chosen = Selection([next(i.id for i in items(any_store) if i.external_id == cleared)])
    decisions.decide(any_store, chosen, "dismissed")
    scanned(any_store, LINK)
    assert [item.external_id for item in items(any_store)] == [other] * 3

    youtube.comments[cleared].text = "bangsat kau tolol"
    assert len(items(any_store, scan_id=scanned(any_store, LINK))) == 2
    decisions.decide(any_store, chosen, None)
    assert queue.count(any_store) == 8


def test_corrections_hold_what_the_owner_said_and_no_more(any_store):
    rows = [("a", RUDE), ("b", "anjing lu bangsat"), ("c", "halus"), ("slotgacor88", KIND)]
    scan_file(any_store, rows, header=("author", "text"))
    run_until_idle(any_store)
    ids = {item.text: Selection([item.id]) for item in items(any_store, status="all")}
    decisions.decide(any_store, Selection([item.id for item in items(any_store)]), "confirmed")
    decisions.decide(any_store, ids["anjing lu bangsat"], "dismissed")
    decisions.decide(any_store, ids["halus"], "confirmed", ["hate"])
    corrections.add(any_store, "dua\nbaris", [])
    corrections.add(any_store, "dua\nbaris", ["gambling"], "youtube")
    found = exported(any_store)
    assert found.pop(RUDE)[1:] == ["1", ""]
    assert found == {
        "anjing lu bangsat": ["0", "0", "0"],
        "halus": ["1", "0", "0"],
        "dua\nbaris": ["0", "0", "1"],
    }
    with pytest.raises(TiraiError, match="Unknown label"):
        decisions.decide(any_store, ids["halus"], "confirmed", ["spam"])
    assert "halus" in exported(any_store)


def test_what_nobody_read_is_no_correction(youtube, any_store):
    store = any_store
    youtube.add_video(VIDEO, [RUDE, RUDE, "bangsat kau tolol", "anjing lu bangsat"])
    youtube.connect(store)
    scanned(store, LINK)
    flagged = Selection(everything=True, filter=Filter(status="flagged"))
    for decision in ("confirmed", "dismissed"):
        assert decisions.decide(store, flagged, decision) == 4
        assert exported(store) == {}
    decisions.decide(store, flagged, None)

    requests.request(store, Selection(groups=[items(store, search=RUDE)[0].group]))
    requests.request(store, Selection([item.id for item in items(store)]))
    decisions.decide(store, flagged, "confirmed")
    assert (items(store), list(exported(store))) == ([], [RUDE])
    run_until_idle(store)
    requests.request(store, flagged, "publish")
    assert exported(store) == {}


def test_text_from_x_is_never_kept_as_a_correction(x, store):
    x.add_conversation("100", [RUDE])
    scanned(store, "x.com/a/status/100")
    assert decisions.decide(store, Selection([items(store)[0].id]), "confirmed") == 1
    corrections.add(store, "dari ekstensi", [], "x")
    assert exported(store) == {}
    assert dump(store).count(RUDE) == 1 and "dari ekstensi" not in dump(store)


def test_a_change_of_rules_reaches_stored_comments_that_are_undecided(any_store, monkeypatch):
    store = any_store
    monkeypatch.setattr(rejudge, "STEP", 2)
    rows = [("@budi", RUDE), ("@budi", f"{RUDE}!"), ("@tini", "Goblok"), ("@tono", "cek bio ya")]
    scan_id = scan_file(store, rows, header=("author", "text"))
    run_until_idle(store)
    decisions.decide(store, Selection([items(store, search="!")[0].id]), "confirmed")
    before = items(store, status="all")

    added = [
        rules.add(store, "trusted_author", "https://www.youtube.com/@Budi"),
        rules.add(store, "allowed_word", "GOBLOK"),
        rules.add(store, "blocked_word", " cek  bio "),
    ]
    assert rules.add(store, "blocked_word", "Cek Bio") == added[2]
    assert rules.list_rules(store) == added
    run_until_idle(store)
    flagged = {item.text: item.reason for item in items(store, status="flagged")}
    assert flagged == {f"{RUDE}!": None, "cek bio ya": "blocked_word"}
    assert_totals_are_true(store, scan_id)

    for rule in added:
        rules.remove(store, rule.id)
    run_until_idle(store)
    assert (items(store, status="all"), rules.list_rules(store)) == (before, [])
    with pytest.raises(scans.NotFound):
        rules.remove(store, added[0].id)
    with pytest.raises(TiraiError, match="1 to 100"):
        rules.add(store, "blocked_word", " ")
