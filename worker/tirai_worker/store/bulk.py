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
    if not rows:
        return
    # Many columns are NULL throughout a batch, and each NULL costs the driver as much as a value.
    every = zip(table.c, zip(*rows, strict=True), strict=True)
    used = {column: values for column, values in every if values.count(None) < len(rows)}
    target = f"{table.name} ({', '.join(column.name for column in used)})"
    types = [column.type.compile(db.dialect).lower() for column in used]
    if db.dialect.name == "sqlite":
        _insert_values(db, target, list(zip(*used.values(), strict=True)), on_conflict)
    elif on_conflict:
        arrays = ", ".join(f"%s::{name}[]" for name in types)
        db.exec_driver_sql(
            f"INSERT INTO {target} SELECT * FROM unnest({arrays}) {on_conflict}",
            [tuple(map(list, used.values()))],
        )
    else:
        cursor: Any = db.connection.cursor()
        with cursor, cursor.copy(f"COPY {target} FROM STDIN (FORMAT BINARY)") as copy:
            copy.set_types(types)
            for row in zip(*used.values(), strict=True):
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
