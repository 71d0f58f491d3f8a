"""Decides which comments an action really applies to, and queues it for them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from math import ceil
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from tirai.rules import handle
from tirai_worker.actions.kinds import KINDS, default_for, fitting, subject_of
from tirai_worker.credentials import vault
from tirai_worker.review import rules
from tirai_worker.review.ids import among, in_steps
from tirai_worker.store import now
from tirai_worker.store import tables as t

a, c = t.actions.c, t.comments.c

# What planning needs to know of a comment, besides its id.
COLUMNS = (
    *(c.scan_id, c.platform, c.kind, c.external_id, c.container_id),
    *(c.author_id, c.author_name, c.by_owner, c.moderation),
)


@dataclass
class Plan:
    """What a request does. `quota` is its cost in YouTube units; `final` cannot be undone."""

    counts: dict[str, int] = field(default_factory=dict)
    skipped: dict[str, int] = field(default_factory=dict)
    final: bool = False
    quota: int = 0
    action_ids: list[int] = field(default_factory=list)


@dataclass
class Step:
    comment: Any
    action: str
    undoes: int | None = None

    @property
    def subject(self) -> str:
        return subject_of(self.comment, self.action)


class Guard:
    """Knows whose comments must be left alone."""

    def __init__(self, db: sa.Connection) -> None:
        self._rules = rules.in_force(db)
        self._accounts = vault.accounts(db)

    def protects(self, comment: Any) -> str | None:
        own = self._accounts.get(comment.platform, {})
        if comment.author_id and own.get("id"):
            is_own = comment.author_id == own["id"]
        else:
            name, own_name = comment.author_name, own.get("name")
            is_own = bool(name and own_name and handle(name) == handle(own_name))
        if comment.by_owner or is_own:
            return "own_comment"
        trusted = self._rules.trusts(comment.author_name, comment.author_id)
        return "trusted_author" if trusted else None

    def possible(self, comment: Any) -> list[str]:
        """The actions that can be asked for now, the default first."""
        protected = self.protects(comment)
        return [
            name
            for name in fitting(comment)
            if comment.moderation in KINDS[name].starts_from
            and (KINDS[name].restores or not protected)
        ]


def plan_steps(
    db: sa.Connection, comments: Iterable[Any], action: str
) -> tuple[list[Step], dict[int, str]]:
    """The steps, and for each other comment's id why it is skipped."""
    guard, wanted, skipped = Guard(db), [], {}
    for comment in comments:
        name = default_for(comment) if action == "default" else action
        if name is None or name not in fitting(comment):
            skipped[comment.id] = "not_applicable"
        elif not KINDS[name].restores and (why := guard.protects(comment)):
            skipped[comment.id] = why
        elif comment.moderation not in KINDS[name].starts_from:
            unchanged = KINDS[name].restores and comment.moderation != KINDS[name].result
            skipped[comment.id] = "not_applicable" if unchanged else "already_done"
        else:
            wanted.append(Step(comment, name))
    latest = latest_actions(db, [step.subject for step in wanted])
    steps: dict[str, Step] = {}
    for step in wanted:
        last = latest.get(step.subject)
        if step.subject in steps or (last and _covers(last, step.action)):
            skipped[step.comment.id] = "already_done"
        elif last and last.state == "sending":
            skipped[step.comment.id] = "busy"
        else:
            steps[step.subject] = step
    return list(steps.values()), skipped


def latest_actions(db: sa.Connection, subjects: Sequence[str]) -> dict[str, Any]:
    """For each subject, its last action that was not given up."""
    found: dict[str, Any] = {}
    for some in in_steps(subjects):
        query = sa.select(t.actions).where(a.subject.in_(some)).order_by(a.id)
        rows = db.execute(query)
        found |= {row.subject: row for row in rows if row.state not in ("failed", "cancelled")}
    return found


def summarise(steps: Sequence[Step], skipped: Iterable[str]) -> Plan:
    counts = Counter(step.action for step in steps)
    return Plan(
        dict(counts),
        dict(Counter(skipped)),
        any(KINDS[name].final for name in counts),
        sum(ceil(n / KINDS[name].batch) * KINDS[name].cost for name, n in counts.items()),
    )


def enqueue(
    db: sa.Connection, steps: Sequence[Step], actor: str, seconds: int | None = None
) -> list[int]:
    """Queue the steps. Each replaces any other action that still waits on its subject."""
    insert = (sqlite if db.dialect.name == "sqlite" else postgresql).insert(t.actions)
    ids: list[int] = []
    for some in in_steps(steps):
        subjects = [step.subject for step in some]
        waiting = db.execute(sa.select(a.id, a.state).where(a.subject.in_(subjects)))
        cancel(db, [row.id for row in waiting if row.state == "pending"])
        rows = [_row(step, actor, seconds) for step in some]
        ids += db.scalars(insert.on_conflict_do_nothing().returning(a.id), rows)
    return sorted(ids)


def cancel(db: sa.Connection, action_ids: Sequence[int]) -> list[Any]:
    """Cancel those that have not been sent, and return them."""
    waiting = t.actions.update().where(among(a.id, action_ids), a.state == "pending")
    ended = waiting.values(state="cancelled", run_at=None, finished_at=now())
    return list(db.execute(ended.returning(t.actions))) if action_ids else []


def cancel_waiting(db: sa.Connection, which: sa.ColumnElement[bool]) -> list[Any]:
    return cancel(db, db.scalars(sa.select(a.id).where(a.run_at.is_not(None), which)).all())


def _covers(last: Any, action: str) -> bool:
    if last.action != action:
        return False
    if last.state == "done":
        return action == "timeout" and now() < last.sent_at + timedelta(seconds=last.seconds)
    return True


def _row(step: Step, actor: str, seconds: int | None) -> dict[str, Any]:
    copied = ("scan_id", "platform", "external_id", "container_id", "author_id")
    return {name: getattr(step.comment, name) for name in copied} | {
        "comment_id": step.comment.id,
        "subject": step.subject,
        "action": step.action,
        "seconds": seconds if step.action == "timeout" else None,
        "previous": step.comment.moderation,
        "state": "pending",
        "actor": actor,
        "undoes": step.undoes,
        "run_at": now(),
    }
