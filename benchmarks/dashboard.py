"""Every page of the dashboard, with a million comments stored."""

import time
from statistics import median

from benchmarks.common import Bench, Table, against
from benchmarks.review import TARGET_MS, filled
from tirai_api.app import create_app
from tirai_worker import keys
from tirai_worker.actions import automatic, requests
from tirai_worker.credentials import vault
from tirai_worker.review import decisions, queue
from tirai_worker.store import Store, now
from tirai_worker.store import tables as t

ACTED_ON = 10_000
PAGES = {
    "Home": "/",
    "Getting started": "/start",
    "Scans": "/scans",
    "New scan": "/scans/new",
    "A scan and its report": "/scans/1",
    "A scan's sources": "/scans/1/targets",
    "Report on all scans": "/report",
    "Review": "/review",
    "Review, a late page": "/review?after=2.7_1",
    "Review, grouped spam": "/review?label=gambling",
    "Review, one video": "/review?container_id=video000777",
    "Review, one author": f"/review?status=flagged&author=UC{9999:022}",
    "Review, confirmed": "/review?status=confirmed",
    "Review, search for a common word": "/review?search=yang",
    "Review, search for an absent word": "/review?search=tidakada123",
    "Review, search of every comment (one step)": "/review?status=all&search=tidakada123",
    "Review, asking what is new": "/review/stamp",
    "Evidence report": "/evidence",
    "Rules": "/rules",
    "Preview of an automatic rule": "/rules/automatic/1",
    "Action log": "/log",
    "Connections": "/connections",
    "Connecting YouTube": "/connections/youtube",
    "Extension": "/extension",
    "Your data": "/data",
}


def run(bench: Bench) -> list[Table]:
    store = filled(bench)
    _use(store, bench.size(ACTED_ON))
    client = create_app(store.settings).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {keys.create_key(store, 'bench', 'owner')}"

    def row(name: str, address: str, **form: object) -> list[str]:
        times = []
        for _ in range(5):
            began = time.perf_counter()
            answer = client.post(address, data=form) if form else client.get(address)
            times.append((time.perf_counter() - began) * 1000)
            assert answer.status_code == 200, address
        taken = median(times)
        return [name, f"{taken:.0f} ms", against(f"{TARGET_MS} ms", taken < TARGET_MS)]

    rows = [row(*page) for page in PAGES.items()]
    worst = queue.page(store, limit=1).items[0].id
    rows.append(row("Opening a comment, with its driving words", f"/review/{worst}/words"))
    rows.append(row("A decision, and the queue after it", "/review", do="confirm", pick=worst))
    store.close()
    note = (
        f"The same store, with {bench.size(ACTED_ON):,} actions in its log. Whole pages in "
        "Indonesian through the Flask application; the median of five."
    )
    return [Table("Dashboard", ["Page", "Time", "Target"], rows, note)]


def _use(store: Store, count: int) -> None:
    """Leave what an owner's work would: a login, decisions, a log and a rule. Nothing is sent."""
    with store.write() as db:
        vault.write(store, db, "youtube.login", {"connected_at": time.time()})
        flagged = t.comments.select().where(t.IS_FLAGGED).order_by(t.comments.c.id)
        ids = [row.id for row in db.execute(flagged.limit(count * 3 // 2))]
    requests.request(store, queue.Selection(ids[:count]))
    decisions.decide(store, queue.Selection(ids[count:]), "dismissed")
    with store.write() as db:
        db.execute(t.actions.update().values(state="done", run_at=None, finished_at=now()))
    automatic.create(store, "gambling")
