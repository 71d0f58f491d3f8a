"""Addresses of pages, and where a form leads once it is handled."""

from typing import Any
from urllib.parse import urlsplit

from flask import redirect, request, url_for
from werkzeug import Response


def to(endpoint: str, **values: Any) -> str:
    """The address of a page of the dashboard."""
    return url_for(f"dashboard.{endpoint}", **values)


def see(path: str) -> Response:
    return redirect(path, 303)


def back() -> Response:
    """To the page that the request came from, on this server whatever the referrer says."""
    try:
        came = urlsplit(request.referrer or "")
    except ValueError:
        return see("/")
    return see("/" + came.path.lstrip("/\\") + (f"?{came.query}" if came.query else ""))
