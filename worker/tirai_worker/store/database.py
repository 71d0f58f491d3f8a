"""Opening the database, and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from tirai.errors import TiraiError
from tirai.settings import Settings, load_settings
from tirai_worker.store.tables import metadata

_SQLITE_PRAGMAS = (
    "secure_delete = FAST",
    "journal_mode = WAL",
    "synchronous = NORMAL",
    "foreign_keys = ON",
    "cache_size = -32000",
    "wal_autocheckpoint = 8000",
)


class StoreError(TiraiError):
    """The database is full or out of reach. Nothing of the transaction was kept."""


class Store:
    """A database and the settings that named it. Threads may share one; processes may not."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.engine = _engine(settings)
        self.is_sqlite = self.engine.dialect.name == "sqlite"

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """A connection for queries."""
        with self._explained(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """One transaction. SQLite has one writer, so never nest these or call out from one."""
        with self._explained(), self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def insert(self, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that has `on_conflict_do_update` and `on_conflict_do_nothing`."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.OperationalError, self.engine.dialect.loaded_dbapi.OperationalError) as e:
            cause = str(getattr(e, "orig", e)).partition("\n")[0]
            raise StoreError(f"The database cannot be used: {cause}") from None


def open_store(settings: Settings | None = None) -> Store:
    """The store, created or migrated as needed."""
    store = Store(settings or load_settings())
    with store.write() as connection:
        metadata.create_all(connection)
    return store


def _engine(settings: Settings) -> sa.Engine:
    if settings.database_url is None:
        url = sa.URL.create("sqlite", database=str(settings.make_home() / "tirai.db"))
    else:
        url = sa.make_url(settings.database_url)
    options: dict[str, Any] = {"hide_parameters": True, "max_overflow": 40}
    if url.get_backend_name() != "sqlite":
        return sa.create_engine(
            url.set(drivername="postgresql+psycopg"), pool_pre_ping=True, **options
        )
    Path(url.database or "").touch(mode=0o600)
    engine = sa.create_engine(url, connect_args={"timeout": 60, "isolation_level": None}, **options)
    sa.event.listen(engine, "connect", _tune_sqlite)
    return engine


def _tune_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in _SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
