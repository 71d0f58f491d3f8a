"""Which rows are waiting for a job."""

from functools import cache

import sqlalchemy as sa

from tirai_worker.jobs.context import Context
from tirai_worker.jobs.leases import DUE
from tirai_worker.store import tables as t


def due_targets(context: Context, limit: int, *, live: bool) -> list[int]:
    """Scans take turns, so that one link is not stuck behind another scan's hundreds."""
    with context.store.read() as db:
        return list(db.scalars(_targets(live, context.scan_id, limit)))


def due_batches(context: Context, limit: int, *, live: bool) -> list[int]:
    with context.store.read() as db:
        return list(db.scalars(_batches(live, context.scan_id, limit)))


def others_wait(context: Context, scan_id: int, *, live: bool) -> bool:
    """Whether a collector should give up its thread."""
    waiting = _waiting(t.targets, live, context.scan_id).limit(1)
    with context.store.read() as db:
        return bool(db.scalar(waiting if live else waiting.where(t.targets.c.scan_id != scan_id)))


def _waiting(table: sa.Table, live: bool, scan_id: int | None) -> sa.Select[int]:
    due = sa.select(table.c.id).where(DUE[table], table.c.live == live)
    return due if scan_id is None else due.where(table.c.scan_id == scan_id)


@cache
def _batches(live: bool, scan_id: int | None, limit: int) -> sa.Select[int]:
    return _waiting(t.batches, live, scan_id).order_by(t.batches.c.id).limit(limit)


@cache
def _targets(live: bool, scan_id: int | None, limit: int) -> sa.Select[int]:
    c = t.targets.c
    turn = sa.func.row_number().over(partition_by=c.scan_id, order_by=(c.run_at, c.id))
    return _waiting(t.targets, live, scan_id).order_by(turn, c.collected, c.id).limit(limit)
