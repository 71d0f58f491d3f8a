"""Collected comments as they wait in SQL for their verdicts."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from tirai.errors import TiraiError
from tirai_worker.collectors.base import Comment
from tirai_worker.store import tables as t
from tirai_worker.store.columns import now, storable

SIZE = 8000
# A comment's id is its batch's id times a stride, plus its place. So ids follow the order of
# collection, whichever worker finishes first. A later payload version may only raise the stride.
_STRIDES = {1: 2048, 2: 8192}

_INSERT = t.batches.insert().returning(t.batches.c.id)
_VERSION = max(_STRIDES)
_LONGEST_KEY = 300  # ids and names end up in indexes, whose entries PostgreSQL limits


class Waiting(NamedTuple):
    """The columns of the comments table that are known before the verdict, in their order."""

    platform: str
    kind: str
    external_id: str | None
    parent_id: str | None
    container_id: str | None
    text: str
    author_id: str | None
    author_name: str | None
    by_owner: bool
    url: str | None
    published_at: float | None
    fields: str | None


@dataclass(slots=True)
class Payload:
    comments: list[Waiting]
    titles: dict[str, str]
    removed: list[str]
    stride: int


def waiting(comment: Comment, url: str | None = None) -> Waiting:
    return Waiting(
        comment.platform,
        comment.kind,
        comment.id[:_LONGEST_KEY] or None,
        comment.parent_id,
        comment.container_id and comment.container_id[:_LONGEST_KEY],
        comment.text,
        comment.author_id and comment.author_id[:_LONGEST_KEY],
        comment.author_name and comment.author_name[:_LONGEST_KEY],
        comment.by_owner,
        url,
        None if comment.published_at is None else comment.published_at.timestamp(),
        None if comment.fields is None else _dump(comment.fields).decode(),
    )


def pack(
    comments: Sequence[Waiting], titles: Mapping[str, str] = {}, removed: Sequence[str] = ()
) -> list[tuple[int, bytes]]:
    """The size and the payload of as many batches as these need."""
    parts = [comments[start : start + SIZE] for start in range(0, len(comments), SIZE)]
    if not parts and (titles or removed):
        parts = [[]]
    packed = []
    for part in parts:
        extras = {"titles": titles, "removed": removed} if part is parts[-1] else {}
        document = {"version": _VERSION, "comments": list(map(tuple, part)), **extras}
        packed.append((len(part), _dump(document)))
    return packed


def add(db: sa.Connection, target: Any, packed: Sequence[tuple[int, bytes]]) -> None:
    """Queue the batches of a target whose scan is locked."""
    common = {"scan_id": target.scan_id, "target_id": target.id, "live": target.live}
    for size, data in packed:
        batch_id = db.scalar(_INSERT, common | {"size": size, "run_at": now()})
        db.execute(t.payloads.insert(), {"batch_id": batch_id, "data": data})
    count_collected(db, target, sum(size for size, _ in packed))


def count_collected(db: sa.Connection, target: Any, change: int) -> None:
    if change:
        for table, key in ((t.scans, target.scan_id), (t.targets, target.id)):
            row = table.update().where(table.c.id == key)
            db.execute(row.values(collected=table.c.collected + change))


def unpack(payload: bytes) -> Payload:
    document = orjson.loads(payload)
    if document["version"] > _VERSION:
        raise TiraiError("A newer Tirai collected these comments. Upgrade this worker.")
    comments, titles = document["comments"], document.get("titles", {})
    if b"\\u0000" in payload:
        comments = [[storable(v) if isinstance(v, str) else v for v in row] for row in comments]
        titles = {storable(key): storable(title) for key, title in titles.items()}
    removed, stride = document.get("removed", []), _STRIDES[document["version"]]
    return Payload(list(map(Waiting._make, comments)), titles, removed, stride)


def _dump(value: Any) -> bytes:
    try:
        return orjson.dumps(value)
    except TypeError:  # a lone surrogate, or an integer of more than 64 bits
        return storable(json.dumps(value, ensure_ascii=False)).encode()
