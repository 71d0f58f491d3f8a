"""A stored comment as the owner reviews it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from tirai.model import load_model
from tirai.verdict import Detail, ExplainedVerdict, Span
from tirai_worker.actions.kinds import fitting, subject_of
from tirai_worker.actions.planning import Guard
from tirai_worker.collectors.links import comment_url
from tirai_worker.review import rules
from tirai_worker.review.filters import group_name
from tirai_worker.review.ids import among
from tirai_worker.store import Store
from tirai_worker.store import tables as t
from tirai_worker.store.comments import Row
from tirai_worker.store.verdicts import verdict_of

a, c = t.actions.c, t.comments.c


@dataclass
class Item:
    """`text` is None once it has expired. `moderation` is what the platform last confirmed."""

    id: int
    scan_id: int
    platform: str
    kind: str
    external_id: str | None
    container_id: str | None
    text: str | None
    author_name: str | None
    author_id: str | None
    by_owner: bool
    url: str | None
    published_at: datetime | None
    collected_at: datetime
    flagged: bool
    labels: list[str]
    scores: dict[str, float]
    detail: Detail | None
    reason: str | None
    severity: float
    decision: str | None
    moderation: str | None
    pending_action: str | None
    actions: list[str]  # possible now, the default first
    group: str | None
    group_size: int = 1
    spans: list[Span] = field(default_factory=list)


_FIELDS = frozenset(Item.__annotations__)


def load_items(db: sa.Connection, ids: Sequence[int]) -> list[Item]:
    """In the order of `ids`."""
    # A plain tuple's fields are several times quicker to read than a result row's.
    rows = {row.id: Row(*row) for row in db.execute(sa.select(t.comments).where(among(c.id, ids)))}
    pending, guard = _pending(db, rows.values()), Guard(db)
    return [_item(rows[key], pending, guard) for key in ids if key in rows]


def add_spans(store: Store, items: Sequence[Item]) -> None:
    """Find the words that drove each flagged item, at its scan's sensitivity."""
    with store.read() as db:
        in_force = rules.in_force(db)
        scans = among(t.scans.c.id, {item.scan_id for item in items})
        levels = dict(db.execute(sa.select(t.scans.c.id, t.scans.c.sensitivity).where(scans)).all())
    by_level: dict[Any, list[Item]] = defaultdict(list)
    for item in items:
        if item.flagged and item.text:
            by_level[levels.get(item.scan_id, "balanced")].append(item)
    for level, group in by_level.items():
        texts = [item.text or "" for item in group]
        verdicts, _ = in_force.judge(load_model(store.settings.model), texts, level, explain=True)
        for item, verdict in zip(group, verdicts, strict=True):
            item.spans = verdict.spans if isinstance(verdict, ExplainedVerdict) else []


def _pending(db: sa.Connection, rows: Iterable[Row]) -> dict[tuple[str, str], str]:
    unfinished = sa.select(a.platform, a.external_id, a.action).where(a.run_at.is_not(None))
    if not db.execute(unfinished.limit(1)).first():
        return {}
    subjects = {subject_of(row, name) for row in rows for name in fitting(row)}
    found = db.execute(unfinished.where(a.subject.in_(subjects)))
    return {(platform, key): action for platform, key, action in found}


def _item(row: Any, pending: dict[tuple[str, str], str], guard: Guard) -> Item:
    stored = {name: value for name, value in zip(Row._fields, row, strict=True) if name in _FIELDS}
    derived: dict[str, Any] = {
        "url": row.url or comment_url(row.platform, row.kind, row.container_id, row.external_id),
        "by_owner": guard.protects(row) == "own_comment",
        "pending_action": pending.get((row.platform, row.external_id)),
        "actions": guard.possible(row),
        "group": None if row.group_key is None else group_name(row.group_key),
    }
    return Item(**stored | verdict_of(row).to_dict() | derived)
