"""Following page tokens without trusting them to end."""

from collections.abc import Iterable
from hashlib import blake2b

from tirai_worker.collectors.base import Cursor, Notice, Page

_RECENT = 16
_MAX_EMPTY = 20


def turn_page(
    paging: Cursor, token: str | None, ids: Iterable[str], page: Page, subject: str
) -> Cursor | None:
    """The paging state after a page, or None at the end; `state["token"]` asks for the next page.

    A list also ends, with a notice on `page`, when a token or a whole page comes again. The state
    stays small: it holds the latest pages, which catch a short loop at once, and every page whose
    number is a power of two, which catch a loop of any length.
    """
    if not token:
        return None
    content = " ".join(ids)
    marks = [_mark(f"token {token}")] + ([_mark(content)] if content else [])
    recent, landmarks = paging.get("recent", []), paging.get("landmarks", [])
    empty = 0 if content else paging.get("empty", 0) + 1
    if empty > _MAX_EMPTY or any(mark in recent or mark in landmarks for mark in marks):
        message = "The service kept repeating a page, so some comments may be missing."
        page.notices.append(Notice("repeated_page", subject, message))
        return None
    number = paging.get("number", 0) + 1
    return {
        "token": token,
        "number": number,
        "empty": empty,
        "recent": (recent + marks)[-_RECENT:],
        "landmarks": landmarks + marks if number.bit_count() == 1 else landmarks,
    }


def _mark(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()
