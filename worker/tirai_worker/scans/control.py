"""Pausing, cancelling, resuming and deleting.

A collector learns of a pause when it stores its next page, and comments that were already
collected are still judged, so nothing that cost quota or money is thrown away.
"""

from typing import Any

import sqlalchemy as sa

from tirai.errors import TiraiError
from tirai_worker import retention
from tirai_worker.scans.models import Conflict, Scan
from tirai_worker.scans.state import settle
from tirai_worker.scans.status import get_scan, not_found
from tirai_worker.store import Store, now
from tirai_worker.store import tables as t
from tirai_worker.store.columns import MAX_ID
from tirai_worker.store.comments import lock_scan

_NO_ACCESS = ("missing_key", "bad_key", "reconnect")
_UNTROUBLED = {"reason": None, "message": None, "resume_at": None}


def pause_scan(store: Store, scan_id: int) -> Scan:
    return _stop(store, scan_id, "paused")


def cancel_scan(store: Store, scan_id: int) -> Scan:
    return _stop(store, scan_id, "cancelled")


def resume_scan(store: Store, scan_id: int, *, x_budget: float | None = None) -> Scan:
    """Carry on from the cursors, and give failed targets another try."""
    if x_budget is not None and not 0 < x_budget <= 10**6:
        raise TiraiError("The budget for X must be more than 0 and at most 1,000,000 US dollars.")
    due = {"run_at": now(), "attempts": 0}
    own = t.targets.c.scan_id == scan_id
    with store.write() as db:
        scan = _locked(db, scan_id)
        unfinished = t.targets.c.state.not_in(["done", "running"]) & (t.targets.c.kind != "none")
        resumed = db.execute(
            t.targets.update().where(own, unfinished).values(state="running", **due, **_UNTROUBLED)
        ).rowcount
        if scan.state == "done" and not resumed:
            raise Conflict(f"Scan {scan_id} is complete, so there is nothing to resume.")
        given_up = (t.batches.c.scan_id == scan_id) & t.batches.c.run_at.is_(None)
        db.execute(t.batches.update().where(given_up).values(due))
        unjudged = t.targets.update().where(own, t.targets.c.reason == "judging")
        db.execute(unjudged.values(_UNTROUBLED))
        _update(db, scan_id, stopped=False, x_budget=x_budget or scan.x_budget)
        settle(db, scan_id)
    return get_scan(store, scan_id)


def resume_for_access(store: Store, platform: str) -> list[int]:
    """After a key or a login is saved, wake the scans that waited for one. Returns their ids."""
    c = t.targets.c
    waiting = (c.platform == platform) & (c.state == "paused") & c.reason.in_(_NO_ACCESS)
    with store.write() as db:
        ids = sorted(set(db.scalars(sa.select(c.scan_id).where(waiting))))
        for scan_id in ids:
            lock_scan(db, scan_id)
            woken = t.targets.update().where(waiting, c.scan_id == scan_id)
            db.execute(woken.values(state="running", run_at=now(), **_UNTROUBLED))
            settle(db, scan_id)
    return ids


def delete_scan(store: Store, scan_id: int) -> None:
    """Delete the scan and its comments. If this is cut short, the next sweep finishes it."""
    with store.write() as db:
        _locked(db, scan_id)
        _update(db, scan_id, state="deleting", stopped=True)
        for table in (t.batches, t.targets, t.totals):
            db.execute(table.delete().where(table.c.scan_id == scan_id))
    retention.purge_scan(store, scan_id)


def _stop(store: Store, scan_id: int, state: str) -> Scan:
    with store.write() as db:
        scan = _locked(db, scan_id)
        if scan.state not in ("running", "paused", state):
            raise Conflict(f"Scan {scan_id} is {scan.state}, so it cannot be {state}.")
        active = (t.targets.c.scan_id == scan_id) & t.targets.c.state.in_(["running", "paused"])
        db.execute(t.targets.update().where(active).values(state=state, run_at=None, **_UNTROUBLED))
        finished_at = (scan.finished_at or now()) if state == "cancelled" else None
        _update(db, scan_id, state=state, stopped=True, finished_at=finished_at)
    return get_scan(store, scan_id)


def _locked(db: sa.Connection, scan_id: int) -> sa.Row[Any]:
    if not 0 < scan_id <= MAX_ID or (scan := lock_scan(db, scan_id)) is None:
        raise not_found(scan_id)
    return scan


def _update(db: sa.Connection, scan_id: int, **values: Any) -> None:
    db.execute(t.scans.update().where(t.scans.c.id == scan_id).values(values))
