"""Opening the database, and its transactions."""

import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from tirai.errors import TiraiError
from tirai.settings import MEGABYTE, Settings, load_settings
from tirai_worker.store import schema
from tirai_worker.store import tables as t

DISK_FULL = "The database cannot be written: its disk is full or failing. Free some space."

_LOCK_SECONDS = 60
_SQLITE_PRAGMAS = (
    "synchronous = NORMAL",
    "foreign_keys = ON",
    "secure_delete = ON",
    "cache_size = -32000",
    "wal_autocheckpoint = 8000",
    f"journal_size_limit = {64 * MEGABYTE}",
)
_POSTGRESQL_OPTIONS = {
    # A connection that the network dropped silently fails within half a minute.
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
}
_FULL_CODES = {"SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "53100"}


class StoreError(TiraiError):
    """The database is full, damaged or out of reach."""


class StoreFull(StoreError):
    """The transaction did not fit on the disk, and nothing of it was kept."""


class Store:
    """A database and the settings that named it. Threads may share one; processes may not."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.engine = _engine(settings)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._writer = threading.RLock()

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """A connection for queries."""
        with self._explained(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """One transaction. SQLite has one writer, so never nest these or call out from one."""
        if not self.is_sqlite:
            with self._explained(), self.engine.begin() as connection:
                # A frozen or cut-off process must not keep its locks.
                connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '30s'")
                yield connection
            return
        # SQLite waits for its lock by sleeping; threads of one process can simply take turns.
        with self._writer, self._explained(), self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def insert(self, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that has `on_conflict_do_update` and `on_conflict_do_nothing`."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    @cached_property
    def name(self) -> str:
        """The same for every process that uses this database."""
        with self.read() as db:
            return db.execute(sa.select(t.installation.c.name)).scalar_one()

    def is_full(self) -> bool:
        """Whether SQLite's disk is too full for another batch."""
        path = self.engine.url.database or ""
        return self.is_sqlite and shutil.disk_usage(Path(path).parent).free < 4 * MEGABYTE

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        driver = self.engine.dialect.loaded_dbapi
        try:
            yield
        except (sa.exc.DBAPIError, driver.Error) as error:
            cause = getattr(error, "orig", error)
            code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None)
            if code in _FULL_CODES:
                raise StoreFull(DISK_FULL) from None
            if isinstance(cause, driver.OperationalError) or type(cause) is driver.DatabaseError:
                first_line = str(cause).partition("\n")[0]
                raise StoreError(f"The database cannot be used: {first_line}") from None
            raise


def open_store(settings: Settings | None = None) -> Store:
    """The store, created or migrated as needed."""
    store = Store(settings or load_settings())
    with store.read() as db:
        is_current = schema.is_current(db)
    if not is_current:
        with store.write() as db:
            schema.upgrade(db)
    return store


def _engine(settings: Settings) -> sa.Engine:
    url = _url(settings)
    options: dict[str, Any] = {"hide_parameters": True, "pool_size": 10, "max_overflow": 30}
    if url.drivername != "sqlite":
        defaults = {key: v for key, v in _POSTGRESQL_OPTIONS.items() if key not in url.query}
        return sa.create_engine(url, pool_pre_ping=True, connect_args=defaults, **options)
    path = Path(url.database or "")
    try:
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise StoreError(f"Cannot create the database {path}: {error.strerror}.") from None
    arguments = {"timeout": _LOCK_SECONDS, "isolation_level": None}
    engine = sa.create_engine(url, connect_args=arguments, pool_use_lifo=True, **options)
    sa.event.listen(engine, "connect", _tune_sqlite)
    return engine


def _url(settings: Settings) -> sa.URL:
    if settings.database_url is None:
        return sa.URL.create("sqlite", database=str(settings.make_home() / "tirai.db"))
    try:
        url = sa.make_url(settings.database_url)
    except sa.exc.ArgumentError, ValueError:
        url = sa.URL.create("unknown")
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(drivername="sqlite")
    raise TiraiError(
        "TIRAI_DATABASE_URL must look like postgresql://user:password@host/database "
        "or sqlite:///path/to/tirai.db."
    )


def _tune_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in _SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
    # Of several processes that start on a new file, SQLite refuses some this step without waiting.
    for tries_left in reversed(range(100)):
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY" or not tries_left:
                raise
            time.sleep(0.05)
