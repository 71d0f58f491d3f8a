"""Deleting what must not be kept: platforms' text past its time, and deleted scans."""

import logging
from datetime import timedelta

import sqlalchemy as sa

from tirai_worker.store import Store, comments, now
from tirai_worker.store import tables as t

# YouTube's terms allow 30 days without a refresh. X's allow 24 hours after a post is removed, and
# asking whether it was would buy it again.
KEPT_FOR = {"youtube": timedelta(days=30), "x": timedelta(hours=24)}

_STEP = 5000  # rows a transaction, so that other writers get their turn

log = logging.getLogger(__name__)


def sweep(store: Store) -> None:
    """Do all that is due. Safe to run at any time, in several processes at once."""
    moment = now()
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
    for statement in (
        t.totals.update()
        .where(t.totals.c.expires_at <= moment)
        .values(title=None, expires_at=None),
        t.corrections.update()
        .where(t.corrections.c.expires_at <= moment)
        .values(text=None, expires_at=None),
        t.uploads.delete().where(abandoned),
    ):
        with store.write() as db:
            db.execute(statement)
    if expiring:
        _empty_journal(store)


def purge_scan(store: Store, scan_id: int) -> None:
    """Remove a scan that is marked as deleting. Its quota use and the audit log stay."""
    some = sa.select(t.comments.c.id).where(t.comments.c.scan_id == scan_id).limit(_STEP)
    while True:
        with store.write() as db:
            if not db.execute(t.comments.delete().where(t.comments.c.id.in_(some))).rowcount:
                db.execute(t.corrections.delete().where(t.corrections.c.scan_id == scan_id))
                db.execute(t.scans.delete().where(t.scans.c.id == scan_id))
                break
    _empty_journal(store)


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
