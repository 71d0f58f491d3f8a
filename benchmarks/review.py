"""The queries behind the review queue and the reports, with a million comments stored."""

import random
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import tirai
from benchmarks.common import Bench, Table, against
from tirai.settings import Settings
from tirai_worker.actions import requests
from tirai_worker.review import queue, reports
from tirai_worker.review.filters import Filter, Selection
from tirai_worker.store import Store, comments, now, open_store
from tirai_worker.store import tables as t
from tirai_worker.store.totals import Totals

TARGET_MS = 200
STORED = 1_000_000
DISTINCT = 50_000
SCANS = 2


def run(bench: Bench) -> list[Table]:
    count = bench.size(STORED)
    store = filled(bench)
    rows = []
    for name, query in queries(store).items():
        taken = median(_milliseconds(query) for _ in range(3))
        rows.append([name, f"{taken:.0f} ms", against(f"{TARGET_MS} ms", taken < TARGET_MS)])
    flagged = queue.count(store, Filter(status="flagged"))
    store.close()
    note = (
        f"SQLite with {count:,} comments, {flagged:,} of them flagged: real texts repeated over "
        "2,000 videos, 300,000 authors and three years. Pages of 50; the median of three calls."
    )
    return [Table("Review and reports", ["Query", "Time", "Target"], rows, note)]


def filled(bench: Bench) -> Store:
    """The store of a million comments, which the first caller in a run fills."""
    store = open_store(Settings(home=bench.folder / "review", database_url=None))
    if not queue.count(store, Filter(status="all")):
        fill(store, bench.comments[: bench.size(DISTINCT)], bench.size(STORED))
    return store


def fill(store: Store, texts: list[str], count: int) -> None:
    """Store the texts again and again. Only gambling spam stays in groups across the copies."""
    verdicts = tirai.classify(texts)
    judged = [comments.verdict_values(*pair, None) for pair in zip(texts, verdicts, strict=True)]
    group = comments.VERDICT_COLUMNS.index("group_key")
    pick, today, size = random.Random(0).random, now().timestamp(), count // SCANS
    for scan_id in range(1, SCANS + 1):
        rows = []
        for key in range((scan_id - 1) * size + 1, scan_id * size + 1):
            copy, place = divmod(key, len(texts))
            values = list(judged[place])
            if verdicts[place].flagged and "gambling" not in verdicts[place].labels:
                values[group] ^= copy
            author = int(300_000 * pick() ** 2)
            where = (f"Ug{key:024}", None, f"video{key * 2000 // count:06}")
            who = (f"UC{author:022}", f"@penonton{author}", False, None)
            times = (today - 1e8 * key / count, None, today, today + 2e6)
            row = (key, scan_id, 1, "youtube", "comment", *where, texts[place], *who, *times)
            rows.append(comments.Row(*row, *values, None, None, None))
        scan = {"name": "Kanal", "state": "done", "sensitivity": "balanced", "x_budget": 1}
        with store.write() as db:
            db.execute(t.scans.insert().values(scan))
            comments.add(db, rows, totals := Totals(scan_id))
            totals.save(db)


def queries(store: Store) -> dict[str, Callable[[], object]]:
    def page(after: str | None = None, **chosen: object) -> Callable[[], object]:
        def with_count() -> object:
            counted = wanted.status != "all" and queue.count(store, wanted)
            return queue.page(store, wanted, after=after), counted

        wanted = Filter(**chosen)  # type: ignore[arg-type]
        return with_count

    spam = queue.page(store, Filter(label="gambling")).items
    groups = Selection(groups=[item.group for item in spam if item.group])
    return {
        "Queue, first page and count": page(),
        "Queue, first page with driving words": partial(queue.page, store, explain=True),
        "Queue, a late page": page(after="2.7_1"),
        "One scan": page(scan_id=1),
        "Gambling spam, grouped": page(label="gambling"),
        "Decided or not, by category": page(status="flagged", category="religion"),
        "One video": page(container_id="video000777"),
        "One author": page(author=f"UC{9999:022}"),
        "Score of 0.99 or more": page(min_score=0.99),
        "Search, a common word": page(search="yang"),
        "Search, an absent word": page(search="tidakada123"),
        "Unflagged comments": page(status="all", after="0.0_900000"),
        "Search of all comments, absent word (one step)": page(status="all", search="tidakada123"),
        "Preview of holding 50 spam groups": partial(requests.preview, store, groups),
        "Report on one scan": partial(reports.report, store, 1),
        "Report on all scans": partial(reports.report, store),
        "Evidence, 1,000 comments": partial(reports.evidence, store),
    }


def _milliseconds(query: Callable[[], object]) -> float:
    began = time.perf_counter()
    query()
    return (time.perf_counter() - began) * 1000
