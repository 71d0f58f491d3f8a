"""Pages of the review queue: worst first, with near-identical comments as one entry."""

import math
import time
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import sqlalchemy as sa

from tirai.errors import TiraiError
from tirai_worker.review.filters import (
    IDENTITY,
    Filter,
    Selection,
    conditions,
    decisions_of,
    matching,
)
from tirai_worker.review.ids import among
from tirai_worker.review.items import Item, add_spans, load_items
from tirai_worker.scans.models import NotFound
from tirai_worker.store import Store
from tirai_worker.store import tables as t
from tirai_worker.store.columns import MAX_ID

__all__ = ["Filter", "Item", "Page", "Selection", "count", "get", "page"]

MAX_LIMIT = 1000
SEARCH_SECONDS = 0.1
WINDOW = 25_000  # comments that one query looks through

c = t.comments.c


@dataclass(frozen=True)
class Page:
    """`partial`: the search ran out of time before it filled the page; `next` carries it on."""

    items: list[Item]
    next: str | None
    partial: bool = False


class _Place(NamedTuple):
    severity: float
    id: int

    def __str__(self) -> str:
        return f"{self.severity!r}_{self.id}"

    @classmethod
    def parse(cls, text: str | None) -> _Place | None:
        if not text:
            return None
        try:
            severity, key = text.split("_")
            if math.isfinite(float(severity)) and 0 <= int(key) <= MAX_ID:
                return cls(float(severity), int(key))
        except ValueError:
            pass
        raise TiraiError("That is not a place in the queue. Start from its first page.")

    def precedes(self) -> sa.ColumnElement[bool]:
        return sa.tuple_(c.severity, c.id) < sa.tuple_(*map(sa.literal, self))


def page(
    store: Store,
    filter: Filter | None = None,
    *,
    after: str | None = None,
    limit: int = 50,
    grouped: bool = True,
    explain: bool = False,
) -> Page:
    """Pass a page's `next` as `after` for the one that follows.

    With the status `all`, the unflagged comments come after the flagged ones, the latest collected
    first. A group is shown by its worst member.
    """
    chosen, limit, place = filter or Filter(), min(max(limit, 1), MAX_LIMIT), _Place.parse(after)
    deadline, reached = time.monotonic() + SEARCH_SECONDS, None
    with store.read() as db:
        sizes: dict[_Place, int] = {}
        if place is None or place.severity:
            flagged = replace(chosen, status="flagged") if chosen.status == "all" else chosen
            read = _groups if grouped and not chosen.group else _singles
            sizes = read(db, flagged, place, limit + 1)
        if chosen.status == "all" and len(sizes) <= limit and not (chosen.label or chosen.group):
            start = place.id if place and not place.severity else MAX_ID
            ids, reached = _unflagged(db, chosen, start, limit + 1 - len(sizes), deadline)
            sizes |= {_Place(0.0, key): 1 for key in ids}
        shown = list(sizes)[:limit]
        items = load_items(db, [entry.id for entry in shown])
    size_of = {entry.id: size for entry, size in sizes.items()}
    for item in items:
        item.group_size = size_of[item.id]
    if explain:
        add_spans(store, items)
    if len(sizes) > limit:
        return Page(items, str(shown[-1]))
    return Page(items, None) if reached is None else Page(items, str(_Place(0.0, reached)), True)


def worst_of(store: Store, filters: list[Filter], limit: int) -> tuple[list[Item], bool]:
    """The worst flagged comments of several filters together, and whether there are more.

    They are ungrouped, but one that is in several scans comes once.
    """
    limit = min(max(limit, 1), MAX_LIMIT)
    found: dict[object, int] = {}
    place = None
    with store.read() as db:
        while len(found) <= limit:
            runs = [row for each in filters for row in _worst(db, each, place, MAX_LIMIT + 1)]
            if not (places := sorted(_Place(*row[:2]) for row in runs)[: -MAX_LIMIT - 2 : -1]):
                break
            ids, place = [each.id for each in places], places[-1]
            names = dict(db.execute(sa.select(c.id, IDENTITY).where(among(c.id, ids))).all())
            for key in ids:
                found.setdefault(names.get(key), key)
        return load_items(db, list(found.values())[:limit]), len(found) > limit


