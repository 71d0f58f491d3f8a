"""A scan's state follows from those of its targets and batches."""

import logging

import sqlalchemy as sa

from tirai_worker.store import now
from tirai_worker.store import tables as t

log = logging.getLogger(__name__)

_SCAN = sa.bindparam("scan", type_=sa.BigInteger)
_TARGET_STATES = sa.select(t.targets.c.state).where(t.targets.c.scan_id == _SCAN).distinct()
_BATCHES_GIVEN_UP = (
    sa.select(t.batches.c.run_at.is_(None)).where(t.batches.c.scan_id == _SCAN).distinct()
)
_SET_STATE = t.scans.update().where(
    t.scans.c.id == _SCAN, ~t.scans.c.stopped, t.scans.c.state != sa.bindparam("new")
)


def settle(db: sa.Connection, scan_id: int) -> None:
    """Bring a locked scan's state up to date, unless the owner has stopped it."""
    scan = {"scan": scan_id}
    targets = set(db.scalars(_TARGET_STATES, scan))
    given_up = set() if "running" in targets else set(db.scalars(_BATCHES_GIVEN_UP, scan))
    if "running" in targets or False in given_up:
        state = "running"
    elif "paused" in targets:
        state = "paused"
    else:
        state = "done" if "done" in targets and not given_up else "failed"
    finished_at = now() if state in ("done", "failed") else None
    values = scan | {"new": state, "state": state, "finished_at": finished_at}
    if db.execute(_SET_STATE, values).rowcount:
        log.info(f"scan {state}", extra=scan)
