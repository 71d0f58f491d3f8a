"""Errors in the form that Perspective's clients parse."""

from typing import Any

from flask import Response, g, jsonify
from pydantic import BaseModel

from tirai_api.errors import Failure

PATHS = ("/v1alpha1/", "/$discovery/")

_ERROR = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"
_ERROR_INFO = "type.googleapis.com/google.rpc.ErrorInfo"
_STATUSES = {
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    405: "UNIMPLEMENTED",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}


class GoogleStatus(BaseModel):
    code: int
    status: str
    message: str
    details: list[dict[str, Any]]


class GoogleError(BaseModel):
    error: GoogleStatus


class Refusal(Failure):
    """A 400 with one of Perspective's error types."""

    def __init__(self, message: str, error_type: str = "INVALID_REQUEST", **more: Any) -> None:
        super().__init__(400, message)
        self.detail = {"@type": _ERROR, "errorType": error_type, **more}


def google_form(failure: Failure) -> Response:
    status, details = failure.status, []
    if isinstance(failure, Refusal):
        details = [failure.detail]
    elif status == 401 and g.get("offered_key"):
        status, details = 400, [{"@type": _ERROR_INFO, "reason": "API_KEY_INVALID"}]
    elif status == 401:
        status = 403
    elif status in (400, 413):
        error_type = "COMMENT_TOO_LONG" if status == 413 else "INVALID_REQUEST"
        status, details = 400, [{"@type": _ERROR, "errorType": error_type}]
    name = _STATUSES.get(status, "INVALID_ARGUMENT")
    error = {"code": status, "status": name, "message": failure.message, "details": details}
    response = jsonify(error=error)
    response.status_code = status
    return response
