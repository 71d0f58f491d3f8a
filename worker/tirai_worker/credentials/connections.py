"""What is connected, told without any secret."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

import sqlalchemy as sa

from tirai_worker.credentials import vault
from tirai_worker.store import Store
from tirai_worker.store import tables as t


@dataclass(frozen=True)
class Connection:
    """A `key` reads comments; a `login` acts on them, and reads where there is no key."""

    platform: str
    key: Literal["environment", "stored"] | None
    key_refused: bool  # a scan waits for a better one
    has_client: bool
    login: Literal["connected", "expired"] | None
    account: str | None
    connected_at: datetime | None


def connection(store: Store, platform: str) -> Connection:
    with store.read() as db:
        stored, client, login = (
            vault.read(store, db, f"{platform}.{name}") or {} for name in ("key", "client", "login")
        )
        account = vault.accounts(db).get(platform, {})
        waiting = (t.targets.c.platform == platform) & (t.targets.c.reason == "bad_key")
        refused = db.scalar(sa.select(sa.exists().where(waiting)))
    in_environment = vault.environment_key(store, platform)
    return Connection(
        platform,
        "environment" if in_environment else "stored" if stored else None,
        bool(refused and (in_environment or stored)),
        bool(client),
        ("expired" if login.get("expired") else "connected") if login else None,
        account.get("name") if login else None,
        datetime.fromtimestamp(login["connected_at"], UTC) if login else None,
    )
