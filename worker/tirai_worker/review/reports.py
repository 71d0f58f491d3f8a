"""Reports on one scan or on all. They read running totals, so their cost stays small."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from tirai.verdict import CATEGORIES, LABELS
from tirai_worker.collectors.links import container_url, platform_of
from tirai_worker.review import queue
from tirai_worker.review.filters import IDENTITY, Filter
from tirai_worker.review.ids import among
from tirai_worker.review.items import Item
from tirai_worker.review.timeline import Point, Step, share, timeline
from tirai_worker.scans.models import NotFound
from tirai_worker.store import Store, now
from tirai_worker.store import tables as t
from tirai_worker.store.totals import of_dimension
from tirai_worker.store.verdicts import LABEL_BITS

TOP = 20

s = t.totals.c
_SCANS = sa.select(t.scans).where(t.scans.c.state != "deleting")
_REPEATS = s.dimension == "-scan"


@dataclass(frozen=True)
class Container:
    """A video or a conversation."""

    id: str
    title: str | None
    url: str | None
    comments: int
    flagged: int
    share: float


@dataclass(frozen=True)
class Offender:
    """An author with two flagged comments or more. `key` is what `Filter.author` takes."""

    key: str
    name: str | None
    flagged: int
    hate: int
    abusive: int
    gambling: int


@dataclass(frozen=True)
class Report:
    """Tirai's own figures, not the platform's. They count verdicts, whatever was decided later."""

    comments: int
    flagged: int
    share: float
    labels: dict[str, int]
    categories: dict[str, int]
    step: Step
    timeline: list[Point]
    containers: list[Container]
    offenders: list[Offender]


@dataclass(frozen=True)
class Evidence:
    """`total` is None when there are more than `items`, across several scans."""

    made_at: datetime
    total: int | None
    items: list[Item]


def report(store: Store, scan_id: int | None = None) -> Report:
    with store.read() as db:
        rows = db.execute(
            _SCANS if scan_id is None else _SCANS.where(among(t.scans.c.id, [scan_id]))
        ).all()
        if scan_id is not None and not rows:
            raise NotFound(f"There is no scan {scan_id}.")
        ids = [row.id for row in rows]
        sums = _sums(db, rows)
        categories = {row.key: int(row.flagged) for row in _top(db, ids, "category")}
        return Report(
            sums["comments"],
            sums["flagged"],
            share(sums["flagged"], sums["comments"]),
            {label: sums[label] for label in LABELS},
            {name: categories.get(name, 0) for name in CATEGORIES},
            *timeline(db, ids),
            [_container(row) for row in _top(db, ids, "container") if row.comments],
            _offenders(db, ids),
        )


def count(store: Store) -> int:
    """The comments of all scans, each once."""
    with store.read() as db:
        return _sums(db, db.execute(_SCANS).all())["comments"]


def evidence(store: Store, filter: Filter | None = None, limit: int = 1000) -> Evidence:
    """Each flagged comment with its link and times, worst first, less those that were dismissed."""
    chosen = filter or Filter(status="flagged")
    mixed = chosen.status in ("flagged", "all")
    parts = (
        [replace(chosen, status="open"), replace(chosen, status="confirmed")] if mixed else [chosen]
    )
    items, more = queue.worst_of(store, parts, limit)
    if more and chosen.scan_id is None:
        return Evidence(now(), None, items)
    total = sum(queue.count(store, part) for part in parts) if more else len(items)
    return Evidence(now(), total, items)


def _sums(db: sa.Connection, scans: Sequence[Any]) -> dict[str, int]:
    """The tallies of some scans together, with each comment once."""
    if len(scans) > 1:
        repeats = sa.select(t.totals).where(among(s.scan_id, [row.id for row in scans]), _REPEATS)
        scans = [*scans, *db.execute(repeats)]
    return {name: sum(getattr(row, name) for row in scans) for name in t.TALLIES}


def _top(
    db: sa.Connection, scan_ids: list[int], dimension: str, least: int = 0, *more: Any
) -> list[Any]:
    """The keys with most flagged comments."""
    where = sa.and_(
        among(s.scan_id, scan_ids), of_dimension(dimension, overall=len(scan_ids) > 1), *more
    )
    if len(scan_ids) == 1:
        flagged: Any = s.flagged
        query = sa.select(t.totals).where(where, flagged >= least)
    else:
        sums = [sa.func.sum(s[name]).label(name) for name in t.TALLIES]
        flagged = sa.func.sum(s.flagged)
        query = sa.select(s.key, sa.func.max(s.title).label("title"), *sums).where(where)
        query = query.group_by(s.key).having(flagged >= least)
    return list(db.execute(query.order_by(flagged.desc(), s.key).limit(TOP)))


def _container(row: Any) -> Container:
    comments, flagged = int(row.comments), int(row.flagged)
    url = container_url(platform_of(row.key), row.key)
    return Container(row.key, row.title, url, comments, flagged, share(flagged, comments))


def _offenders(db: sa.Connection, scan_ids: list[int]) -> list[Offender]:
    # Most authors have one flagged comment in a scan. Adding those up is slow, and it is needless
    # when there are enough others with more than one for each scan.
    rows = _top(db, scan_ids, "author", 2, s.flagged > 1)
    if len(scan_ids) > 1 and (len(rows) < TOP or rows[-1].flagged <= len(scan_ids)):
        rows = _top(db, scan_ids, "author", 2)
    if len(scan_ids) == 1:
        return [Offender(x.key, x.title, x.flagged, x.hate, x.abusive, x.gambling) for x in rows]
    # The totals hold a comment once for each scan, so the authors that they name are recounted.
    names, c = {row.key: row.title for row in rows}, t.comments.c
    author = sa.func.coalesce(c.author_id, c.author_name)
    given = [c.labels.bitwise_and(LABEL_BITS[label]) != 0 for label in LABELS]
    counted = [IDENTITY, *(sa.case((has, IDENTITY)) for has in given)]
    query = sa.select(author, *(sa.func.count(each.distinct()) for each in counted))
    query = query.where(t.IS_FLAGGED, author.in_(names)).group_by(author)
    found = [Offender(key, names[key], *counts) for key, *counts in db.execute(query)]
    return sorted((x for x in found if x.flagged > 1), key=lambda x: (-x.flagged, x.key))
