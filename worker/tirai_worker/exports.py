"""A stored scan as a file: a row for each comment, in the order of collection."""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import sqlalchemy as sa

from tirai.files import MEDIA_TYPES, VERDICT_FIELDS, FileError, open_writer, with_verdict
from tirai.settings import MEGABYTE
from tirai_worker import scans
from tirai_worker.collectors.links import comment_url
from tirai_worker.store import Store
from tirai_worker.store import tables as t
from tirai_worker.store.comments import Row
from tirai_worker.store.verdicts import verdict_of

_STEP = 2000

Rows = list[dict[str, Any]]


def export_scan(
    store: Store,
    scan_id: int,
    target: Path | IO[bytes],
    format: str | None = None,
    *,
    flagged_only: bool = False,
) -> int:
    """Write the comments judged so far, and return their number."""
    scan = scans.get_scan(store, scan_id)
    is_empty = not (scan.flagged if flagged_only else scan.comments)
    written = 0
    with open_writer(target, format, ["id", "text", *VERDICT_FIELDS] if is_empty else None) as out:
        for rows in _pages(store, scan_id, flagged_only):
            out.write(rows)
            written += len(rows)
    return written


def stream_scan(
    store: Store, scan_id: int, format: str, *, flagged_only: bool = False
) -> Iterator[bytes]:
    """The same file in pieces. A bad request fails here, before the first piece."""
    scans.get_scan(store, scan_id)
    if format not in MEDIA_TYPES:
        raise FileError(f"There is no format {format!r}. Use {', '.join(MEDIA_TYPES)}.")

    def lines() -> Iterator[bytes]:
        for rows in _pages(store, scan_id, flagged_only):
            with open_writer(piece := io.BytesIO(), format) as out:
                out.write(rows)
            yield piece.getvalue()

    def whole() -> Iterator[bytes]:
        with tempfile.TemporaryFile() as file:
            export_scan(store, scan_id, file, format, flagged_only=flagged_only)
            file.seek(0)
            yield from iter(lambda: file.read(MEGABYTE), b"")

    return lines() if format == "jsonl" else whole()


def _pages(store: Store, scan_id: int, flagged_only: bool) -> Iterator[Rows]:
    """A query a page, so that a slow download holds no transaction open."""
    targets = scans.list_targets(store, scan_id)
    sources = {target.id: target.source for target in targets} if len(targets) > 1 else {}
    page = sa.select(t.comments).where(t.comments.c.scan_id == scan_id)
    page = page.where(t.comments.c.flagged.is_(True) if flagged_only else sa.true())
    page = page.order_by(t.comments.c.id).limit(_STEP)
    last = -1
    while True:
        with store.read() as db:
            rows = list(map(Row._make, db.execute(page.where(t.comments.c.id > last)).all()))
        if not rows:
            return
        yield [_exported(row, sources) for row in rows]
        last = rows[-1].id


def _exported(row: Row, sources: dict[int, str]) -> dict[str, Any]:
    """A file's rows keep their own columns; other comments get the platform's facts."""
    own = {"id": row.external_id or str(row.id), "text": row.text}
    if sources:
        own["source"] = sources[row.target_id]
    if row.fields is None:
        own |= {
            "platform": row.platform,
            "author": row.author_name,
            "author_id": row.author_id,
            "published_at": row.published_at,
            "parent_id": row.parent_id,
            "container_id": row.container_id,
            "url": row.url
            or comment_url(row.platform, row.kind, row.container_id, row.external_id),
        }
    if row.reason or row.decision or row.moderation or row.error:
        notes = {
            "rule": row.reason,
            "decision": row.decision,
            "moderation": row.moderation,
            "error": row.error,
        }
        own |= {name: note for name, note in notes.items() if note}
    return with_verdict(row.fields or {}, verdict_of(row).to_dict(), own)
