"""Where a request came from: the Host check, which stops DNS rebinding, and the loopback rule."""

import ipaddress
from urllib.parse import urlsplit

from flask import Flask, current_app, request

from tirai_api.context import current
from tirai_api.errors import Failure

_PROXY_HEADERS = ("HTTP_FORWARDED", "HTTP_X_FORWARDED_FOR", "HTTP_X_REAL_IP")


def register(app: Flask, bound_to: str) -> None:
    app.config["BOUND_TO"] = bound_to
    app.config["ON_LOOPBACK"] = is_loopback(bound_to)
    app.before_request(_check_host)


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def is_local_request() -> bool:
    """Whether the server is bound to loopback, and no proxy passed this request on from afar."""
    proxied = any(header in request.environ for header in _PROXY_HEADERS)
    return current_app.config["ON_LOOPBACK"] and not proxied


def _check_host() -> None:
    name = _name(request.host)
    if not (name and _is_allowed(name)):
        message = "Tirai does not answer to this host name. Add it to TIRAI_ALLOWED_HOSTS."
        raise Failure(400, message, code="unknown_host")


def _is_allowed(name: str) -> bool:
    if name in ("127.0.0.1", "localhost", "::1", current_app.config["BOUND_TO"]):
        return True
    # Rebinding needs a name, so a server on the network may answer to its own addresses.
    if _address(name) and not current_app.config["ON_LOOPBACK"]:
        return True
    return any(
        allowed in ("*", name) or (allowed.startswith(".") and f".{name}".endswith(allowed))
        for allowed in map(_name, current().settings.allowed_hosts)
    )


def _name(host: str) -> str:
    """The name alone, from `Name:port`, `[::1]:port` or a URL."""
    try:
        return urlsplit(host if "://" in host else f"//{host}").hostname or ""
    except ValueError:
        return ""


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
