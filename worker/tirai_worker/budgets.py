"""What reading and acting have cost, and how fast a watch may spend what is left."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from tirai_worker.store import Store, now
from tirai_worker.store import tables as t

WATCH_SHARE = 0.7  # of YouTube's daily quota; the rest is left for actions

_ZONES = {"youtube": ZoneInfo("America/Los_Angeles"), "x": UTC}
_DAY = 24 * 3600
_HORIZON = 3600  # quota that earlier hours left unused is spent over this many seconds
_HEAD_START = 0.1  # the part of a day's allowance that is there from midnight


@dataclass(frozen=True)
class Usage:
    """Use in each platform's current billing day."""

    youtube_units: int
    youtube_quota: int
    youtube_resets_at: datetime
    x_dollars: float


def day(platform: str) -> date:
    return now().astimezone(_ZONES[platform]).date()


def next_reset(platform: str) -> datetime:
    tomorrow = day(platform) + timedelta(days=1)
    return datetime.combine(tomorrow, time(), _ZONES[platform]).astimezone(UTC)


def record(
    store: Store,
    platform: str,
    *,
    units: int = 0,
    dollars: float = 0.0,
    scan_id: int = 0,
    db: sa.Connection | None = None,
) -> None:
    """Count a cost, inside the transaction `db` if there is one. Actions have no `scan_id`."""
    if not units and not dollars:
        return
    key = {"platform": platform, "day": day(platform).isoformat(), "scan_id": scan_id}
    added = {"units": t.usage.c.units + units, "dollars": t.usage.c.dollars + dollars}
    insert = store.insert(t.usage).values(**key, units=units, dollars=dollars)
    upsert = insert.on_conflict_do_update(index_elements=list(key), set_=added)
    if db is not None:
        db.execute(upsert)
        return
    with store.write() as own:
        own.execute(upsert)


def today(store: Store) -> Usage:
    with store.read() as db:
        units = _spent(db, t.usage.c.units, _today("youtube"))
        dollars = _spent(db, t.usage.c.dollars, _today("x"))
    quota = store.settings.youtube_daily_quota
    return Usage(int(units), quota, next_reset("youtube"), round(dollars, 3))


def x_dollars_left(db: sa.Connection, scan: Any) -> float:
    """A scan has its budget once, and a watch has it again each day."""
    period = _today("x") if scan.watch else t.usage.c.platform == "x"
    spent = _spent(db, t.usage.c.dollars, period & (t.usage.c.scan_id == scan.id))
    return max(0.0, round(scan.x_budget - spent, 6))


def watch_units_left(store: Store, db: sa.Connection) -> float:
    """What watches may still spend on YouTube today. Every scan's reading counts against it."""
    read = _spent(db, t.usage.c.units, _today("youtube") & (t.usage.c.scan_id != 0))
    return WATCH_SHARE * store.settings.youtube_daily_quota - read


def watch_delay(store: Store, db: sa.Connection, cost: int) -> float:
    """Seconds that a YouTube watch must rest after spending `cost`."""
    watching = db.execute(
        sa.select(sa.func.count())
        .select_from(t.targets.join(t.scans))
        .where(t.scans.c.watch, t.targets.c.platform == "youtube", t.targets.c.state == "running")
    ).scalar_one()
    allowance = WATCH_SHARE * store.settings.youtube_daily_quota
    seconds_left = (next_reset("youtube") - now()).total_seconds()
    return pace(cost * max(watching, 1), allowance, watch_units_left(store, db), seconds_left)


def pace(cost: float, allowance: float, left: float, seconds_left: float) -> float:
    """The rest that makes `left` last the day, shortened while spending is behind the clock."""
    if left <= 0:
        return seconds_left
    horizon = min(_HORIZON, seconds_left)
    kept_for_later = allowance * (1 - _HEAD_START) * (seconds_left - horizon) / _DAY
    rate = max(left / seconds_left, (left - kept_for_later) / horizon)
    return min(cost / rate, seconds_left)


def _today(platform: str) -> sa.ColumnElement[bool]:
    return (t.usage.c.platform == platform) & (t.usage.c.day == day(platform).isoformat())


def _spent(db: sa.Connection, column: sa.Column[Any], where: sa.ColumnElement[bool]) -> float:
    return float(db.scalar(sa.select(sa.func.sum(column)).where(where)) or 0)
