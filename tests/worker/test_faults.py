"""Things break in the middle of a scan, in real processes, and the scan still ends right."""

import resource
import subprocess
import threading
import time
from contextlib import contextmanager
from copy import copy

import pytest
import sqlalchemy as sa

from tests.fixtures.jobs import (
    KIND,
    RUDE,
    assert_totals_are_true,
    count,
    csv_bytes,
    ended,
    kill,
    stored,
    texts,
    tirai_process,
)
from tests.fixtures.services import RedisServer, wait_for
from tirai.settings import Settings
from tirai_worker import health, scans
from tirai_worker.actions import automatic
from tirai_worker.redis_queues import RedisQueues
from tirai_worker.runner import run_until_idle
from tirai_worker.store import open_store
from tirai_worker.store import tables as t

VIDEO = "abcdefghijk"


@pytest.fixture(autouse=True)
def short_leases(monkeypatch):
    monkeypatch.setenv("TIRAI_LEASE_SECONDS", "1.5")


@pytest.fixture
def cluster(youtube, postgres_url, monkeypatch):
    """Settings for PostgreSQL and a Redis of this test's own."""
    server = RedisServer()
    server.start()
    monkeypatch.setenv("TIRAI_REDIS_URL", server.url)
    monkeypatch.setenv("TIRAI_DATABASE_URL", postgres_url)
    yield server
    server.stop()


class Moderated:
    """A scan of 900 comments, with a rule that holds the flagged ones."""

    def __init__(self, youtube):
        self.youtube, self.store = youtube, open_store(Settings())
        self.ids = youtube.add_video(VIDEO, texts(900))
        # Copies stay listed when held; the stand-in's pages are offsets, which would shift.
        youtube.videos[VIDEO].threads = list(map(copy, youtube.videos[VIDEO].threads))
        youtube.connect(self.store)
        rule = automatic.create(self.store, "any", min_score=0)
        automatic.preview(self.store, rule.id)
        automatic.enable(self.store, rule.id)

        self._arrived, self._go_on = threading.Semaphore(0), threading.Event()
        youtube.on("commentThreads", self._slow, after=2)
        youtube.on("commentThreads", self._hold, after=5)
        youtube.on("setModerationStatus", self._hold)
        self.id = scans.create_scan(self.store, [f"youtu.be/{VIDEO}"]).id

    @contextmanager
    def halfway(self):
        """A page is on its way, and YouTube has applied an action without yet saying so."""
        assert self._arrived.acquire(timeout=60) and self._arrived.acquire(timeout=60)
        assert 0 < count(self.store, t.comments) < 900
        yield
        self._go_on.set()

    def assert_ends_right(self):
        assert ended(self.store, self.id).state == "done"
        wait_for(lambda: not any(health.backlog(self.store).values()))
        rows = stored(self.store, self.id)
        assert sorted(row.external_id for row in rows) == self.ids
        flagged = sorted(row.external_id for row in rows if row.flagged)
        assert len(flagged) >= 90
        assert sorted(self.youtube.acted) == [(key, "heldForReview") for key in flagged]
        assert {row.moderation for row in rows if row.flagged} == {"held"}
        assert_totals_are_true(self.store, self.id)
        self.store.close()

    def _slow(self, request, serve):
        time.sleep(0.6)  # long enough for the pages so far to be stored
        return serve(request)

    def _hold(self, request, serve):
        answer = serve(request)
        self._arrived.release()
        self._go_on.wait(120)
        return answer


def test_a_worker_is_killed(youtube, cluster):
    scan = Moderated(youtube)
    with tirai_process("worker") as worker, scan.halfway():
        kill(worker)
    with tirai_process("worker"):
        scan.assert_ends_right()


def test_the_server_is_killed(youtube):
    scan = Moderated(youtube)
    with tirai_process("serve", "--port", 0) as server, scan.halfway():
        kill(server)
    with tirai_process("serve", "--port", 0):
        scan.assert_ends_right()


def test_redis_restarts_empty(youtube, cluster):
    scan = Moderated(youtube)
    with tirai_process("worker"):
        with scan.halfway():
            cluster.stop()
        wait_for(lambda: scans.get_scan(scan.store, scan.id).collected == 900)
        cluster.start()
        scan.assert_ends_right()


def test_the_database_drops_its_connections(youtube, cluster, postgres_server):
    scan = Moderated(youtube)
    with tirai_process("worker", stderr=subprocess.PIPE) as worker:
        with scan.halfway():
            postgres_server.stop()
        try:
            assert any("job failed" in line for line in worker.stderr)
        finally:
            postgres_server.start()
        scan.assert_ends_right()


COUNTED_MODEL = """
import os, sys
if "--multiprocessing-fork" in sys.orig_argv:
    from tirai.model import Model
    init = Model.__init__
    Model.__init__ = lambda *given: print(os.getpid(), flush=True) or init(*given)
"""


def test_every_job_is_delivered_again_and_each_worker_loads_the_model_once(
    youtube, cluster, tmp_path
):
    (tmp_path / "sitecustomize.py").write_text(COUNTED_MODEL)
    options = {"env": {"PYTHONPATH": str(tmp_path)}, "stdout": subprocess.PIPE}
    scan = Moderated(youtube)
    queues, over = RedisQueues(scan.store), threading.Event()

    def repeat():
        while not over.wait(0.2):
            with scan.store.read() as db:
                batches = [1, *db.scalars(sa.select(t.batches.c.id))]
            for lane, items in {"collect": [1], "judge": batches, "actions": [0]}.items():
                for item in [] if queues.waiting(lane) else items * 2:
                    queues.put(lane, item)

    repeater = threading.Thread(target=repeat)
    repeater.start()
    try:
        with tirai_process("worker", "--workers", 4, **options) as workers:
            with scan.halfway():
                pass
            scan.assert_ends_right()
            wait_for(lambda: queues.worker_count() == 4)
            kill(workers)
            loads = workers.stdout.readlines()
    finally:
        over.set()
        repeater.join()
    assert len(loads) == len(set(loads)) == 4


DEADLY_MODEL = """
import os, sys
if "--multiprocessing-fork" in sys.orig_argv:
    from tirai.model import Model
    classify = Model.classify
    Model.classify = lambda self, texts, *more, **options: (
        os.kill(os.getpid(), 9) if "racun" in texts else classify(self, texts, *more, **options)
    )
"""


def test_a_comment_that_kills_its_worker_is_set_aside(redis_url, store, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(DEADLY_MODEL)
    posted = [scans.PostedComment(text=text) for text in (RUDE, "racun")]
    scan_id = scans.create_posted_scan(store, posted).id
    with tirai_process("worker", env={"TIRAI_REDIS_URL": redis_url, "PYTHONPATH": str(tmp_path)}):
        scan = ended(store, scan_id)
    assert (scan.state, scan.comments, scan.flagged, scan.set_aside) == ("done", 2, 1, 1)


def test_a_full_disk_is_explained_and_loses_nothing(run_tirai, store, tmp_path):
    comments = [f"{KIND} {number}" for number in range(12_000)]
    (file := tmp_path / "comments.csv").write_bytes(csv_bytes(comments))

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))

    result = run_tirai("scan", file, preexec_fn=little_room)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "disk is full" in result.stderr and "tirai scans resume 1" in result.stderr
    with store.read() as db:
        assert db.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
    assert count(store, t.comments) == scans.get_scan(store, 1).comments < 12_000

    wait_for(lambda: run_until_idle(store) or scans.get_scan(store, 1).state == "done")
    assert [row.text for row in stored(store, 1)] == comments
