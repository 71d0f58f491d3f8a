"""Rules that act on new comments by themselves, in ways that can be undone or that run out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from tirai.errors import TiraiError
from tirai_worker.actions import audit
from tirai_worker.actions.kinds import KINDS
from tirai_worker.actions.planning import COLUMNS, Step, cancel_waiting, enqueue, plan_steps
from tirai_worker.actions.requests import DEFAULT_TIMEOUT
from tirai_worker.credentials import vault
from tirai_worker.review import decisions
from tirai_worker.review.filters import FILTER_LABELS, Filter, check_choice, matching
from tirai_worker.review.ids import among, has_id, in_steps
from tirai_worker.review.items import Item, load_items
from tirai_worker.scans.models import Conflict, NotFound
from tirai_worker.store import Store, now
from tirai_worker.store import tables as t

ACTIONS = ("default", *(name for name, k in KINDS.items() if not k.final and not k.restores))
PREVIEWED = 50
_REFUSAL_HOLDS = timedelta(days=1)  # each refused call costs quota

a, c, r = t.actions.c, t.comments.c, t.auto_rules.c


@dataclass(frozen=True)
class AutoRule:
    id: int
    scan_id: int | None
    label: str
    min_score: float
    action: str
    enabled: bool
    previewed_at: datetime | None
    created_at: datetime


@dataclass(frozen=True)
class Preview:
    """How many stored comments the rule would have caught, and those it is least sure of."""

    rule: AutoRule
    count: int
    items: list[Item]


def create(
    store: Store,
    label: str,
    min_score: float = 0.9,
    action: str = "default",
    scan_id: int | None = None,
) -> AutoRule:
    """A rule that is off."""
    check_choice("label", label, ("any", *FILTER_LABELS))
    if action not in ACTIONS:
        raise TiraiError(
            f"An automatic action must be undoable or temporary: choose {', '.join(ACTIONS)}."
        )
    Filter(min_score=min_score)
    values = {"label": label, "min_score": min_score, "action": action, "scan_id": scan_id}
    with store.write() as db:
        if scan_id is not None and not db.scalar(
            sa.select(t.scans.c.id).where(has_id(t.scans.c.id, scan_id))
        ):
            raise NotFound(f"There is no scan {scan_id}.")
        return _rule(db.execute(t.auto_rules.insert().values(values).returning(t.auto_rules)).one())


def list_rules(store: Store) -> list[AutoRule]:
    with store.read() as db:
        return [_rule(row) for row in db.execute(sa.select(t.auto_rules).order_by(r.id))]


def preview(store: Store, rule_id: int) -> Preview:
    """Acts on nothing."""
    with store.write() as db:
        rule = _change(db, rule_id, previewed_at=now())
    kinds = KINDS.values() if rule.action == "default" else [KINDS[rule.action]]
    fits = sa.or_(*((c.platform == k.platform) & (c.kind == k.surface) for k in kinds))
    posted = sa.select(t.targets.c.scan_id).where(t.targets.c.kind == "page")
    caught = _caught(rule) & fits & ~c.by_owner & c.scan_id.not_in(posted)
    scores = [c[rule.label]] if rule.label in c else [c.severity]
    with store.read() as db:
        own = [account["id"] for account in vault.accounts(db).values() if account.get("id")]
        caught &= c.author_id.is_(None) | c.author_id.not_in(own)
        count = db.scalar(sa.select(sa.func.count()).where(caught)) or 0
        ids = db.scalars(sa.select(c.id).where(caught).order_by(*scores, c.id).limit(PREVIEWED))
        return Preview(rule, count, load_items(db, ids.all()))


def enable(store: Store, rule_id: int, enabled: bool = True) -> AutoRule:
    """From now on the rule acts on comments as they arrive; stored ones are left alone."""
    with store.write() as db:
        rule = _change(db, rule_id, enabled=enabled)
        if enabled and rule.previewed_at is None:
            raise Conflict("Look at the rule's preview before turning it on.")
        if not enabled:
            _withdraw(db, rule_id)
    return rule


def remove(store: Store, rule_id: int) -> None:
    with store.write() as db:
        _change(db, rule_id, enabled=False)
        _withdraw(db, rule_id)
        db.execute(t.auto_rules.delete().where(r.id == rule_id))


def apply(db: sa.Connection, scan_id: int, comment_ids: Sequence[int]) -> None:
    """Queue actions in the transaction that stores the comments, so that none is lost."""
    enabled = sa.select(t.auto_rules).where(r.enabled, r.scan_id.is_(None) | (r.scan_id == scan_id))
    for rule in map(_rule, db.execute(enabled.order_by(r.id)).all() if comment_ids else ()):
        connected = vault.accounts(db)
        for some in in_steps(comment_ids):
            found = sa.select(c.id, c.decision, *COLUMNS, _caught(rule).label("caught"))
            rows = db.execute(found.where(among(c.id, some)).order_by(c.id))
            caught = [x for x in rows if x.caught and not x.decision and x.platform in connected]
            steps, _ = plan_steps(db, caught, rule.action)
            steps = _unchallenged(db, steps)
            enqueue(db, steps, f"rule {rule.id}", DEFAULT_TIMEOUT)
            # A time-out leaves its message up, so that one still needs the owner.
            hidden = [step.comment.id for step in steps if step.action != "timeout"]
            decisions.mark(db, hidden, "confirmed")


def _withdraw(db: sa.Connection, rule_id: int) -> None:
    """What the rule asked for and is still waiting goes back to the review queue."""
    cancelled = cancel_waiting(db, a.actor == f"rule {rule_id}")
    decisions.mark(db, audit.comment_ids(db, cancelled), None)


def _unchallenged(db: sa.Connection, steps: list[Step]) -> list[Step]:
    """Leave out what was acted on before, and videos that refused the owner."""
    if not steps:
        return []
    earlier = sa.select(a.external_id).where(a.subject.in_([step.subject for step in steps]))
    settled = set(db.scalars(earlier))
    refused = sa.select(a.container_id).where(
        a.state == "failed",
        a.error_code == "forbidden",
        a.action != "timeout",  # refused for moderators, on anyone's video
        a.finished_at > now() - _REFUSAL_HOLDS,
    )
    foreign = set(db.scalars(refused.distinct()))
    return [
        step
        for step in steps
        if step.comment.external_id not in settled and step.comment.container_id not in foreign
    ]


def _caught(rule: AutoRule) -> sa.ColumnElement[bool]:
    label = None if rule.label == "any" else rule.label
    return matching(Filter(rule.scan_id, "flagged", label, min_score=rule.min_score))


def _change(db: sa.Connection, rule_id: int, **values: Any) -> AutoRule:
    change = t.auto_rules.update().where(has_id(r.id, rule_id)).values(values)
    if (row := db.execute(change.returning(t.auto_rules)).first()) is None:
        raise NotFound(f"There is no automatic rule {rule_id}.")
    return _rule(row)


def _rule(row: Any) -> AutoRule:
    return AutoRule(**row._mapping)
