"""Marks the comments that another scan already holds, and takes them off the overall totals."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

LABELS = ("hate", "abusive", "gambling")
CATEGORIES = ("religion", "race", "physical", "gender", "other")
TALLIES = ("comments", "flagged", *LABELS)


def upgrade() -> None:
    options: dict[str, Any] = {"nullable": False, "server_default": sa.false()}
    op.add_column("comments", sa.Column("is_repeat", sa.Boolean(), **options))
    op.execute(
        "UPDATE comments SET is_repeat = true WHERE id IN (SELECT id FROM ("
        " SELECT c.id, row_number() OVER (PARTITION BY platform, external_id ORDER BY c.id) AS n"
        " FROM comments AS c JOIN scans ON scans.id = c.scan_id"
        " WHERE platform <> 'file' AND external_id IS NOT NULL AND scans.state <> 'deleting'"
        ") AS copies WHERE n > 1)"
    )
    repeats = sa.text(
        "SELECT scan_id, kind, container_id, published_at, flagged, labels, categories"
        " FROM comments WHERE is_repeat"
    )
    sums: dict[tuple[int, str, str], list[int]] = defaultdict(lambda: [0] * len(TALLIES))
    for row in op.get_bind().execute(repeats):
        labels = (row.flagged and row.labels >> bit & 1 for bit in range(len(LABELS)))
        counts = (1, row.flagged, *labels)
        for key in _keys(row):
            for place, count in enumerate(counts):
                sums[row.scan_id, *key][place] -= count
    names = ("scan_id", "dimension", "key", *TALLIES)
    rows = [dict(zip(names, (*key, *tallies), strict=True)) for key, tallies in sums.items()]
    op.bulk_insert(sa.table("totals", *map(sa.column, names)), rows)


def _keys(row: Any) -> Iterator[tuple[str, str]]:
    yield "-scan", ""
    if row.container_id:
        yield "-container", row.container_id
    if row.published_at is not None:
        time = datetime.fromtimestamp(row.published_at, UTC).isoformat()
        yield "-hour", time[:13]
        if row.kind == "chat":
            yield "-minute", time[:16]
    for bit, category in enumerate(CATEGORIES):
        if row.flagged and row.categories >> bit & 1:
            yield "-category", category
