"""Ids that come from users, which may be too large for a database."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from tirai_worker.store.columns import MAX_ID


def has_id(column: sa.ColumnElement[Any], value: int) -> sa.ColumnElement[bool]:
    return column == value if abs(value) <= MAX_ID else sa.false()


def among(column: sa.ColumnElement[Any], values: Iterable[int]) -> sa.ColumnElement[bool]:
    """Written into the statement, since databases limit the number of parameters."""
    fitting = [int(value) for value in values if abs(value) <= MAX_ID]
    return column.in_(sa.bindparam(None, fitting, sa.BigInteger, literal_execute=True))


def in_steps[T](items: Sequence[T], size: int = 2000) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
