"""The owner's browser session: the login link, the cookie, and the headers that guard pages."""

import hmac
import re
from datetime import timedelta

from flask import Blueprint, Flask, Response, redirect, request, session
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFProtect

from tirai_api.auth import check_csrf, public, unauthorised
from tirai_api.context import current
from tirai_worker.keys import digest_of, find_key

# Browsers apply form-action to the redirect that starts an OAuth login.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; "
    "form-action 'self' https://accounts.google.com https://x.com; "
    "base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    ("Content-Security-Policy", _POLICY),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
]
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")

blueprint = Blueprint("session", __name__)


class _Cookies(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def register(app: Flask, secret_key: str) -> None:
    app.secret_key = hmac.digest(secret_key.encode(), b"sessions", "sha256")
    app.session_interface = _Cookies()
    app.config.update(
        # Cookies ignore ports, so each installation on one computer needs a name of its own.
        SESSION_COOKIE_NAME=f"tirai_{hmac.digest(app.secret_key, b'name', 'sha256').hex()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=30),
        WTF_CSRF_CHECK_DEFAULT=False,  # `auth` checks the requests that rely on the cookie
        WTF_CSRF_TIME_LIMIT=None,
    )
    CSRFProtect(app)
    app.after_request(_add_headers)
    app.register_blueprint(blueprint)


@blueprint.route("/login", methods=["GET", "POST"])
@public
def login() -> ResponseReturnValue:
    """Trade the owner's token, or the whole link pasted into the form, for a session."""
    check_csrf()
    token = request.values.get("token", "").rpartition("token=")[2].strip()
    key = find_key(current().store, digest_of(token))
    if key is None or not key.allows("owner"):
        raise unauthorised("That is not the owner's token. `tirai keys login` prints the link.")
    session["key"] = key.digest
    session.permanent = True
    target = request.values.get("next", "")
    return redirect(target if _OWN_PATH.fullmatch(target) else "/", 303)


@blueprint.post("/logout")
def logout() -> ResponseReturnValue:
    session.clear()
    return redirect("/", 303)


def _add_headers(response: Response) -> Response:
    response.headers.extend(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
