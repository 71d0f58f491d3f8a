"""The owner's word on a comment."""

from collections.abc import Sequence
from typing import Literal

import sqlalchemy as sa

from tirai_worker.actions.kinds import KINDS
from tirai_worker.actions.planning import cancel_waiting
from tirai_worker.review import corrections
from tirai_worker.review.filters import Selection, check_choice, selected
from tirai_worker.review.ids import among, in_steps
from tirai_worker.store import Store, now
from tirai_worker.store import tables as t

Decision = Literal["confirmed", "dismissed"]

c, _copy = t.comments.c, t.comments.alias().c
# The same comment on the same platform, unless it was edited in between.
_IS_COPY = (
    (_copy.external_id == c.external_id)
    & (_copy.platform == c.platform)
    & (c.platform != "file")
    & ((_copy.text == c.text) | (_copy.text.is_(None) & (_copy.labels == c.labels)))
)
_REMOVES = t.actions.c.action.in_([name for name, kind in KINDS.items() if not kind.restores])


def decide(
    store: Store,
    selection: Selection,
    decision: Decision | None,
    labels: Sequence[str] | None = None,
) -> int:
    """Confirm, dismiss, or with None reopen. `labels` are those that the comments should have."""
    if decision is not None:
        check_choice("decision", decision, ("confirmed", "dismissed"))
    with store.write() as db:
        ids = [row.id for row in selected(db, selection)]
        if labels is None and decision and not selection.is_picked:
            settle(db, ids, decision, read=False)
        else:
            record(db, ids, decision, labels)
    return len(ids)


def record(
    db: sa.Connection,
    ids: Sequence[int],
    decision: Decision | None,
    labels: Sequence[str] | None = None,
    *,
    read: bool = True,
) -> None:
    """Decide, for the comments' copies in other scans too, and replace their corrections.

    What was not `read` gets no correction, which would teach the model its own guess.
    """
    for some in in_steps(ids):
        copies = {*some, *db.scalars(sa.select(_copy.id).where(among(c.id, some), _IS_COPY))}
        mark(db, sorted(copies), decision)
        db.execute(t.corrections.delete().where(among(t.corrections.c.comment_id, copies)))
        if decision == "dismissed":  # what is harmless must not be removed later
            cancel_waiting(db, _REMOVES & among(t.actions.c.comment_id, copies))
        if decision and read:
            corrections.keep(db, some, [] if decision == "dismissed" else labels)


def inherit(db: sa.Connection, ids: Sequence[int]) -> None:
    """Dismiss the new comments that the owner dismissed in another scan.

    X goes on listing a hidden reply, so one of those is settled too.
    """
    hidden = sa.select(c.id).where(among(c.id, ids), _IS_COPY, _copy.moderation == "hidden")
    if found := db.scalars(hidden).all():
        mark(db, found, "confirmed")
        db.execute(t.comments.update().where(among(c.id, found)).values(moderation="hidden"))
    cleared = sa.select(c.id).where(among(c.id, ids), _IS_COPY, _copy.decision == "dismissed")
    if found := db.scalars(cleared).all():
        mark(db, found, "dismissed")


def settle(db: sa.Connection, ids: Sequence[int], decision: Decision, *, read: bool) -> None:
    """Decide those not yet so decided; the others keep the labels that they were given."""
    others = sa.select(c.id).where(among(c.id, ids), c.decision.is_distinct_from(decision))
    record(db, db.scalars(others).all(), decision, read=read)


def is_one_entry(db: sa.Connection, ids: Sequence[int]) -> bool:
    """Whether they are a single comment, or all say the same."""
    entries = sa.select(sa.func.coalesce(c.group_key, c.id)).where(among(c.id, ids))
    return len(db.execute(entries.distinct().limit(2)).all()) == 1


def mark(db: sa.Connection, ids: Sequence[int], decision: Decision | None) -> None:
    """Decide without a correction, as for what no person has read."""
    chosen = t.comments.update().where(among(t.comments.c.id, ids))
    db.execute(chosen.values(decision=decision, decided_at=now() if decision else None))
