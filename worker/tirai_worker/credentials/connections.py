"""What is connected, told without any secret."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from tirai_worker.credentials import vault
from tirai_worker.store import Store


@dataclass(frozen=True)
class Connection:
    """A `key` reads comments; a `login` acts on them, and reads where there is no key."""

    platform: str
    key: Literal["environment", "stored"] | None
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
    return Connection(
        platform,
        "environment" if vault.environment_key(store, platform) else "stored" if stored else None,
        bool(client),
        ("expired" if login.get("expired") else "connected") if login else None,
        account.get("name") if login else None,
        datetime.fromtimestamp(login["connected_at"], UTC) if login else None,
    )
