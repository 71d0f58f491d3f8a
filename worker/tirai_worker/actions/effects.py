"""Finding out from a platform what became of actions that it did not confirm."""

from collections.abc import Sequence
from typing import Any

from tirai_worker.actions.kinds import KINDS, PUBLIC
from tirai_worker.collectors.base import Retry, ServiceError, Skip
from tirai_worker.collectors.client import Json, parse_time
from tirai_worker.collectors.x_client import XClient
from tirai_worker.collectors.youtube_chat import active_chat, list_messages
from tirai_worker.collectors.youtube_client import YouTubeClient

_HELD_PAGES = 20  # a unit each; sending again costs 50
_CLOCKS_DIFFER = 30  # seconds, at most


def took_effect(client: YouTubeClient | XClient, batch: Sequence[Any]) -> list[Any]:
    """Of actions that were sent and never answered, those whose effect can be seen.

    The rest are safe to send again: X sets a reply's state, and has no call that reads it, and
    YouTube answers a second deletion with "not found".
    """
    first = batch[0]
    if isinstance(client, XClient) or first.action == "delete":
        return []
    try:
        if first.action == "timeout":
            return [first] if _is_silenced(client, first) else []
        public = _public(client, batch)
        if KINDS[first.action].restores:
            return [action for action in batch if action.external_id in public]
        hidden = [action for action in batch if action.external_id not in public]
        were_held = [action for action in hidden if action.previous == "held"]
        return [x for x in hidden if x.previous in PUBLIC] + _no_longer_held(client, were_held)
    except Skip:
        return []


def gone(client: YouTubeClient | XClient, batch: Sequence[Any]) -> list[Any]:
    """Of a batch that failed, the comments that have vanished, which fail it each time."""
    if isinstance(client, XClient) or len(batch) == 1:
        return []
    try:
        public = _public(client, batch)
    except ServiceError:
        return []
    return [x for x in batch if public and x.previous in PUBLIC and x.external_id not in public]


def _public(client: YouTubeClient, batch: Sequence[Any]) -> set[str]:
    ids = [action.external_id for action in batch]
    items = client.call("comments.list", part="snippet", id=ids).get("items", [])
    return {x["id"] for x in items if x["snippet"].get("moderationStatus") in PUBLIC}


def _no_longer_held(client: YouTubeClient, actions: Sequence[Any]) -> list[Any]:
    """YouTube lists a thread while any of it is held. A reply's id starts with its thread's."""
    videos = {action.container_id for action in actions} - {None}
    held = {video: _held_threads(client, video) for video in videos}
    return [
        action
        for action in actions
        if (threads := held.get(action.container_id)) is not None
        and action.external_id.partition(".")[0] not in threads
    ]


def _held_threads(client: YouTubeClient, video: str) -> set[str] | None:
    """None if they cannot all be listed."""
    query = {"part": "id", "videoId": video, "moderationStatus": "heldForReview", "maxResults": 100}
    threads, token = set(), None
    for _ in range(_HELD_PAGES):
        try:
            answer = client.call("commentThreads.list", 1, **query, pageToken=token)
        except Skip:
            break
        threads |= {item["id"] for item in answer.get("items", [])}
        if not (token := answer.get("nextPageToken")):
            return threads
    return None


def _is_silenced(client: YouTubeClient, action: Any) -> bool:
    """Whether the chat has announced a ban of the author that lasts as long as this one."""
    chat = active_chat(client, action.container_id)
    try:
        answer = list_messages(client, chat, action.chat_token)
    except Retry as error:
        if error.code != "bad_page_token":
            raise
        answer = list_messages(client, chat, None)
    return any(_covers(item.get("snippet", {}), action) for item in answer.get("items", []))


def _covers(event: Json, action: Any) -> bool:
    ban = event.get("userBannedDetails", {})
    if ban.get("bannedUserDetails", {}).get("channelId") != action.author_id:
        return False
    if ban.get("banType") == "permanent":
        return True
    began = parse_time(event.get("publishedAt"))
    if began is None:
        return False
    ends_after = (began - action.sent_at).total_seconds() + int(ban.get("banDurationSeconds", 0))
    return ends_after >= action.seconds - min(_CLOCKS_DIFFER, action.seconds / 2)
