"""The checks of `tirai doctor`: each says what is wrong, and how to mend it."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from tirai.errors import TiraiError
from tirai.model import load_model
from tirai.settings import MEGABYTE, Settings
from tirai_worker import health
from tirai_worker.credentials import status, vault
from tirai_worker.store import Store, open_store

_LEAST_FREE_MB = 200


@dataclass(frozen=True)
class Finding:
    """`off` is for an optional part that is not set up."""

    name: str
    state: Literal["ok", "off", "failed"]
    detail: str


def examine(settings: Settings) -> Iterator[Finding]:
    yield _model(settings)
    yield _home(settings)
    try:
        store = open_store(settings)
        version = _database_version(store)
    except TiraiError as error:
        advice = (
            "Check that the server runs, and the address and password in TIRAI_DATABASE_URL."
            if settings.database_url
            else "Check the data folder's permissions and free space, or restore a backup."
        )
        yield Finding("Database", "failed", f"{error}\n{advice} The other checks need it.")
        return
    yield Finding("Database", "ok", version)
    yield _redis(store)
    if vault.is_locked(store):
        yield Finding("Secret key", "failed", vault.LOCKED)
    elif not store.is_sqlite and not settings.secret_key:
        advice = "It is in the data folder. With several machines, give each TIRAI_SECRET_KEY."
        yield Finding("Secret key", "off", advice)
    for check in status.check(store):
        if check.state in ("ok", "missing"):
            yield Finding(check.name, "ok" if check.state == "ok" else "off", check.advice)
        else:
            yield Finding(check.name, "failed", check.advice)
    store.close()


def _model(settings: Settings) -> Finding:
    try:
        model = load_model(settings.model)
        model.classify(["selamat pagi"])
    except TiraiError as error:
        advice = "Mend or unset TIRAI_MODEL." if settings.model else "Install Tirai again."
        return Finding("Model", "failed", f"{error}\n{advice}")
    return Finding("Model", "ok", model.name)


def _home(settings: Settings) -> Finding:
    try:
        free = shutil.disk_usage(settings.make_home()).free // MEGABYTE
        settings.get_secret_key()
    except TiraiError as error:
        return Finding("Data folder", "failed", str(error))
    except OSError as error:
        advice = "Mend its permissions, or set TIRAI_HOME."
        return Finding("Data folder", "failed", f"{settings.home}: {error.strerror}. {advice}")
    if free < _LEAST_FREE_MB:
        advice = "Free some space, or delete old scans."
        return Finding("Data folder", "failed", f"{settings.home} has {free} MB free. {advice}")
    return Finding("Data folder", "ok", f"{settings.home}, {free:,} MB free")


def _database_version(store: Store) -> str:
    with store.read() as db:
        db.execute(sa.select(1))
    version = ".".join(map(str, store.engine.dialect.server_version_info or ()))
    return f"{'SQLite' if store.is_sqlite else 'PostgreSQL'} {version}"


def _redis(store: Store) -> Finding:
    if not store.settings.redis_url:
        return Finding("Redis", "off", "Jobs run inside `tirai serve` and `tirai scan`.")
    try:
        workers = health.worker_count(store)
    except TiraiError as error:
        advice = "Start Redis, or mend TIRAI_REDIS_URL. Unset it to run jobs without Redis."
        return Finding("Redis", "failed", f"{error}\n{advice}")
    if not workers:
        return Finding("Redis", "failed", "Redis answers, but no worker runs. Run `tirai worker`.")
    return Finding("Redis", "ok", f"Workers: {workers}")
