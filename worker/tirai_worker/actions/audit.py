"""The record of every action."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, get_args

import sqlalchemy as sa

from tirai_worker.actions.kinds import KINDS
from tirai_worker.actions.planning import latest_actions
from tirai_worker.collectors.links import comment_url
from tirai_worker.review.filters import check_choice
from tirai_worker.review.ids import among, has_id
from tirai_worker.scans.models import NotFound
from tirai_worker.store import Store
from tirai_worker.store import tables as t
from tirai_worker.store.columns import MAX_ID

State = Literal["pending", "sending", "done", "failed", "cancelled"]
MAX_LIMIT = 1000

a, c = t.actions.c, t.comments.c
_SAME_COMMENT = (c.id == a.comment_id) & (c.scan_id == a.scan_id)
_ENTRIES = sa.select(t.actions, c.text, c.author_name).outerjoin(t.comments, _SAME_COMMENT)


@dataclass(frozen=True)
class Entry:
    """`done` means that the platform confirmed it. `text` goes when its comment's does."""

    id: int
    comment_id: int | None
    scan_id: int | None
    platform: str
    external_id: str
    url: str | None
    text: str | None
    author_name: str | None
    action: str
    seconds: int | None
    state: State
    actor: str
    error_code: str | None
    error: str | None
    undoes: int | None
    undone: bool
    can_undo: bool
    created_at: datetime
    finished_at: datetime | None
    run_at: datetime | None


@dataclass(frozen=True)
class Log:
    entries: list[Entry]
    next: int | None


def log(
    store: Store,
    *,
    scan_id: int | None = None,
    state: str | None = None,
    before: int | None = None,
    limit: int = 50,
) -> Log:
    """Newest first. Pass `next` as `before` for more."""
    limit = min(max(limit, 1), MAX_LIMIT)
    query = _ENTRIES.order_by(a.id.desc()).limit(limit + 1)
    if scan_id is not None:
        query = query.where(has_id(a.scan_id, scan_id))
    if state:
        check_choice("state", state, get_args(State))
        query = query.where(a.state == state)
    if before is not None:
        query = query.where(a.id < min(max(before, 0), MAX_ID))
    with store.read() as db:
        rows = db.execute(query).all()
        return Log(_entries(db, rows[:limit]), rows[limit - 1].id if rows[limit:] else None)


def get(store: Store, action_id: int) -> Entry:
    with store.read() as db:
        found = _entries(db, db.execute(_ENTRIES.where(has_id(a.id, action_id))).all())
    if not found:
        raise NotFound(f"There is no action {action_id}.")
    return found[0]


def can_undo(action: Any, latest: Mapping[str, Any]) -> bool:
    """While it waits, or if it is reversible and nothing has been done since."""
    if action.state != "done":
        return action.state == "pending"
    return bool(KINDS[action.action].undo) and latest[action.subject].id == action.id


def comment_ids(db: sa.Connection, actions: Sequence[Any]) -> list[int]:
    """The actions' comments that are still stored."""
    stored = sa.select(c.id).select_from(t.actions).join(t.comments, _SAME_COMMENT)
    return list(db.scalars(stored.where(among(a.id, (action.id for action in actions)))))


def _entries(db: sa.Connection, rows: Sequence[Any]) -> list[Entry]:
    subjects = [row.subject for row in rows]
    latest = latest_actions(db, subjects)
    later = db.execute(sa.select(a.undoes, a.state).where(a.subject.in_(subjects)))
    undone = {row.undoes for row in later if row.state == "done"}
    return [
        Entry(
            **{name: row._mapping[name] for name in row._fields if name in Entry.__annotations__},
            url=comment_url(
                row.platform, KINDS[row.action].surface, row.container_id, row.external_id
            ),
            undone=row.id in undone,
            can_undo=can_undo(row, latest),
        )
        for row in rows
    ]
