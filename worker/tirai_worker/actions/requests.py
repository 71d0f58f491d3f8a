"""What the owner asks for. These functions only write SQL; `sending` does the rest."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import sqlalchemy as sa

from tirai.errors import TiraiError
from tirai_worker.actions import audit
from tirai_worker.actions.kinds import KINDS, MAX_TIMEOUT
from tirai_worker.actions.planning import (
    COLUMNS,
    Guard,
    Plan,
    Step,
    cancel,
    enqueue,
    latest_actions,
    plan_steps,
    summarise,
)
from tirai_worker.credentials import oauth, vault
from tirai_worker.review import decisions
from tirai_worker.review.filters import Selection, check_choice, selected
from tirai_worker.review.ids import among
from tirai_worker.scans.models import Conflict, NotFound
from tirai_worker.store import Store
from tirai_worker.store import tables as t

DEFAULT_TIMEOUT = 300


class ConfirmationNeeded(Conflict):
    """The action is final, and the caller has not said that it knows."""


def preview(store: Store, selection: Selection, action: str = "default") -> Plan:
    """What `request` would do."""
    with store.read() as db:
        steps, skipped = _plan(db, selection, action)
    return summarise(steps, skipped.values())


def request(
    store: Store,
    selection: Selection,
    action: str = "default",
    *,
    confirm: bool = False,
    actor: str = "owner",
    seconds: int = DEFAULT_TIMEOUT,
) -> Plan:
    """Queue the action, and take its comments off the review queue."""
    if not 1 <= seconds <= MAX_TIMEOUT:
        raise TiraiError(f"A time-out lasts from 1 to {MAX_TIMEOUT:,} seconds.")
    with store.write() as db:
        steps, skipped = _plan(db, selection, action)
        plan = summarise(steps, skipped.values())
        if plan.final and not confirm:
            raise ConfirmationNeeded(
                f"To {action} is final: it cannot be undone. Confirm it first."
            )
        require_logins(db, {step.comment.platform for step in steps})
        plan.action_ids = enqueue(db, steps, actor, seconds)
        covered = [step.comment.id for step in steps]
        covered += [key for key, why in skipped.items() if why == "already_done"]
        restores = action in KINDS and KINDS[action].restores
        # Acting on many at once saves quota, and says nothing about any one of them.
        read = selection.is_picked and decisions.is_one_entry(db, covered)
        decisions.settle(db, covered, "dismissed" if restores else "confirmed", read=read)
    return plan


def undo(store: Store, action_ids: Sequence[int], *, actor: str = "owner") -> Plan:
    """Cancel what waits and reverse what is done. Their comments go back to the review queue."""
    with store.write() as db:
        rows = _load(db, action_ids)
        cancelled = cancel(db, [row.id for row in rows])
        latest = latest_actions(db, [row.subject for row in rows])
        reversible = [row for row in rows if row.state == "done" and audit.can_undo(row, latest)]
        steps = [_reverse(row) for row in reversible]
        if not steps and not cancelled:
            raise Conflict("That cannot be undone: it is final, being sent, or undone already.")
        require_logins(db, {row.platform for row in reversible})
        plan = summarise(steps, ["not_applicable"] * (len(rows) - len(steps) - len(cancelled)))
        plan.counts |= {"cancelled": len(cancelled)} if cancelled else {}
        plan.action_ids = enqueue(db, steps, actor)
        decisions.record(db, audit.comment_ids(db, cancelled + reversible), None)
    return plan


def retry(store: Store, action_ids: Sequence[int]) -> int:
    """Ask again for failed actions that nothing has replaced. Their old entries stay in the log."""
    with store.write() as db:
        rows = [row for row in _load(db, action_ids) if row.state == "failed"]
        latest, guard = latest_actions(db, [row.subject for row in rows]), Guard(db)
        again = {
            row.subject: row
            for row in rows
            if (row.subject not in latest or latest[row.subject].id < row.id)
            and (KINDS[row.action].restores or not guard.protects(_comment(row, None)))
        }.values()
        require_logins(db, {row.platform for row in again})
        for seconds in {row.seconds for row in again}:
            same = [row for row in again if row.seconds == seconds]
            enqueue(
                db,
                [Step(_comment(r, r.previous), r.action, r.undoes) for r in same],
                "owner",
                seconds,
            )
        removing = [row for row in again if not KINDS[row.action].restores]
        decisions.settle(db, audit.comment_ids(db, removing), "confirmed", read=False)
    return len(again)


def require_logins(db: sa.Connection, platforms: set[str]) -> None:
    for platform in sorted(platforms - vault.accounts(db).keys()):
        raise oauth.not_connected(platform)


def _plan(
    db: sa.Connection, selection: Selection, action: str
) -> tuple[list[Step], dict[int, str]]:
    check_choice("action", action, ("default", *KINDS))
    return plan_steps(db, selected(db, selection, *COLUMNS), action)


def _load(db: sa.Connection, action_ids: Sequence[int]) -> list[Any]:
    query = sa.select(t.actions).where(among(t.actions.c.id, action_ids)).order_by(t.actions.c.id)
    if not (rows := list(db.execute(query))):
        raise NotFound("There is no such action.")
    return rows


def _reverse(action: Any) -> Step:
    kind = KINDS[action.action]
    return Step(_comment(action, kind.result), str(kind.undo), action.id)


def _comment(action: Any, moderation: str | None) -> Any:
    """The comment as an entry of the log knows it; the stored one may be gone."""
    known = {"id": action.comment_id, "moderation": moderation}
    return SimpleNamespace(**action._asdict() | known, author_name=None, by_owner=False)
