"""Secrets, encrypted in the database with the installation's secret key."""

import base64
import hmac
import json
import re
from typing import Any

import sqlalchemy as sa
from cryptography.fernet import Fernet, InvalidToken

from tirai.errors import TiraiError
from tirai_worker.collectors.client import NAMES
from tirai_worker.store import Store, now
from tirai_worker.store import tables as t

Secret = dict[str, Any]

LOCKED = (
    "Saved keys or logins were encrypted with another secret key. Give every server and worker the "
    "same TIRAI_SECRET_KEY. If the old one is lost, connect again in the dashboard."
)


def get(store: Store, name: str) -> Secret | None:
    """None also if the secret key has changed, so that the owner is asked to connect again."""
    with store.read() as db:
        return read(store, db, name)


def read(store: Store, db: sa.Connection, name: str, *, lock: bool = False) -> Secret | None:
    query = sa.select(t.credentials.c.secret).where(t.credentials.c.name == name)
    sealed = db.scalar(query.with_for_update() if lock else query)
    try:
        return json.loads(_cipher(store).decrypt(bytes(sealed))) if sealed else None
    except InvalidToken:
        return None


def is_locked(store: Store) -> bool:
    """Whether the store holds secrets, and this process's key opens none of them."""
    with store.read() as db:
        names = db.scalars(sa.select(t.credentials.c.name)).all()
        return bool(names) and all(read(store, db, name) is None for name in names)


def write(store: Store, db: sa.Connection, name: str, secret: Secret) -> None:
    values = {"secret": _cipher(store).encrypt(json.dumps(secret).encode()), "updated_at": now()}
    insert = store.insert(t.credentials).values(name=name, **values)
    db.execute(insert.on_conflict_do_update(index_elements=["name"], set_=values))


def delete(db: sa.Connection, name: str) -> None:
    db.execute(t.credentials.delete().where(t.credentials.c.name == name))


def set_account(db: sa.Connection, platform: str, account: dict[str, str | None]) -> None:
    """The `id` and `name` of who logged in, which are no secret."""
    login = t.credentials.update().where(t.credentials.c.name == f"{platform}.login")
    db.execute(login.values(details=account))


def accounts(db: sa.Connection) -> dict[str, dict[str, str | None]]:
    """By platform, for each that has a login."""
    c = t.credentials.c
    logins = db.execute(sa.select(c.name, c.details).where(c.name.endswith(".login")))
    return {name.removesuffix(".login"): account or {} for name, account in logins}


def get_key(store: Store, platform: str) -> str | None:
    """The API key or bearer token: the environment's, or else the stored one."""
    if key := environment_key(store, platform):
        return checked(key, "key")
    return (get(store, f"{platform}.key") or {}).get("value")


def environment_key(store: Store, platform: str) -> str | None:
    settings = store.settings
    key = settings.youtube_api_key if platform == "youtube" else settings.x_bearer_token
    return key.get_secret_value() if key else None


def save_key(store: Store, platform: str, value: str) -> None:
    secret = {"value": checked(value, "key")}
    with store.write() as db:
        write(store, db, f"{known(platform)}.key", secret)
        wake_waiting(db, platform)


def forget_key(store: Store, platform: str) -> None:
    with store.write() as db:
        delete(db, f"{known(platform)}.key")


def wake_waiting(db: sa.Connection, platform: str) -> None:
    """Let the actions that wait for the owner try again."""
    waiting = (t.actions.c.platform == platform) & (t.actions.c.state == "pending")
    db.execute(t.actions.update().where(waiting).values(run_at=now()))


def known(platform: str) -> str:
    if platform not in NAMES:
        raise TiraiError(f"Unknown platform {platform[:40]!r}: choose youtube or x.")
    return platform


def checked(value: str, what: str) -> str:
    """A pasted secret, less the white space, quotes or `Bearer` that came with it."""
    value = value.strip().strip("\"'").removeprefix("Bearer ").strip()
    if not re.fullmatch("[!-~]{1,2000}", value):
        raise TiraiError(f"The {what} must be one word of plain characters. Copy it again.")
    return value


def _cipher(store: Store) -> Fernet:
    key = hmac.digest(store.settings.get_secret_key().encode(), b"credentials", "sha256")
    return Fernet(base64.urlsafe_b64encode(key))
