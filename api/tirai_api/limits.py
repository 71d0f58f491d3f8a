"""The stated limits on a request, and the refusal of bodies that pass them."""

import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Annotated, Any

from flask import Flask, Response, current_app, request
from pydantic import Field
from werkzeug.exceptions import RequestEntityTooLarge

from tirai.settings import MEGABYTE
from tirai_api.context import current
from tirai_worker.uploads import TooLarge

TEXTS = 1000
EXPLAINED_TEXTS = 100
EXPLAINED_CHARACTERS = 200_000
TEXT_CHARACTERS = 30_000
BODY_BYTES = 2 * MEGABYTE
PAGE_BYTES = 16 * MEGABYTE
UPLOAD_BYTES = -1  # stands for the setting `max_upload_mb`

_DISCARDED_SIZES = range(64 * 1024, 256 * MEGABYTE)
_DISCARD_SECONDS = 1.0
_STALL_SECONDS = 0.2

# See `check_text`: pydantic refuses to measure a string that has a lone surrogate.
Text = Annotated[str, Field(json_schema_extra={"maxLength": TEXT_CHARACTERS})]


def body_limit[View: Callable[..., Any]](size: int) -> Callable[[View], View]:
    """Lets a view take a body of `size` bytes instead of `BODY_BYTES`."""

    def mark(view: View) -> View:
        vars(view)["body_limit"] = size
        return view

    return mark


def check_text(field: str, text: str | None) -> None:
    if text and len(text) > TEXT_CHARACTERS:
        raise TooLarge(f"{field}: a text may have at most {TEXT_CHARACTERS} characters.")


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
    """Many clients read no answer until they have sent everything, and would see a broken pipe.

    So a refused body is thrown away for as long as it arrives quickly.
    """
    size = request.content_length or 0
    if response.status_code >= 400 and size in _DISCARDED_SIZES and "Expect" not in request.headers:
        arrivals: SimpleQueue[int] = SimpleQueue()
        Thread(target=_discard, args=(request.input_stream, arrivals), daemon=True).start()
        deadline = time.monotonic() + _DISCARD_SECONDS
        with suppress(Empty):
            while time.monotonic() < deadline and arrivals.get(timeout=_STALL_SECONDS):
                pass
    return response


def _discard(body: IO[bytes], arrivals: SimpleQueue[int]) -> None:
    with suppress(OSError):
        while size := len(body.read(MEGABYTE)):
            arrivals.put(size)
    arrivals.put(0)
