"""The labels that people gave, kept to train on. X's terms forbid that, so its text is left out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import sqlalchemy as sa

from tirai.errors import TiraiError
from tirai.files import open_writer
from tirai.verdict import LABELS
from tirai_worker.review.filters import check_choice
from tirai_worker.review.ids import among
from tirai_worker.store import Store, now
from tirai_worker.store import tables as t
from tirai_worker.store.columns import Time
from tirai_worker.store.verdicts import LABEL_BITS

COLUMNS = ("text", *LABELS)

k = t.corrections.c
_USABLE = (k.text != "") & sa.or_(*(k[label].is_not(None) for label in LABELS))


def add(store: Store, text: str, labels: Sequence[str], platform: str | None = None) -> int:
    """A correction for a text that is not a stored comment."""
    if not text.strip():
        raise TiraiError("A correction needs its text.")
    values = {"text": None if platform == "x" else text, "platform": platform, **_given(labels)}
    with store.write() as db:
        return db.execute(t.corrections.insert().values(values).returning(k.id)).scalar_one()


def keep(db: sa.Connection, comment_ids: Sequence[int], labels: Sequence[str] | None) -> None:
    """Copy comments. Without `labels` those that their text earned hold; the rest are unknown."""
    c = t.comments.c
    given: dict[str, Any]
    if labels is None:
        given = {
            name: sa.case((c.labels.bitwise_and(bit) != 0, 1)) for name, bit in LABEL_BITS.items()
        }
        by_text = c.reason.is_distinct_from("author_name")
        given["gambling"] = sa.case((by_text, given["gambling"]))
    else:
        given = {name: sa.literal(value) for name, value in _given(labels).items()}
    values = given | {
        "comment_id": c.id,
        "scan_id": c.scan_id,
        "platform": c.platform,
        "text": sa.case((c.platform != "x", c.text)),
        "expires_at": c.expires_at,
        "created_at": sa.literal(now(), Time),
    }
    source = sa.select(*values.values()).where(among(c.id, comment_ids)).order_by(c.id)
    db.execute(t.corrections.insert().from_select(list(values), source))


def count(store: Store) -> int:
    """The rows that an export would have."""
    with store.read() as db:
        return db.scalar(sa.select(sa.func.count(k.text.distinct())).where(_USABLE)) or 0


def export(store: Store, target: str | Path | BinaryIO, format: str | None = "csv") -> int:
    """Write the file that `tirai train --data` takes: each text once, with its latest labels."""
    latest = sa.select(sa.func.max(k.id)).where(_USABLE).group_by(k.text)
    query = sa.select(*(k[name] for name in COLUMNS)).where(k.id.in_(latest)).order_by(k.id)
    written = 0
    with store.read() as db, open_writer(target, format, COLUMNS) as writer:
        for rows in db.execute(query).mappings().partitions(2000):
            writer.write(map(dict, rows))
            written += len(rows)
    return written


def _given(labels: Sequence[str]) -> dict[str, int]:
    for label in labels:
        check_choice("label", label, LABELS)
    return {label: int(label in labels) for label in LABELS}
