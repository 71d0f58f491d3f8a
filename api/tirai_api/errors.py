"""Every failure becomes one `Failure`, shown as JSON, in Perspective's form or as a page."""

import logging
import traceback
from collections.abc import Callable
from typing import Any

from apiflask import APIFlask, HTTPError
from flask import Flask, Response, current_app, jsonify, request
from pydantic import BaseModel
from werkzeug.exceptions import HTTPException, MethodNotAllowed, RequestEntityTooLarge

from tirai.errors import TiraiError
from tirai_api import limits
from tirai_worker.scans import Conflict, NotFound
from tirai_worker.store import StoreError
from tirai_worker.store.columns import storable
from tirai_worker.uploads import TooLarge

log = logging.getLogger(__name__)

CODES = {
    400: "invalid_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    429: "rate_limited",
    500: "internal_error",
    503: "unavailable",
}
_STATUSES: dict[type[TiraiError], int] = {
    NotFound: 404,
    Conflict: 409,
    TooLarge: 413,
    StoreError: 503,
}
_JSON_PATHS = ("/v1", "/healthz", "/metrics", "/openapi.json")
_FAULTS_SHOWN = 5


class Cause(BaseModel):
    code: str
    message: str


class Error(BaseModel):
    error: Cause


class Failure(Exception):
    """An answer other than success. `code` is for programs and `message` for people."""

    def __init__(
        self,
        status: int,
        message: str,
        *,
        code: str | None = None,
        headers: dict[str, str] | None = None,
    ) -> None:
        self.status = status
        self.message = storable(message)
        self.code = code or CODES.get(status, "invalid_request")
        self.headers = headers or {}


def register(app: APIFlask) -> None:
    app.extensions["error_forms"] = {}
    for kind in (Exception, HTTPException, HTTPError):
        app.register_error_handler(kind, _answer)


def use_page(app: Flask, render: Callable[[int, str, str], str]) -> None:
    """Outside the API, show errors as the HTML of `render(status, code, message)`."""
    app.extensions["error_page"] = render


def use_form(app: Flask, paths: tuple[str, ...], form: Callable[[Failure], Response]) -> None:
    """Under these paths, `form` writes the errors."""
    app.extensions["error_forms"][paths] = form


def _answer(error: Exception) -> Response:
    failure = _as_failure(error)
    response = _show(failure)
    response.headers.update(failure.headers)
    return response


def _show(failure: Failure) -> Response:
    for paths, form in current_app.extensions["error_forms"].items():
        if request.path.startswith(paths):
            return form(failure)
    render = current_app.extensions.get("error_page")
    if render and not request.path.startswith(_JSON_PATHS) and failure.code != "unknown_host":
        page = render(failure.status, failure.code, failure.message)
        return Response(page, failure.status, mimetype="text/html")
    response = jsonify(error={"code": failure.code, "message": failure.message})
    response.status_code = failure.status
    return response


def _as_failure(error: Exception) -> Failure:
    match error:
        case Failure():
            return error
        case TiraiError():
            known = (status for kind, status in _STATUSES.items() if isinstance(error, kind))
            return Failure(next(known, 400), str(error), code=getattr(error, "code", None))
        case HTTPError():
            return Failure(error.status_code, _faults(error.detail) or error.message or "")
        case RequestEntityTooLarge():
            return Failure(413, limits.too_large_message())
        case MethodNotAllowed():
            allowed = ", ".join(sorted(error.valid_methods or ()))
            return Failure(405, f"This address takes {allowed}.", headers={"Allow": allowed})
        case HTTPException():
            return Failure(error.code or 500, error.description or "")
    # The message is left out because it may quote a comment.
    log.error("request failed", extra={"route": request.endpoint, "trace": _trace(error)})
    return Failure(500, "Tirai failed to answer. The server's log says where.")


def _faults(detail: Any) -> str:
    """APIFlask's `{location: {field: [message]}}` as a sentence that names each field."""
    faults = [
        f"{'body' if field == '_schema' else field}: {messages[0].removeprefix('Value error, ')}"
        for fields in (detail or {}).values()
        for field, messages in fields.items()
    ]
    return "; ".join(faults[:_FAULTS_SHOWN])


def _trace(error: Exception) -> str:
    return "".join([*traceback.format_tb(error.__traceback__), type(error).__name__])
