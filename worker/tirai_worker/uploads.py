"""Files kept in SQL until a worker has read them, because workers share no disk."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

import sqlalchemy as sa

from tirai.errors import TiraiError
from tirai.files import open_table
from tirai.settings import MEGABYTE
from tirai_worker.store import Store
from tirai_worker.store import tables as t

_CHUNK = 2 * MEGABYTE
_BY_LINE = (".csv", ".tsv", ".txt", ".jsonl", ".ndjson")


class TooLarge(TiraiError):
    """The input is past a stated limit."""


@dataclass(frozen=True)
class Upload:
    id: int
    name: str
    column: str | None
    lines: int | None  # an estimate of its comments, where a line is a row


def save_upload(store: Store, name: str, stream: BinaryIO, *, column: str | None = None) -> Upload:
    """Store a file sent over HTTP. `name` only picks the format and is never used as a path."""
    limit = store.settings.max_upload_mb
    with _scratch_file() as path:
        with path.open("wb") as copy:
            while chunk := stream.read(_CHUNK):
                copy.write(chunk)
                if copy.tell() > limit * MEGABYTE:
                    raise TooLarge(f"An upload may have at most {limit} MB (TIRAI_MAX_UPLOAD_MB).")
        return save_file(store, path, name=PureWindowsPath(name).name[-200:], column=column)


def save_file(
    store: Store, path: Path, *, name: str | None = None, column: str | None = None
) -> Upload:
    """Store a file of this machine, once its first comment proves that it can be read."""
    name = path.name if name is None else name or "upload"
    with open_table(path, name, column) as table:
        if not table.text_column or next(iter(table), None) is None:
            raise TiraiError(f"{name} holds no comments.")
    with store.write() as db:
        row = t.uploads.insert().values(name=name, size=path.stat().st_size)
        upload_id = db.execute(row.returning(t.uploads.c.id)).scalar_one()
    lines = 0
    with path.open("rb") as file:
        for position, data in enumerate(iter(lambda: file.read(_CHUNK), b"")):
            lines += data.count(b"\n")
            chunk = {"upload_id": upload_id, "position": position, "data": data}
            with store.write() as db:
                db.execute(t.upload_chunks.insert(), chunk)
    return Upload(upload_id, name, column, lines if name.lower().endswith(_BY_LINE) else None)


@contextmanager
def open_upload(store: Store, upload_id: int) -> Iterator[BinaryIO]:
    """A temporary copy of the upload, which leaves nothing behind even if the process is killed."""
    chunks = t.upload_chunks.c
    own = chunks.upload_id == upload_id
    with tempfile.TemporaryFile() as copy:
        with store.read() as db:
            for at in db.scalars(sa.select(chunks.position).where(own).order_by("position")).all():
                data = sa.select(chunks.data).where(own, chunks.position == at)
                copy.write(db.execute(data).scalar_one())
        copy.seek(0)
        yield copy


@contextmanager
def _scratch_file() -> Iterator[Path]:
    folder = tempfile.mkdtemp(prefix="tirai-")
    try:
        yield Path(folder, "upload")
    finally:
        shutil.rmtree(folder)
