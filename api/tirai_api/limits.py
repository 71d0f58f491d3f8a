"""The stated limits on a request, and the refusal of bodies that pass them."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import IO, Any, TypeVar

from flask import Flask, Response, current_app, request
from werkzeug.exceptions import RequestEntityTooLarge

from tirai.settings import MEGABYTE
from tirai_api.context import current

TEXTS = 1000
EXPLAINED_TEXTS = 100
TEXT_CHARACTERS = 30_000
BODY_BYTES = 2 * MEGABYTE
PAGE_BYTES = 16 * MEGABYTE
UPLOAD_BYTES = -1  # stands for the setting `max_upload_mb`

_BUFFERED_BYTES = 64 * 1024
_DISCARDED_MEGABYTES = 512

View = TypeVar("View", bound=Callable[..., Any])


def body_limit(size: int) -> Callable[[View], View]:
    """Lets a view take a body of `size` bytes instead of `BODY_BYTES`."""

    def mark(view: View) -> View:
        vars(view)["body_limit"] = size
        return view

    return mark


def register(app: Flask) -> None:
    app.config["MAX_FORM_MEMORY_SIZE"] = BODY_BYTES
    app.before_request(_refuse_large_body)
    app.after_request(_discard_refused_body)


def too_large_message() -> str:
    megabytes = (request.max_content_length or BODY_BYTES) // MEGABYTE
    return f"The request is too large. This address takes at most {megabytes} MB."


def _refuse_large_body() -> None:
    """A declared length is refused before any of the body is read."""
    view = current_app.view_functions.get(request.endpoint or "")
    limit = getattr(view, "body_limit", BODY_BYTES)
    if limit == UPLOAD_BYTES:
        # The margin is for the form around the file; the store checks the file itself.
        limit = current().settings.max_upload_mb * MEGABYTE + 64 * 1024
    request.max_content_length = limit
    if (request.content_length or 0) > limit:
        raise RequestEntityTooLarge


def _discard_refused_body(response: Response) -> Response:
    """Many clients read no answer until they have sent everything, and would see a broken pipe."""
    if response.status_code >= 400 and (request.content_length or 0) > _BUFFERED_BYTES:
        response.call_on_close(
            Thread(target=_discard, args=[request.input_stream], daemon=True).start
        )
    return response


def _discard(body: IO[bytes]) -> None:
    with suppress(OSError, ValueError):
        for _ in range(_DISCARDED_MEGABYTES):
            if not body.read(MEGABYTE):
                return
