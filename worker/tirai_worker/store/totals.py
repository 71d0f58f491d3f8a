"""Running totals, changed in the same transaction as the comments that they count.

A repeat counts in its own scan like any comment. It also counts negatively, under each dimension's
name with a minus before it, so that a sum over all scans can take it off again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from tirai_worker.store import bulk
from tirai_worker.store import tables as t
from tirai_worker.store.verdicts import CATEGORY_BITS, LABEL_BITS, from_bits

_ADD = "ON CONFLICT (scan_id, dimension, key) DO UPDATE SET " + ", ".join(
    [f"{name} = COALESCE(excluded.{name}, totals.{name})" for name in ("title", "expires_at")]
    + [f"{name} = totals.{name} + excluded.{name}" for name in t.TALLIES]
)
_SCAN = ("scan", "")


def of_dimension(name: str, *, overall: bool) -> sa.ColumnElement[bool]:
    """The rows to add up for one scan, or for all."""
    return t.totals.c.dimension.in_([name, f"-{name}"] if overall else [name])


class Totals:
    """Changes to one scan's totals, gathered and then saved at once."""

    def __init__(self, scan_id: int) -> None:
        self.scan_id = scan_id
        self._counts: Counter[tuple[str, str, bool, int]] = Counter()
        self._titles: dict[tuple[str, str], tuple[str | None, float | None]] = {}
        self._set_aside = 0

    def count(self, rows: Iterable[Any], sign: int = 1) -> None:
        """Add rows of the comments table, or with -1 take them away."""
        for row in rows:
            self._tally(row, sign)
            if row.is_repeat:
                self._tally(row, -sign, "-")
            if row.flagged:
                self._count_author(row, sign)
            elif row.error:
                self._set_aside += sign

    def name_containers(self, titles: Mapping[str, str]) -> None:
        for key, title in titles.items():
            self._counts["container", key, False, 0] += 0
            self._titles["container", key] = (title, None)

    def save(self, db: sa.Connection) -> None:
        sums: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0] * len(t.TALLIES))
        for (dimension, key, flagged, labels), count in self._counts.items():
            tallies = sums[dimension, key]
            tallies[0] += count
            if flagged:
                for name in ("flagged", *from_bits(labels, LABEL_BITS)):
                    tallies[t.TALLIES.index(name)] += count
        changes = dict(zip(t.TALLIES, sums[_SCAN], strict=True), set_aside=self._set_aside)
        del sums[_SCAN]
        if any(changes.values()):
            added = {name: t.scans.c[name] + change for name, change in changes.items()}
            db.execute(t.scans.update().where(t.scans.c.id == self.scan_id).values(added))
        rows = [
            (self.scan_id, *key, *self._titles.get(key, (None, None)), *tallies)
            for key, tallies in sums.items()
        ]
        bulk.insert(db, t.totals, rows, _ADD)

    def _tally(self, row: Any, change: int, minus: str = "") -> None:
        counts, flagged, labels = self._counts, row.flagged, row.labels
        counts[minus + "scan", "", flagged, labels] += change
        if row.container_id:
            counts[minus + "container", row.container_id, flagged, labels] += change
        if row.published_at is not None:
            counts[minus + "hour", _hour(row.published_at // 3600), flagged, labels] += change
            if row.kind == "chat":
                counts[minus + "minute", _minute(row.published_at), flagged, labels] += change
        if flagged:
            for category in from_bits(row.categories, CATEGORY_BITS):
                counts[minus + "category", category, True, labels] += change

    def _count_author(self, row: Any, sign: int) -> None:
        if author := row.author_id or row.author_name:
            self._counts["author", author, True, row.labels] += sign
            if sign > 0:
                self._titles["author", author] = (row.author_name, row.expires_at)


def _minute(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()[:16]


@lru_cache(maxsize=4096)
def _hour(hours: float) -> str:
    return _minute(hours * 3600)[:13]
