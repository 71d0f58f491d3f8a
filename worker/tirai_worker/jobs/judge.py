"""The job that gives a batch its verdicts and stores its comments."""

import logging
from typing import Any

import sqlalchemy as sa

from tirai.errors import TiraiError
from tirai.model import load_model
from tirai_worker.actions import automatic
from tirai_worker.jobs.context import Context
from tirai_worker.jobs.judging import Judge, Judged, judge_apart, judge_here
from tirai_worker.jobs.leases import Lease, Lost, backoff
from tirai_worker.retention import KEPT_FOR
from tirai_worker.review import decisions, rules
from tirai_worker.scans.state import settle
from tirai_worker.store import Store, StoreError, batches, comments
from tirai_worker.store import tables as t
from tirai_worker.store.totals import Totals

MAX_ATTEMPTS = 6

log = logging.getLogger(__name__)


def judge_batch(context: Context, batch_id: int) -> None:
    with context.leases.claim(t.batches, batch_id) as lease:
        if lease is None:
            return
        context.wake("judge", live=lease.row.live)
        try:
            _judge(context.store, lease)
        except Exception as error:
            _postpone(context.store, lease, error)
            raise
        if lease.row.live:
            context.wake("judge", live=True)
            context.wake("actions")


def _judge(store: Store, lease: Lease) -> None:
    batch, scan = lease.row, lease.scan
    with store.read() as db:
        data = db.scalar(sa.select(t.payloads.c.data).where(t.payloads.c.batch_id == batch.id))
        target = db.execute(sa.select(t.targets).where(t.targets.c.id == batch.target_id)).first()
    if data is None or target is None:
        raise Lost
    payload = batches.unpack(data)
    judge = Judge(store.settings.model, rules.load(store), scan.sensitivity)
    judged = (judge_here if batch.attempts == 1 else judge_apart)(judge, payload.comments)
    rows = _rows(batch, target, payload, judged)
    model = load_model(store.settings.model).name

    with store.write() as db:
        lease.lock(db)
        if rules.in_force(db) != judge.rules:  # the owner changed them meanwhile
            lease.release(db, attempts=0)
            return
        db.execute(t.batches.delete().where(lease.held))
        totals = Totals(scan.id)
        totals.name_containers(payload.titles)
        if target.platform == "file":  # its ids may repeat, and every row counts
            comments.add(db, rows, totals)
            changed = rows
        else:
            added, edited = comments.merge(db, rows, totals)
            batches.count_collected(db, target, len(added) - len(rows))
            changed = added + edited
        totals.save(db)
        if payload.removed:
            comments.erase_removed(db, scan.id, payload.removed)
        flagged = [row.id for row in changed if row.flagged]
        if flagged and target.platform != "file":
            decisions.inherit(db, flagged)
        # A posted page needs no owner's key, and could pin any text on a real comment's id.
        if flagged and target.kind != "page":
            automatic.apply(db, scan.id, flagged)
        if scan.model != model:
            db.execute(t.scans.update().where(t.scans.c.id == scan.id).values(model=model))
        settle(db, scan.id)

    log.debug("batch judged", extra={"scan": scan.id, "batch": batch.id, "comments": len(rows)})
    for row in rows:
        if row.error:
            log.warning("comment set aside", extra={"scan": scan.id, "comment": row.external_id})


def _rows(batch: Any, target: Any, payload: batches.Payload, judged: list[Judged]) -> list[Any]:
    kept_for = KEPT_FOR.get(target.platform)
    times = (batch.created_at.timestamp(), kept_for and (batch.created_at + kept_for).timestamp())
    place, unreviewed = (batch.scan_id, batch.target_id), (None, None, None)
    row, values = comments.Row, comments.verdict_values
    pairs = zip(payload.comments, judged, strict=True)
    return [
        row(key, *place, *comment, *times, *values(comment.text, *verdict), *unreviewed)
        for key, (comment, verdict) in enumerate(pairs, batch.id * payload.stride)
    ]


def _postpone(store: Store, lease: Lease, error: Exception) -> None:
    """Try again later. After several tries the scan fails, and resuming it tries once more."""
    attempts = lease.row.attempts
    with store.write() as db:
        lease.lock(db)
        if isinstance(error, StoreError):
            lease.release(db, run_at=backoff(2), attempts=attempts - 1)
        elif attempts < MAX_ATTEMPTS:
            lease.release(db, run_at=backoff(attempts))
        else:
            lease.release(db, run_at=None)
            cause = str(error) if isinstance(error, TiraiError) else type(error).__name__
            message = f"{lease.row.size} comments could not be judged: {cause}"
            target = t.targets.update().where(t.targets.c.id == lease.row.target_id)
            db.execute(target.values(reason="judging", message=message))
            settle(db, lease.scan.id)
