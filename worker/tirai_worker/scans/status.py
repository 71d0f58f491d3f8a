"""Scans and their targets as callers see them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from tirai_worker.scans.models import NotFound, Scan, Target
from tirai_worker.store import Store, now
from tirai_worker.store import tables as t
from tirai_worker.store.columns import MAX_ID
from tirai_worker.store.database import DISK_FULL

_EXISTS = t.scans.c.state != "deleting"
_BRIEF_TARGETS = sa.select(
    *t.targets.c["state", "reason", "message", "resume_at", "collected", "expected", "caught_up_at"]
).where(t.targets.c.scan_id == sa.bindparam("scan"))


def _used(column: sa.Column[Any]) -> sa.Label[Any]:
    total = sa.select(sa.func.coalesce(sa.func.sum(column), 0))
    return total.where(t.usage.c.scan_id == t.scans.c.id).scalar_subquery().label(column.name)


_SCANS = sa.select(
    t.scans,
    _used(t.usage.c.units),
    _used(t.usage.c.dollars),
    sa.select(sa.func.min(t.comments.c.expires_at))
    .where(t.comments.c.scan_id == t.scans.c.id, t.comments.c.expires_at.is_not(None))
    .scalar_subquery()
    .label("expires_at"),
).where(_EXISTS)


def not_found(scan_id: int) -> NotFound:
    return NotFound(f"There is no scan {scan_id}.")


def get_scan(store: Store, scan_id: int) -> Scan:
    with store.read() as db:
        row = 0 < scan_id <= MAX_ID and db.execute(_SCANS.where(t.scans.c.id == scan_id)).first()
        if not row:
            raise not_found(scan_id)
        return _describe(store, db, row)


def list_scans(
    store: Store, *, watch: bool | None = None, limit: int = 50, offset: int = 0
) -> list[Scan]:
    """Newest first."""
    page = _SCANS.where(_of_kind(watch)).order_by(t.scans.c.id.desc())
    with store.read() as db:
        rows = db.execute(page.limit(min(limit, MAX_ID)).offset(min(offset, MAX_ID))).all()
        return [_describe(store, db, row) for row in rows]


def list_expiring(store: Store, before: datetime | None = None, limit: int = 50) -> list[Scan]:
    """Scans that still hold a platform's text, the first to lose it first."""
    expires_at = _SCANS.selected_columns.expires_at
    holding = _SCANS.where(expires_at <= before if before else expires_at.is_not(None))
    with store.read() as db:
        rows = db.execute(holding.order_by(expires_at).limit(limit)).all()
        return [_describe(store, db, row) for row in rows]


def count_scans(store: Store, watch: bool | None = None) -> int:
    with store.read() as db:
        return db.execute(sa.select(sa.func.count()).where(_EXISTS, _of_kind(watch))).scalar_one()


def list_targets(store: Store, scan_id: int) -> list[Target]:
    get_scan(store, scan_id)
    columns = t.targets.c[tuple(Target.model_fields)]
    query = sa.select(*columns).where(t.targets.c.scan_id == scan_id).order_by(t.targets.c.id)
    with store.read() as db:
        rows = db.execute(query).mappings()
        return [Target.model_validate({**row, "notices": row["notices"] or []}) for row in rows]


def _of_kind(watch: bool | None) -> sa.ColumnElement[bool]:
    return sa.true() if watch is None else t.scans.c.watch == watch


def _describe(store: Store, db: sa.Connection, scan: sa.Row[Any]) -> Scan:
    targets = db.execute(_BRIEF_TARGETS, {"scan": scan.id}).all()
    expected, progress = _progress(scan, targets)
    return Scan.model_validate(
        {
            **scan._mapping,
            **_trouble(store, scan, targets),
            "expected": expected,
            "progress": progress,
            "targets": len(targets),
            "targets_done": sum(target.state == "done" for target in targets),
            "targets_failed": sum(target.state == "failed" for target in targets),
            "behind_seconds": _behind(scan, targets),
            "youtube_units": scan.units,
            "x_dollars": round(scan.dollars, 3),
        }
    )


def _progress(scan: Any, targets: Sequence[Any]) -> tuple[int | None, float | None]:
    """A platform's estimate may be far off, so only a finished scan reaches 1."""
    unfinished = [target for target in targets if target.state not in ("done", "failed")]
    if scan.state == "done":
        return scan.comments, 1.0
    if scan.watch:
        return None, None
    if all(target.expected is not None for target in unfinished):
        expected = scan.collected + sum(max(0, u.expected - u.collected) for u in unfinished)
        expected = min(expected, scan.max_comments or expected)
        return expected, min(0.99, scan.comments / max(expected, 1))
    return None, (1 - len(unfinished) / len(targets)) if len(targets) > 1 else None


def _trouble(store: Store, scan: Any, targets: Sequence[Any]) -> dict[str, Any]:
    """Why the scan is not simply going on, if it is not."""
    if scan.stopped:
        return {"reason": "user", "message": None, "resume_at": None}
    if scan.state == "running" and store.is_full():
        return {"reason": "disk_full", "message": DISK_FULL, "resume_at": None}
    relevant = {"running": ("running", "paused"), "paused": ("paused",), "done": ()}
    states = relevant.get(scan.state, ("failed", "done"))
    troubled = [target for target in targets if target.reason and target.state in states]
    if not troubled:
        return {"reason": None, "message": None, "resume_at": None}
    first = min(troubled, key=lambda target: (target.resume_at is None, target.resume_at))
    return {"reason": first.reason, "message": first.message, "resume_at": first.resume_at}


def _behind(scan: Any, targets: Sequence[Any]) -> float | None:
    followed = [target for target in targets if target.state in ("running", "paused")]
    if not scan.watch or not followed:
        return None
    oldest = min(target.caught_up_at or scan.created_at for target in followed)
    return max(0.0, round((now() - oldest).total_seconds(), 1))
