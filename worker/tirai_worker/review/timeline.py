"""The flagged share over time, in steps that suit how long the comments span."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

import sqlalchemy as sa

from tirai_worker.review.ids import among
from tirai_worker.store import tables as t
from tirai_worker.store.totals import of_dimension

Step = Literal["minute", "hour", "day", "week", "month"]

# The longest span for each step. Longer ones go by month.
_SPANS: dict[Step, timedelta] = {
    "hour": timedelta(days=4),
    "day": timedelta(days=100),
    "week": timedelta(days=700),
}
_CHAT_SPAN = timedelta(hours=4)
_MOST_POINTS = 600
# How much of a total's key, such as 2027-01-02T13:05, tells each step apart.
_KEY_LENGTHS = {"minute": 16, "hour": 13, "day": 10, "week": 10, "month": 7}


@dataclass(frozen=True)
class Point:
    start: datetime
    comments: int
    flagged: int
    share: float


def share(flagged: int, comments: int) -> float:
    return round(flagged / comments, 4) if comments else 0.0


def timeline(db: sa.Connection, scan_ids: list[int]) -> tuple[Step, list[Point]]:
    """Steps are in UTC. Comments of unknown time are left out."""
    step, s = _step(db, scan_ids), t.totals.c
    key = sa.func.substr(s.key, 1, sa.literal_column(str(_KEY_LENGTHS[step])))
    query = sa.select(key, sa.func.sum(s.comments), sa.func.sum(s.flagged)).group_by(key)
    sums: dict[datetime, list[int]] = defaultdict(lambda: [0, 0])
    dimension = "minute" if step == "minute" else "hour"
    for name, comments, flagged in db.execute(query.where(_rows(scan_ids, dimension))):
        start = _time(name)
        start -= timedelta(days=start.weekday() if step == "week" else 0)
        sums[start][0] += int(comments)
        sums[start][1] += int(flagged)
    if sums:
        start, last = min(sums), max(sums)
        while start < last and len(sums) < _MOST_POINTS:
            sums.setdefault(start := _following(start, step), [0, 0])
    return step, [Point(at, n, bad, share(bad, n)) for at, (n, bad) in sorted(sums.items())]


def _rows(scan_ids: list[int], dimension: str) -> sa.ColumnElement[bool]:
    return among(t.totals.c.scan_id, scan_ids) & of_dimension(dimension, overall=len(scan_ids) > 1)


def _step(db: sa.Connection, scan_ids: list[int]) -> Step:
    s = t.totals.c
    extent = sa.select(sa.func.min(s.key), sa.func.max(s.key), sa.func.sum(s.comments))
    first, last, comments = db.execute(extent.where(_rows(scan_ids, "hour"))).one()
    if first is None:
        return "day"
    span = _time(last) - _time(first)
    by_minute = extent.where(_rows(scan_ids, "minute"))
    if span < _CHAT_SPAN and db.execute(by_minute).one()[2] == comments:
        return "minute"
    return next((step for step, longest in _SPANS.items() if span <= longest), "month")


def _time(key: str) -> datetime:
    return datetime.fromisoformat(key + "0000-01-01T00:00"[len(key) :]).replace(tzinfo=UTC)


def _following(start: datetime, step: Step) -> datetime:
    if step == "month":
        return start.replace(year=start.year + start.month // 12, month=start.month % 12 + 1)
    return start + timedelta(**{f"{step}s": 1})
