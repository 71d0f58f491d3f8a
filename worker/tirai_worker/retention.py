"""Deleting what must not be kept: platforms' text past its time, and deleted scans."""

import logging
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from tirai_worker.collectors.base import Notice
from tirai_worker.store import Store, StoreError, batches, comments, now
from tirai_worker.store import tables as t

# YouTube's terms allow 30 days without a refresh. X's allow 24 hours after a post is removed, and
# asking whether it was would buy it again.
KEPT_FOR = {"youtube": timedelta(days=30), "x": timedelta(hours=24)}

_STEP = 5000  # rows a transaction, so that other writers get their turn

log = logging.getLogger(__name__)


def sweep(store: Store) -> None:
    """Do all that is due. Safe to run at any time, in several processes at once."""
    moment = now()
    waited = _clear_batches(store, moment)
    overdue = t.comments.c.expires_at <= moment
    with store.read() as db:
        has_overdue = sa.exists().where(t.comments.c.scan_id == t.scans.c.id, overdue)
        expiring = db.scalars(sa.select(t.scans.c.id).where(has_overdue)).all()
        deleting = db.scalars(sa.select(t.scans.c.id).where(t.scans.c.state == "deleting")).all()
    for scan_id in deleting:
        purge_scan(store, scan_id)
    for scan_id in expiring:
        _expire(store, scan_id, overdue)
    abandoned = t.uploads.c.scan_id.is_(None) & (t.uploads.c.created_at < moment - timedelta(1))
    named = t.totals.c.expires_at <= moment
    for statement in (
        t.totals.delete().where(named, t.totals.c.key == t.totals.c.title),  # known by name alone
        t.totals.update().where(named).values(title=None, expires_at=None),
        t.corrections.update()
        .where(t.corrections.c.expires_at <= moment)
        .values(text=None, expires_at=None),
        t.uploads.delete().where(abandoned),
    ):
        with store.write() as db:
            db.execute(statement)
    if expiring or waited:
        _empty_journal(store)


def purge_scan(store: Store, scan_id: int) -> None:
    """Remove a scan that is marked as deleting. Its quota use and the audit log stay."""
    some = sa.select(t.comments.c.id).where(t.comments.c.scan_id == scan_id).limit(_STEP)
    while True:
        with store.write() as db:
            if not comments.delete(db, some):
                db.execute(t.corrections.delete().where(t.corrections.c.scan_id == scan_id))
                db.execute(t.scans.delete().where(t.scans.c.id == scan_id))
                break
    _empty_journal(store)


def _clear_batches(store: Store, moment: datetime) -> bool:
    """Give batches that waited past their time a last chance of verdicts. Whether any had."""
    b = t.batches.c
    overdue = sa.or_(
        *(
            (t.targets.c.platform == platform) & (b.created_at <= moment - kept_for)
            for platform, kept_for in KEPT_FOR.items()
        )
    )
    waiting = sa.select(b.id, b.scan_id).join(t.targets, t.targets.c.id == b.target_id)
    with store.read() as db:
        found = db.execute(waiting.where(overdue).order_by(b.id)).all()
    for batch in found:
        from tirai_worker.jobs.context import Context
        from tirai_worker.jobs.judge import judge_batch  # loads the model

        try:
            judge_batch(Context(store), batch.id)
        except StoreError:
            raise
        except Exception as error:
            log.warning("batch not judged", extra={"error": type(error).__name__})
        with store.write() as db:
            if comments.lock_scan(db, batch.scan_id):
                _drop_batch(db, batch.id)
    return bool(found)


def _drop_batch(db: sa.Connection, batch_id: int) -> None:
    """Delete it, unless it is being judged, and say so on its target."""
    from tirai_worker.scans.state import settle  # that package imports this module

    b = t.batches.c
    is_free = b.leased_until.is_(None) | (b.leased_until < now())
    dropped = t.batches.delete().where(b.id == batch_id, is_free).returning(t.batches)
    if (batch := db.execute(dropped).first()) is None:
        return
    own = t.targets.c.id == batch.target_id
    target = db.execute(sa.select(t.targets).where(own)).one()
    message = f"{batch.size} comments were deleted unjudged, because their time was up."
    notice = Notice("expired", f"{batch.created_at:%Y-%m-%d %H:%M} UTC", message)
    values: dict[str, Any] = {"notices": [*(target.notices or []), asdict(notice)]}
    others = sa.select(b.id).where(b.target_id == target.id, b.run_at.is_(None))
    if target.reason == "judging" and db.scalar(others) is None:
        values |= {"reason": None, "message": None}
    db.execute(t.targets.update().where(own).values(values))
    batches.count_collected(db, target, -batch.size)
    settle(db, batch.scan_id)


def _expire(store: Store, scan_id: int, overdue: sa.ColumnElement[bool]) -> None:
    some = sa.select(t.comments.c.id).where(t.comments.c.scan_id == scan_id, overdue).limit(_STEP)
    while True:
        with store.write() as db:
            if not comments.lock_scan(db, scan_id) or not (ids := db.scalars(some).all()):
                return
            comments.erase(db, scan_id, ids)
        log.info("text expired", extra={"scan": scan_id, "comments": len(ids)})


def _empty_journal(store: Store) -> None:
    """SQLite's write-ahead log would otherwise keep copies of the deleted text."""
    if store.is_sqlite:
        with store.read() as db:
            db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
