"""Who is working on which row.

A target or batch is due once its `run_at` has passed. A job claims it with a lease, which its
process keeps renewing. If the process dies the lease runs out and the row is due again, so
recovery depends on nothing but SQL.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from tirai_worker.store import Store, now
from tirai_worker.store import tables as t
from tirai_worker.store.columns import Time
from tirai_worker.store.comments import lock_scan

_NOW = sa.bindparam("now", type_=Time, callable_=now)
_other_target, _other_batch = t.targets.alias(), t.batches.alias()


def _is_due(table: sa.Table) -> sa.ColumnElement[bool]:
    free = table.c.leased_until.is_(None) | (table.c.leased_until < _NOW)
    return (table.c.run_at <= _NOW) & free


DUE = {
    # A scan reads one X target at a time, or each would spend all that is left of its budget.
    t.targets: _is_due(t.targets)
    & (
        (t.targets.c.platform != "x")
        | ~sa.exists().where(
            _other_target.c.scan_id == t.targets.c.scan_id,
            _other_target.c.platform == "x",
            _other_target.c.kind != "stream",
            _other_target.c.leased_until >= _NOW,
        )
    ),
    # Live batches go in order, so that an edit or a removal never overtakes its comment.
    t.batches: _is_due(t.batches)
    & (
        ~t.batches.c.live
        | ~sa.exists().where(
            _other_batch.c.scan_id == t.batches.c.scan_id,
            _other_batch.c.target_id == t.batches.c.target_id,
            _other_batch.c.id < t.batches.c.id,
            _other_batch.c.run_at.is_not(None),
        )
    ),
}


class Lost(Exception):
    """The row was deleted or is another job's now, so this job must write nothing more."""


@dataclass(eq=False)
class Lease:
    """`row` and `scan` are as they were at the claim."""

    table: sa.Table
    row: Any
    scan: Any

    @property
    def held(self) -> sa.ColumnElement[bool]:
        return (self.table.c.id == self.row.id) & (self.table.c.lease == self.row.lease)

    def lock(self, db: sa.Connection) -> sa.Row[Any]:
        """Begin a write: the scan as it is now."""
        scan = lock_scan(db, self.scan.id)
        if scan is None or not db.scalar(sa.select(self.table.c.id).where(self.held)):
            raise Lost
        return scan

    def update(self, db: sa.Connection, **values: Any) -> None:
        db.execute(self.table.update().where(self.held).values(values))

    def release(self, db: sa.Connection, **values: Any) -> None:
        self.update(db, lease=None, leased_until=None, **values)


class Leases:
    """The leases of one process."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._held: set[Lease] = set()

    @contextmanager
    def claim(self, table: sa.Table, row_id: int) -> Iterator[Lease | None]:
        """The row's lease, or None if it is not due."""
        lease = self._take(table, row_id)
        if lease is None:
            yield None
            return
        self._held.add(lease)
        try:
            yield lease
        except Lost:
            pass
        finally:
            self._held.discard(lease)

    def renew(self) -> None:
        for lease in list(self._held):
            with self._store.write() as db:
                lease.update(db, leased_until=self._until())

    def give_up(self) -> None:
        """Let other processes take over at once."""
        for lease in list(self._held):
            with self._store.write() as db:
                lease.release(db, attempts=0)

    def _take(self, table: sa.Table, row_id: int) -> Lease | None:
        with self._store.write() as db:
            scan_id = db.scalar(sa.select(table.c.scan_id).where(table.c.id == row_id))
            if scan_id is None or (scan := lock_scan(db, scan_id)) is None:
                return None
            claim = table.update().where(table.c.id == row_id, DUE[table]).returning(table)
            taken = {"lease": secrets.token_hex(8), "leased_until": self._until()}
            row = db.execute(claim.values(**taken, attempts=table.c.attempts + 1)).first()
        return Lease(table, row, scan) if row else None

    def _until(self) -> datetime:
        return after(self._store.settings.lease_seconds)


def after(seconds: float) -> datetime:
    return now() + timedelta(seconds=seconds)


def backoff(attempts: int) -> datetime:
    """When to try again: after 1, 2, 4 … seconds, and at least once a minute."""
    return after(min(2 ** min(attempts - 1, 6), 45))
