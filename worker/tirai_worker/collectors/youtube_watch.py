"""One round of a watch on YouTube comments.

YouTube cannot list what changed. So a round reads the newest threads, down to those it has seen,
and then takes a few steps of an endless sweep through the old ones, newest first, which finds
their new replies and their edits.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime

from tirai_worker.collectors.base import Cursor, Page
from tirai_worker.collectors.client import Json, parse_time
from tirai_worker.collectors.youtube_threads import (
    Reader,
    Threads,
    is_finished,
    is_long,
    reply_count,
)

SWEEP_STEPS = 2
ROUND_SECONDS = 5.0  # the least; the quota usually asks for more


def watch_round(reader: Reader, state: Cursor) -> Iterator[Page]:
    """State: what the last round has `seen`, the `head` read in progress, and the `sweep`."""
    started = datetime.now(UTC).isoformat()
    rest: Cursor | None = {}
    if isinstance(reader, Threads):
        while True:
            page = _head_step(reader, state.get("head", {}), state.get("seen"))
            head = page.cursor
            if page.done:
                state = state | {"head": {"titled": head.get("titled", [])}, "seen": head["top"]}
                yield replace(page, cursor=state, done=False)
                break
            state = state | {"head": head}
            yield replace(page, cursor=state)
        rest = None if is_finished(head["rest"]) else head["rest"]

    if state.get("sweep") is None:
        state = state | {"sweep": rest, "sweep_started": started}
    for _ in range(SWEEP_STEPS):
        if state["sweep"] is not None:
            page = reader.step(state["sweep"])
            state = state | {"sweep": None if page.done else page.cursor}
            yield replace(page, cursor=state, done=False)
    if state["sweep"] is None:
        state = state | {"swept": state["sweep_started"]}
    yield Page([], state, wait=ROUND_SECONDS, swept_at=parse_time(state.get("swept")))


def _head_step(reader: Threads, head: Cursor, seen: Json | None) -> Page:
    if head.get("pending"):
        return reader.replies(head)
    page, items = reader.threads(head, seen and seen["counts"])
    if "top" not in head:
        times = [time for item in items if (time := _published(item))]
        page.cursor["top"] = {
            "counts": {item["id"]: reply_count(item) for item in items},
            "newest": max(times).isoformat() if times else None,
        }
        # A sweep starts with what this first page leaves unread.
        long = [reader.place(item) for item in items if is_long(item)]
        page.cursor["rest"] = page.cursor | {
            "top": None,
            "pending": [thread for thread in long if thread not in page.cursor["pending"]],
        }
    # The last thread decides, because a pinned one comes first whatever its age.
    if seen is None or (items and _is_old(items[-1], seen)):
        page.cursor["paging"] = None
    page.done = is_finished(page.cursor)
    return page


def _published(thread: Json) -> datetime | None:
    return parse_time(thread["snippet"]["topLevelComment"]["snippet"].get("publishedAt"))


def _is_old(thread: Json, seen: Json) -> bool:
    published, newest = _published(thread), parse_time(seen["newest"])
    return thread["id"] in seen["counts"] or bool(published and newest and published < newest)