def get(store: Store, comment_id: int, explain: bool = True) -> Item:
    with store.read() as db:
        items = load_items(db, [comment_id])
    if not items:
        raise NotFound(f"There is no comment {comment_id}.")
    if explain:
        add_spans(store, items)
    return items[0]


def count(store: Store, filter: Filter | None = None) -> int:
    """Comments, not groups. Filtering `all` reads every comment, so pages should not ask for it."""
    chosen = filter or Filter()
    query = sa.select(sa.func.count()).select_from(t.comments).where(matching(chosen))
    if chosen == Filter(chosen.scan_id, chosen.status) and chosen.status in ("all", "flagged"):
        column = t.scans.c.comments if chosen.status == "all" else t.scans.c.flagged
        query = sa.select(sa.func.sum(column))
        if chosen.scan_id is not None:
            query = query.where(among(t.scans.c.id, [chosen.scan_id]))
    with store.read() as db:
        return int(db.scalar(query) or 0)


def _worst(
    db: sa.Connection, chosen: Filter, place: _Place | None, limit: int, *more: Any
) -> list[Any]:
    query = sa.select(c.severity, c.id, c.group_key).where(conditions(chosen), *more)
    query = query.where(place.precedes()) if place else query
    query = query.order_by(c.severity.desc(), c.id.desc()).limit(limit)
    rows = [row for run in decisions_of(chosen.status) for row in db.execute(query.where(run))]
    return sorted(rows, key=lambda row: row[:2], reverse=True)[:limit]


def _singles(
    db: sa.Connection, chosen: Filter, place: _Place | None, limit: int
) -> dict[_Place, int]:
    return {_Place(*row[:2]): 1 for row in _worst(db, chosen, place, limit)}


def _groups(
    db: sa.Connection, chosen: Filter, place: _Place | None, limit: int
) -> dict[_Place, int]:
    """Each group's worst member and its size, less the groups that an earlier page showed."""
    found: dict[_Place, int] = {}
    met: set[int] = set()
    position, step = place, limit
    while len(found) < limit:
        unmet = c.group_key.is_(None) | ~among(c.group_key, met)
        rows = _worst(db, chosen, position, step, unmet)
        sizes = _sizes(db, chosen, {row.group_key for row in rows} - {None}, place)
        met.update(sizes)
        for row in rows:
            size = 1 if row.group_key is None else sizes.pop(row.group_key, 0)
            if size and len(found) < limit:
                found[_Place(*row[:2])] = size
        if len(rows) < step:
            break
        position, step = _Place(*rows[-1][:2]), min(step * 2, MAX_LIMIT)
    return found


def _sizes(
    db: sa.Connection, chosen: Filter, keys: set[int], place: _Place | None
) -> dict[int, int]:
    """0 for a group that has a member at or before `place`."""
    later = sa.func.count(sa.case((place.precedes(), 1))) if place else sa.func.count()
    query = sa.select(c.group_key, sa.func.count(), later).group_by(c.group_key)
    rows = db.execute(query.where(among(c.group_key, keys), matching(chosen, by_group=True)))
    return {key: size if size == after else 0 for key, size, after in rows}


def _unflagged(
    db: sa.Connection, chosen: Filter, start: int, limit: int, deadline: float
) -> tuple[list[int], int | None]:
    """Matching ids below `start`, and if time ran out, the id that the search got down to."""
    scope = sa.select(c.id).where(conditions(Filter(chosen.scan_id, "all"))).order_by(c.id.desc())
    ids: list[int] = []
    while True:
        end = db.scalar(scope.where(c.id < start).offset(WINDOW - 1).limit(1))
        window = scope.where(c.id < start, c.id >= (end or 0), ~c.flagged, conditions(chosen))
        ids += db.scalars(window.limit(limit - len(ids)))
        if end is None or len(ids) == limit:
            return ids, None
        if time.monotonic() > deadline:
            return ids, end
        start = end
