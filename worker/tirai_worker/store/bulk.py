"""Inserting thousands of rows at the driver's own speed.

Rows hold a value for every column, as the database keeps it: seconds for a time, text for JSON.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import sqlalchemy as sa


def insert(
    db: sa.Connection, table: sa.Table, rows: Sequence[Sequence[Any]], on_conflict: str = ""
) -> None:
    target = f"{table.name} ({', '.join(table.c.keys())})"
    if db.dialect.name == "sqlite":
        _insert_values(db, target, rows, on_conflict)
    elif rows and on_conflict:
        arrays = ", ".join(f"%s::{column.type.compile(db.dialect)}[]" for column in table.c)
        columns = tuple(map(list, zip(*rows, strict=True)))
        db.exec_driver_sql(
            f"INSERT INTO {target} SELECT * FROM unnest({arrays}) {on_conflict}", [columns]
        )
    elif rows:
        cursor: Any = db.connection.cursor()
        with cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def _insert_values(
    db: sa.Connection, target: str, rows: Sequence[Sequence[Any]], on_conflict: str
) -> None:
    """`executemany` gives up the GIL at each row, which beside a busy thread costs 5 ms a row."""
    start = 0
    while left := len(rows) - start:
        size = min(512, 1 << left.bit_length() - 1)  # few sizes, so the statements stay cached
        values = ",".join([f"({','.join('?' * len(rows[0]))})"] * size)
        parameters = tuple(chain.from_iterable(rows[start : start + size]))
        db.exec_driver_sql(f"INSERT INTO {target} VALUES {values} {on_conflict}", [parameters])
        start += size
