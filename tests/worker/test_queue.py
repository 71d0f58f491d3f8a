import random
from dataclasses import replace

import pytest

from tests.fixtures.jobs import KIND, RUDE, scan_file
from tests.fixtures.platforms import LINK, VIDEO, items, scanned
from tirai.errors import TiraiError
from tirai_worker import scans
from tirai_worker.review import queue, rules
from tirai_worker.review.groups import group_key
from tirai_worker.review.queue import Filter
from tirai_worker.runner import run_until_idle
from tirai_worker.store import tables as t

SPAM = "main di {} pasti menang terus, modal kecil hasil besar {}"


def walk(store, chosen, **options):
    found, after = [], None
    while True:
        page = queue.page(store, chosen, after=after, **options)
        found += page.items
        if not (after := page.next):
            return found


def test_an_item_has_its_link_verdict_words_and_actions(youtube, store):
    ids = youtube.add_video(VIDEO, [KIND, f"🙏 {RUDE}"])
    scanned(store, LINK)
    [item] = queue.page(store, explain=True).items
    assert item.url == f"https://www.youtube.com/watch?v={VIDEO}&lc={ids[1]}"
    assert "abusive" in item.labels and item.actions == ["hold", "reject", "ban"]
    assert any("goblok" in item.text[span["start"] : span["end"]] for span in item.spans)
    assert queue.get(store, item.id) == item


def test_pages_agree_with_a_plain_reading_of_every_filter(any_store, monkeypatch):
    store, pick = any_store, random.Random(1).choice
    first, _ = (scan_file(store, [f"{pick('abc')} {n}" for n in range(40)]) for _ in range(2))
    run_until_idle(store)
    with store.write() as db:
        for item in items(store, status="all"):
            if not (flagged := pick([True, True, True, False])):
                continue
            values = {"flagged": flagged, "labels": pick([1, 2, 6]), "abusive": pick([0.6, 0.95])}
            values |= {"severity": pick([1.5, 2.1, 3.3]), "group_key": pick([None, *range(-4, 5)])}
            values |= {"decision": pick([None, None, "confirmed", "dismissed"])}
            values |= {"container_id": pick("vw"), "author_name": pick(["Tini", "Tono"])}
            db.execute(t.comments.update().where(t.comments.c.id == item.id).values(values))
    everything = items(store, status="all")
    assert len(everything) == 80
    assert everything == sorted(everything, key=lambda i: (i.severity, i.id), reverse=True)

    monkeypatch.setattr(queue, "WINDOW", 15)
    monkeypatch.setattr(queue, "SEARCH_SECONDS", 0)
    for chosen, fits in [
        (Filter(), lambda i: i.flagged and not i.decision),
        (Filter(first, "flagged"), lambda i: i.flagged and i.scan_id == first),
        (Filter(status="dismissed"), lambda i: i.decision == "dismissed"),
        (Filter(first, "all", search="B"), lambda i: "b" in i.text and i.scan_id == first),
        (
            Filter(status="all", search="a tini"),
            lambda i: "a" in i.text and i.author_name == "Tini",
        ),
        (
            Filter(status="flagged", label="abusive", min_score=0.9),
            lambda i: "abusive" in i.labels and i.scores["abusive"] > 0.9,
        ),
        (
            Filter(status="all", container_id="v", author="Tono"),
            lambda i: (i.container_id, i.author_name) == ("v", "Tono"),
        ),
        (Filter(status="flagged", group="f" * 16), lambda i: i.group == "f" * 16),
    ]:
        expected, groups = list(filter(fits, everything)), {}
        for item in expected:
            groups.setdefault(item.id if chosen.group else item.group or item.id, []).append(item)
        assert expected and walk(store, chosen, limit=9, grouped=False) == expected
        leaders = [replace(group[0], group_size=len(group)) for group in groups.values()]
        assert walk(store, chosen, limit=3) == leaders
        if chosen != Filter(first, "flagged"):  # that one is counted by the scan's totals
            assert queue.count(store, chosen) == len(expected)


def test_search_sees_through_styled_letters_and_takes_wildcards_as_text(any_store):
    rules.add(any_store, "blocked_word", "promo")
    scan_file(any_store, ["promo 𝐌𝐀𝐖𝐀𝐑𝟖𝟖", "promo 50% a_b/c", "promo 500 aab"])
    run_until_idle(any_store)
    found = {q: len(items(any_store, search=q)) for q in ["mawar88", "ᴍᴀᴡᴀʀ", "0%", "a_b/", "'\0"]}
    assert list(found.values()) == [1, 1, 1, 1, 0]


def test_very_long_texts_and_names_are_stored_and_found(any_store):
    long = random.Random(0).randbytes(8000).hex()
    rules.add(any_store, "blocked_word", "promo")
    scan_file(any_store, [(long, long, f"promo {long}")], header=("author", "video_id", "text"))
    run_until_idle(any_store)
    [item] = items(any_store, search=long[-20:])
    assert items(any_store, author=item.author_name, container_id=item.container_id) == [item]


def test_variants_of_one_spam_share_a_group_and_other_comments_do_not():
    variants = [
        SPAM.format("MAWAR88", ""),
        SPAM.format("garuda4d", ""),
        SPAM.format("𝗣𝗨𝗟𝗔𝗨", ""),
        SPAM.format("𝐌𝐀𝐖𝐀𝐑𝟳𝟳", "🔥🔥"),
        "@budi " + SPAM.format("mawar138", "xk3j").upper() + "!!!",
    ]
    short = [RUDE, "DASAR GOBLOOOK LU!!", "@tini dasar goblok lu 😂"]
    assert len(set(map(group_key, variants))) == len(set(map(group_key, short))) == 1
    others = [variants[0], RUDE, "dasar tolol lu", "🐷", "🖕", "", SPAM.replace("menang", "kalah")]
    assert len(set(map(group_key, others))) == len(others)


def test_bad_input_is_named(any_store):
    for bad in ({"status": "x"}, {"label": "x"}, {"category": "x"}, {"min_score": float("nan")}):
        with pytest.raises(TiraiError):
            Filter(**bad)
    for chosen, after in (
        (Filter(group="zz"), None),
        (Filter(), "nan_1"),
        (Filter(), "1_" + "9" * 30),
    ):
        with pytest.raises(TiraiError):
            queue.page(any_store, chosen, after=after)
    with pytest.raises(scans.NotFound):
        queue.get(any_store, 10**30)
    assert items(any_store, scan_id=10**30) == items(any_store, scan_id=10**15) == []
    assert queue.count(any_store, Filter(10**30, "all")) == 0
