"""The owner's logins: the authorization-code flow with PKCE, and keeping its tokens fresh."""

import hmac
import json
import secrets
import time
from base64 import urlsafe_b64encode
from contextlib import closing, suppress
from hashlib import sha256
from urllib.parse import quote, urlencode

from tirai.errors import TiraiError
from tirai_worker import budgets
from tirai_worker.collectors.base import Pause, ServiceError, Skip
from tirai_worker.collectors.client import NAMES, Json, reconnect
from tirai_worker.collectors.services import USER_PRICE, open_x, open_youtube
from tirai_worker.credentials import vault
from tirai_worker.credentials.connections import Connection, connection
from tirai_worker.credentials.providers import provider
from tirai_worker.store import Store

_CONSENT_SECONDS = 1800
_EARLY_SECONDS = 60


class StoredLogin:
    """Reads the vault at each call, because other processes renew the same login."""

    def __init__(self, store: Store, platform: str) -> None:
        self.store = store
        self.platform = platform
        self._name = f"{platform}.login"

    def token(self) -> str:
        login = self._load()
        if login["expires_at"] - _EARLY_SECONDS < time.time():
            return self.renew(login["access_token"])
        return login["access_token"]

    def renew(self, refused: str) -> str:
        login = self._load()
        if login["access_token"] != refused:
            return login["access_token"]
        try:
            changes = provider(self.store.settings, self.platform).grant(
                login["client"], grant_type="refresh_token", refresh_token=login["refresh_token"]
            )
        except Skip:
            changes = {"expired": True}
        with self.store.write() as db:
            # X's refresh tokens work once: of two that renew together, the refused one must lose.
            current = vault.read(self.store, db, self._name, lock=True)
            if current and current["access_token"] == refused:
                vault.write(self.store, db, self._name, current | {"expired": False} | changes)
        return self._load()["access_token"]

    def _load(self) -> Json:
        login = vault.get(self.store, self._name)
        if not login:
            raise not_connected(self.platform)
        if login.get("expired"):
            raise reconnect(self.platform)
        return login


def not_connected(platform: str) -> Pause:
    message = f"To act on {NAMES[platform]}, first connect it in the dashboard."
    return Pause("not_connected", message)


def find_login(store: Store, platform: str) -> StoredLogin | None:
    return StoredLogin(store, platform) if vault.get(store, f"{platform}.login") else None


def save_client(
    store: Store, platform: str, client_id: str, client_secret: str | None = None
) -> None:
    """Keep the OAuth client that the owner registered. An X public client has no secret."""
    if vault.known(platform) == "youtube" and not client_secret:
        raise TiraiError("Google needs the client secret as well as the client ID.")
    client = {
        "id": vault.checked(client_id, "client ID"),
        "secret": vault.checked(client_secret, "client secret") if client_secret else None,
    }
    with store.write() as db:
        vault.write(store, db, f"{platform}.client", client)


def save_client_file(store: Store, content: bytes | str) -> None:
    """Keep the client from the JSON file that Google Cloud offers. Its addresses are ignored."""
    try:
        document = json.loads(content)
        client = document.get("installed") or document["web"]
        client_id, client_secret = str(client["client_id"]), str(client["client_secret"])
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        raise TiraiError(
            "This is not an OAuth client file. In Google Cloud, open Credentials, choose the "
            "OAuth client and download its JSON."
        ) from None
    save_client(store, "youtube", client_id, client_secret)


def begin(store: Store, platform: str, redirect_uri: str) -> str:
    """The address of the platform's consent page, which sends the owner to `redirect_uri`."""
    client = vault.get(store, f"{vault.known(platform)}.client")
    if not client:
        raise TiraiError(f"Save the {NAMES[platform]} OAuth client first.")
    state, verifier = secrets.token_urlsafe(24), secrets.token_urlsafe(64)
    attempt = {"state": state, "verifier": verifier, "redirect_uri": redirect_uri}
    with store.write() as db:
        vault.write(
            store, db, f"{platform}.attempt", attempt | {"client": client, "at": time.time()}
        )
    endpoints = provider(store.settings, platform)
    query = endpoints.parameters | {
        "response_type": "code",
        "client_id": client["id"],
        "redirect_uri": redirect_uri,
        "state": state,
        "code_challenge": urlsafe_b64encode(sha256(verifier.encode()).digest())
        .rstrip(b"=")
        .decode(),
        "code_challenge_method": "S256",
    }
    return f"{endpoints.authorize_url}?{urlencode(query, quote_via=quote)}"


def finish(store: Store, platform: str, state: str, code: str) -> Connection:
    """Exchange the code that came back. An attempt serves once."""
    with store.write() as db:
        attempt = vault.read(store, db, f"{vault.known(platform)}.attempt", lock=True)
        if (
            not attempt
            or not hmac.compare_digest(attempt["state"].encode(), state.encode(errors="replace"))
            or attempt["at"] + _CONSENT_SECONDS < time.time()
        ):
            raise TiraiError("This login attempt is unknown or too old. Connect again.")
        vault.delete(db, f"{platform}.attempt")
    endpoints = provider(store.settings, platform)
    try:
        tokens = endpoints.grant(
            attempt["client"],
            grant_type="authorization_code",
            code=vault.checked(code, "login code"),
            redirect_uri=attempt["redirect_uri"],
            code_verifier=attempt["verifier"],
        )
    except Skip as skip:
        if skip.code != "bad_client":
            raise
        with store.write() as db:
            vault.delete(db, f"{platform}.client")
        raise TiraiError("The client ID or secret was refused. Save the client again.") from None
    granted = tokens.get("scope", endpoints.scope).split()
    if "refresh_token" not in tokens or endpoints.scope not in granted:
        raise TiraiError("Tirai was not given leave to moderate. Connect again and tick every box.")
    login = tokens | {"client": attempt["client"], "connected_at": time.time()}
    account: Json = {}
    with suppress(ServiceError):
        account = _account(store, platform, tokens["access_token"])
    with store.write() as db:
        vault.write(store, db, f"{platform}.login", login)
        vault.set_account(db, platform, account)
        vault.wake_waiting(db, platform)
    return connection(store, platform)


def disconnect(store: Store, platform: str) -> None:
    """Forget the login, and ask the platform to end it too."""
    with store.write() as db:
        login = vault.read(store, db, f"{vault.known(platform)}.login")
        vault.delete(db, f"{platform}.login")
    if login:
        endpoints = provider(store.settings, platform)
        with suppress(ServiceError):
            endpoints.post(endpoints.revoke_url, login["client"], {"token": login["refresh_token"]})


class _NewLogin:
    def __init__(self, access_token: str) -> None:
        self._access_token = access_token

    def token(self) -> str:
        return self._access_token

    def renew(self, refused: str) -> str:
        return refused


def _account(store: Store, platform: str, access_token: str) -> Json:
    """Who logged in."""
    login = _NewLogin(access_token)
    if platform == "x":
        with closing(open_x(store.settings, login)) as x:
            user = x.call(x.api.get_me, user_auth=False).get("data", {})
        budgets.record(store, platform, dollars=USER_PRICE / 1000)
        return {"id": user.get("id"), "name": f"@{user['username']}"} if user else {}
    with closing(open_youtube(store.settings, login)) as youtube:
        channel = next(iter(youtube.look_up("channels.list", part="snippet", mine=True)), {})
    budgets.record(store, platform, units=youtube.spent)
    snippet = channel.get("snippet", {})
    return {"id": channel.get("id"), "name": snippet.get("customUrl") or snippet.get("title")}
