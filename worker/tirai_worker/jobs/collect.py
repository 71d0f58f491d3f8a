"""The job that reads a target for a while, and then says when it is next due."""

import logging
import time
from collections.abc import Generator
from contextlib import closing
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from tirai.errors import TiraiError
from tirai_worker import budgets, uploads
from tirai_worker.collectors.base import Page, Pause, Retry, ServiceError
from tirai_worker.collectors.factory import open_collector
from tirai_worker.collectors.files import FileCollector
from tirai_worker.collectors.targets import Target
from tirai_worker.jobs.context import Context
from tirai_worker.jobs.due import others_wait
from tirai_worker.jobs.leases import Lost, after, backoff
from tirai_worker.jobs.reading import Reading
from tirai_worker.store import StoreError, now
from tirai_worker.store import tables as t

MAX_ATTEMPTS = 6  # in a row without a page; a watch never gives up
MAX_WAITING_BATCHES = 8  # of one scan; its collectors then wait for the judges

_TURN_SECONDS = {"file": 20.0, "stream": float("inf")}  # costly to pick up again
_USUAL_TURN_SECONDS = 2.0
_UNITS_BETWEEN_RESTS = 20
_RECHECK_SECONDS = 30  # how often a watch looks whether a missing key or login has come

log = logging.getLogger(__name__)

Outcome = dict[str, Any]  # the target's new columns


def collect(context: Context, target_id: int) -> None:
    with context.leases.claim(t.targets, target_id) as lease:
        if lease is None:
            return
        context.wake("collect", live=lease.row.live)
        reading = Reading(context, lease)
        try:
            outcome = _read(reading)
        except Lost, StoreError:
            raise
        except Exception as error:
            outcome = _after_failure(reading, error)
        _finish(reading, outcome)
        context.wake("collect", live=lease.row.live)


def _read(reading: Reading) -> Outcome:
    target, wait = reading.target, 0.0
    if reading.is_full:
        return _outcome("done")
    if reading.attempts > MAX_ATTEMPTS and not reading.scan.watch:
        raise TiraiError("Reading this target was cut short again and again.")
    turn_ends = time.monotonic() + _TURN_SECONDS.get(target.kind, _USUAL_TURN_SECONDS)
    is_paced = reading.scan.watch and target.platform == "youtube"
    with closing(_pages(reading)) as pages:
        for page in pages:
            reading.add(page)
            wait = page.wait
            if page.done or reading.is_full:
                return _outcome("done")
            if wait or (is_paced and reading.cost >= _UNITS_BETWEEN_RESTS):
                break
            if reading.should_save and not _save_and_go_on(reading, turn_ends):
                break
    if is_paced:
        with reading.context.store.read() as db:
            wait = max(wait, budgets.watch_delay(reading.context.store, db, reading.cost))
    return _outcome("running", run_at=after(wait))


def _pages(reading: Reading) -> Generator[Page]:
    store, target, scan = reading.context.store, reading.target, reading.scan
    cursor = target.cursor or {}
    if target.platform == "file":
        with uploads.open_upload(store, int(target.ref)) as file:
            yield from FileCollector(file, target.source, target.options["column"]).pages(cursor)
        return
    with store.read() as db:
        budget = round(budgets.x_dollars_left(db, scan) * 1000) if target.platform == "x" else None
        if scan.watch and target.platform == "youtube" and budgets.watch_units_left(store, db) <= 0:
            raise Pause(
                "quota",
                "Reading has used 70% of today's YouTube quota; the rest is kept for actions.",
                budgets.next_reset("youtube"),
            )
    source = Target(target.platform, target.kind, target.ref)
    yield from open_collector(store, source, watch=scan.watch, budget=budget).pages(cursor)


def _save_and_go_on(reading: Reading, turn_ends: float) -> bool:
    context, scan = reading.context, reading.scan
    waiting = sa.select(sa.func.count()).where(
        t.batches.c.scan_id == scan.id, t.batches.c.run_at.is_not(None)
    )
    with reading.saving() as db:
        backlog = db.execute(waiting).scalar_one()
        is_spent = reading.target.platform == "x" and not budgets.x_dollars_left(db, scan)
    while backlog >= MAX_WAITING_BATCHES and not context.stopping.is_set():
        context.wait_for_judges()
        with context.store.read() as db:
            backlog = db.execute(waiting).scalar_one()
    if reading.stopped or is_spent or context.stopping.is_set():
        return False
    is_late = time.monotonic() > turn_ends
    return not (is_late and others_wait(context, scan.id, live=reading.target.live))


def _after_failure(reading: Reading, error: Exception) -> Outcome:
    watch, code, message = reading.scan.watch, "error", str(error)
    if isinstance(error, ServiceError):
        reading.spend(error.cost)
        code = error.code
    elif not isinstance(error, TiraiError):
        log.error("collector crashed", extra={"target": reading.target.id}, exc_info=error)
        cause = error.strerror if isinstance(error, OSError) else None
        message = f"Reading failed unexpectedly ({cause or type(error).__name__})."

    if isinstance(error, Pause):
        until = reading.x_budget_renews_at if watch and code == "x_budget" else error.until
        run_at = max(until, after(1)) if until else after(_RECHECK_SECONDS) if watch else None
        return _outcome("paused", code, message, run_at, resume_at=until)
    may_pass = isinstance(error, Retry) or not isinstance(error, TiraiError)
    if may_pass and (watch or reading.attempts < MAX_ATTEMPTS):
        retry = _outcome("running", "retrying", message, backoff(reading.attempts))
        return retry | {"attempts": reading.attempts}
    return _outcome("failed", code, message)


def _outcome(
    state: str,
    reason: str | None = None,
    message: str | None = None,
    run_at: datetime | None = None,
    resume_at: datetime | None = None,
) -> Outcome:
    times = {"run_at": run_at, "resume_at": resume_at}
    return {"state": state, "reason": reason, "message": message, "attempts": 0, **times}


def _finish(reading: Reading, outcome: Outcome) -> None:
    target, state = reading.target, outcome["state"]
    with reading.saving() as db:
        if reading.stopped and state != "done":
            reading.lease.release(db, attempts=0)
            return
        reading.lease.release(db, **outcome)
        if state == "paused" and not target.live:
            # The scan's other targets on this platform would only get the same answer.
            waiting = t.targets.update().where(
                t.targets.c.scan_id == target.scan_id,
                t.targets.c.platform == target.platform,
                t.targets.c.run_at <= now(),
                t.targets.c.lease.is_(None),
            )
            db.execute(waiting.values(outcome))
        if state == "done" and target.platform == "file":
            db.execute(t.uploads.delete().where(t.uploads.c.id == int(target.ref)))
    if state != "running" or outcome["reason"]:
        details = {"scan": target.scan_id, "target": target.id, "reason": outcome["reason"]}
        log.info("target retrying" if state == "running" else f"target {state}", extra=details)
