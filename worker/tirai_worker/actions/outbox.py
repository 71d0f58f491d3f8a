"""Claiming due actions and recording how they ended.

An action is marked `sending` before its call and `done` after the answer. One that is found still
`sending` once its lease has run out may or may not have reached the platform.
"""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from tirai_worker.actions import audit
from tirai_worker.actions.kinds import KINDS
from tirai_worker.collectors.base import ServiceError
from tirai_worker.review import decisions
from tirai_worker.review.ids import among
from tirai_worker.store import Store, StoreError, now
from tirai_worker.store import tables as t

a, c = t.actions.c, t.comments.c


def due() -> sa.Select[Any]:
    """Oldest first."""
    return sa.select(t.actions).where(a.run_at <= now()).order_by(a.run_at, a.id)


class Claim:
    """A batch of one action that this thread may send. `unsure`: it may have been sent before."""

    def __init__(self, store: Store, actions: Sequence[Any], *, unsure: bool) -> None:
        self.store = store
        self.actions = list(actions)
        self.unsure = unsure
        self._held = among(a.id, (x.id for x in actions)) & (a.lease == actions[0].lease)

    def renew(self) -> None:
        with self.store.write() as db:
            db.execute(t.actions.update().where(self._held).values(run_at=_lease_end(self.store)))

    def done(self, actions: Sequence[Any]) -> None:
        with self.store.write() as db:
            for x in self._end(db, actions, state="done", error=None, error_code=None):
                # The same comment may be in several scans. "|| ''" steers to the id's index.
                same = (c.external_id == x.external_id) & (c.platform + "" == x.platform)
                if x.action == "timeout":
                    same &= c.moderation.is_(None)
                db.execute(
                    t.comments.update().where(same).values(moderation=KINDS[x.action].result)
                )

    def fail(self, error: ServiceError, some: Sequence[Any] = ()) -> None:
        """Fail `some`, or else all. Their comments go back to the review queue."""
        with self.store.write() as db:
            why = {"error": str(error), "error_code": error.code}
            failed = self._end(db, some or self.actions, state="failed", **why)
            decisions.mark(db, audit.comment_ids(db, failed), None)

    def defer(self, error: ServiceError, until: datetime, **values: Any) -> None:
        values |= {"error": str(error), "error_code": error.code, "run_at": until, "lease": None}
        if not self.unsure:
            values |= {"state": "pending", "sent_at": None}
        with self.store.write() as db:
            db.execute(t.actions.update().where(self._held).values(values))

    def _end(self, db: sa.Connection, actions: Sequence[Any], **values: Any) -> list[Any]:
        chosen = t.actions.update().where(self._held, among(a.id, (x.id for x in actions)))
        ended = chosen.values(**values, run_at=None, lease=None, finished_at=now())
        self.actions = [x for x in self.actions if x not in actions]
        return list(db.execute(ended.returning(t.actions)))


@contextmanager
def claim_next(store: Store) -> Iterator[Claim | None]:
    """The next batch, whose lease is renewed for as long as the block runs."""
    claim = _take(store)
    if claim is None:
        yield None
        return
    finished = threading.Event()

    def keep() -> None:
        while not finished.wait(store.settings.lease_seconds / 4):
            with suppress(StoreError):
                claim.renew()

    threading.Thread(target=keep, daemon=True).start()
    try:
        yield claim
    finally:
        finished.set()


def _take(store: Store) -> Claim | None:
    with store.write() as db:
        # Live chat cannot wait behind a long clean-up.
        chat = a.action.in_([name for name, kind in KINDS.items() if kind.surface == "chat"])
        candidates = due().with_for_update(skip_locked=True)
        first = db.execute(candidates.where(chat).limit(1)).first()
        first = first or db.execute(candidates.limit(1)).first()
        if first is None:
            return None
        alike = (a.action == first.action) & (a.state + "" == first.state)
        alike &= a.attempts == first.attempts
        size = KINDS[first.action].batch
        if first.error_code == "forbidden":  # someone else's video may have spoilt the batch
            alike &= a.container_id.is_not_distinct_from(first.container_id)
        elif first.error_code == "not_found":  # or one deleted comment: halve it until found
            size = max(1, -(-size // 2**first.attempts))
        ids = db.scalars(candidates.with_only_columns(a.id).where(alike).limit(size)).all()
        taken = t.actions.update().where(among(a.id, ids)).returning(t.actions)
        if first.action == "timeout" and first.state == "pending":
            taken = taken.values(chat_token=_chat_token(db, first))
        rows = db.execute(
            taken.values(
                state="sending",
                lease=secrets.token_hex(8),
                run_at=_lease_end(store),
                sent_at=sa.func.coalesce(a.sent_at, now().timestamp()),
            )
        ).all()
    return Claim(store, rows, unsure=first.state == "sending") if rows else None


def _chat_token(db: sa.Connection, action: Any) -> str | None:
    """How far the chat has been read, if it is being read: a time-out is announced after that."""
    target = t.targets.c
    reader = sa.select(target.cursor).join(t.comments, c.target_id == target.id)
    cursor = db.scalar(reader.where(c.id == action.comment_id, target.state == "running"))
    return ((cursor or {}).get("chat") or {}).get("token")


def _lease_end(store: Store) -> datetime:
    return now() + timedelta(seconds=store.settings.lease_seconds)
