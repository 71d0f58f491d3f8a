"""API keys and the owner's token. The store holds only their hashes."""

import base64
import hashlib
import hmac
import secrets
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Literal, get_args

import sqlalchemy as sa

from tirai.errors import TiraiError
from tirai_worker.store import Store, now
from tirai_worker.store.columns import MAX_ID, storable
from tirai_worker.store.tables import keys

# Each scope may do all that the ones before it may.
Scope = Literal["classify", "submit", "owner"]
SCOPES: tuple[Scope, ...] = get_args(Scope)

_PREFIX_LENGTH = 12


@dataclass(frozen=True, slots=True)
class Key:
    """`rate_limit` is in requests a minute: 0 for no limit, None for the installation's."""

    id: int
    name: str
    prefix: str
    digest: str
    scope: Scope
    rate_limit: int | None
    created_at: datetime
    revoked_at: datetime | None

    def allows(self, scope: Scope) -> bool:
        return SCOPES.index(self.scope) >= SCOPES.index(scope)


_ALL = sa.select(*(keys.c[field.name] for field in fields(Key))).order_by(keys.c.id)
_VALID = keys.c.revoked_at.is_(None)
_BY_DIGEST = _ALL.where(_VALID, keys.c.digest == sa.bindparam("digest"))


def digest_of(token: str) -> str:
    """Tokens are 256 random bits, so a fast hash is as safe as a slow one."""
    return hashlib.sha256(storable(token).encode()).hexdigest()


def create_key(store: Store, name: str, scope: Scope, rate_limit: int | None = None) -> str:
    """A new key. It cannot be shown again."""
    token = _token(secrets.token_bytes(32))
    with store.write() as db:
        _insert(db, token, name=name, scope=scope, rate_limit=rate_limit)
    return token


def owner_token(store: Store, secret_key: str) -> str:
    """The token of the login link: the same at each start, and a new one once it is revoked."""

    def derive(seed: str) -> str:
        return _token(hmac.digest(secret_key.encode(), f"owner token {seed}".encode(), "sha256"))

    with store.write() as db:
        seeded = sa.select(keys.c.seed, keys.c.digest).where(_VALID, keys.c.seed.is_not(None))
        for seed, digest in db.execute(seeded.order_by(keys.c.id)).all():
            if digest_of(derive(seed)) == digest:
                return derive(seed)
        seed = secrets.token_hex(32)
        _insert(db, derive(seed), name="login link", scope="owner", seed=seed)
        return derive(seed)


def find_key(store: Store, digest: str) -> Key | None:
    """The key with this digest, unless it was revoked."""
    with store.read() as db:
        row = db.execute(_BY_DIGEST, {"digest": digest}).first()
    return Key(*row) if row else None


def list_keys(store: Store) -> list[Key]:
    with store.read() as db:
        return [Key(*row) for row in db.execute(_ALL)]


def id_of(store: Store, which: str) -> int:
    """The key that a person means by its id, its name, its listed beginning, or all of it."""
    if which.isascii() and which.isdigit():
        return int(which[:30])
    digest = digest_of(which)
    found = [k for k in list_keys(store) if which in (k.name, k.prefix) or k.digest == digest]
    ids = [key.id for key in found if not key.revoked_at] or [key.id for key in found[-1:]]
    if len(ids) != 1:
        fault = "Several keys have that name" if ids else "There is no such key"
        raise TiraiError(f"{fault}. `tirai keys list` shows the ids.")
    return ids[0]


def revoke_key(store: Store, key_id: int) -> Key:
    """Refuse the key, and the sessions opened with it, from the next request on."""
    chosen = keys.c.id == key_id if 0 < key_id <= MAX_ID else sa.false()
    with store.write() as db:
        db.execute(keys.update().where(chosen, _VALID).values(revoked_at=now()))
        row = db.execute(_ALL.where(chosen)).first()
    if row is None:
        raise TiraiError(f"There is no key {key_id}. `tirai keys list` shows the ids.")
    return Key(*row)


def _token(secret: bytes) -> str:
    return "tirai_" + base64.b32encode(secret).decode().rstrip("=").lower()


def _insert(db: sa.Connection, token: str, **values: Any) -> None:
    row = {"prefix": token[:_PREFIX_LENGTH], "digest": digest_of(token), **values}
    db.execute(keys.insert(), row)
