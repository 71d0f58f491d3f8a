"""Who may call what. A view needs the owner unless a decorator here says otherwise."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from flask import Flask, current_app, g, request, session
from flask_wtf.csrf import CSRFError

from tirai_api import hosts
from tirai_api.context import current
from tirai_api.errors import Failure
from tirai_api.rates import RateLimiter
from tirai_worker.keys import Key, Scope, digest_of, find_key


@dataclass(frozen=True)
class Access:
    """`scope` is None for a public view. `google` reads keys as Google's APIs do."""

    scope: Scope | None
    google: bool = False


def needs[View: Callable[..., Any]](
    scope: Scope | None, *, google: bool = False
) -> Callable[[View], View]:
    def mark(view: View) -> View:
        vars(view)["access"] = Access(scope, google)
        return view

    return mark


public = needs(None)


def access_of(view: object) -> Access:
    return getattr(view, "access", Access("owner"))


def register(app: Flask) -> None:
    app.extensions["rates"] = RateLimiter(app.extensions["tirai"].settings)
    app.before_request(_authorise)


def caller() -> Key | None:
    """The key or session that this request was let in with."""
    return g.get("key")


def check_csrf() -> None:
    try:
        current_app.extensions["csrf"].protect()
    except CSRFError:
        message = "The form is out of date or came from another site. Reload the page."
        raise Failure(403, message, code="csrf") from None


def _authorise() -> None:
    endpoint = request.endpoint
    if endpoint is None or endpoint.rpartition(".")[2] == "static":
        return
    access = access_of(current_app.view_functions[endpoint])
    if access.scope is None:
        return
    token = g.offered_key = _token(access)
    if access.scope == "classify" and (access.google or not token) and hosts.is_local_request():
        return
    key = _key_of(token) if token else _session_key()
    if not key.allows(access.scope):
        raise Failure(403, f"This needs a key with the scope {access.scope}, not {key.scope}.")
    current_app.extensions["rates"].count(key)
    g.key, g.needed_scope = key, access.scope


def _token(access: Access) -> str | None:
    if access.google and (key := request.args.get("key") or request.headers.get("X-Goog-Api-Key")):
        return key
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def _key_of(token: str) -> Key:
    key = find_key(current().store, digest_of(token))
    if key is None:
        raise unauthorised("The key is wrong or was revoked. `tirai keys create` makes one.")
    return key


def _session_key() -> Key:
    key = find_key(current().store, session["key"]) if "key" in session else None
    if key is None:
        raise unauthorised(
            "This needs a key (`tirai keys create`), sent as `Authorization: Bearer KEY`, "
            "or the login link that `tirai serve` printed."
        )
    check_csrf()
    return key


def unauthorised(message: str) -> Failure:
    return Failure(401, message, headers={"WWW-Authenticate": "Bearer"})
