"""The calls that carry out actions, and that find out whether one took effect."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from tirai_worker.actions.kinds import PUBLIC
from tirai_worker.collectors.base import Retry, ServiceError, Skip
from tirai_worker.collectors.services import WRITE_COST
from tirai_worker.collectors.x_client import XClient
from tirai_worker.collectors.youtube_chat import chat_id
from tirai_worker.collectors.youtube_client import YouTubeClient
from tirai_worker.store import now

_STATUSES = {
    "hold": "heldForReview",
    "publish": "published",
    "reject": "rejected",
    "ban": "rejected",
}


def perform(client: YouTubeClient | XClient, batch: Sequence[Any]) -> None:
    """Carry out a batch of one action. It returns only if the platform confirmed it."""
    first = batch[0]
    if isinstance(client, XClient):
        _hide(client, first.external_id, hidden=first.action == "hide")
    elif first.action == "timeout":
        _time_out(client, first)
    elif first.action == "delete":
        client.call("liveChatMessages.delete", WRITE_COST, id=first.external_id)
    else:
        client.call(
            "comments.setModerationStatus",
            WRITE_COST,
            id=[action.external_id for action in batch],
            moderationStatus=_STATUSES[first.action],
            banAuthor=first.action == "ban" or None,
        )


def took_effect(client: YouTubeClient | XClient, batch: Sequence[Any]) -> list[Any]:
    """Of actions that were sent and never answered, those whose effect can be seen.

    YouTube lists only public comments, so it shows a change between public and not. The other
    actions cannot be looked up, and they leave the same state when sent again.
    """
    if isinstance(client, XClient) or batch[0].action not in _STATUSES:
        return []
    try:
        public = _public(client, batch)
    except Skip:
        return []
    if batch[0].action == "publish":
        return [action for action in batch if action.external_id in public]
    return [x for x in batch if x.previous in PUBLIC and x.external_id not in public]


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


def _hide(client: XClient, post_id: str, *, hidden: bool) -> None:
    method = client.api.hide_reply if hidden else client.api.unhide_reply
    answer = client.call(method, post_id, user_auth=False)
    if answer.get("data", {}).get("hidden") is not hidden:
        said = "; ".join(map(client.describe, answer.get("errors", [])))
        raise (Skip if said else Retry)("failed", f"X did not confirm it. {said}".strip())


def _time_out(client: YouTubeClient, action: Any) -> None:
    # Sent again after a crash, it ends when the first would have.
    seconds = ceil(action.seconds - (now() - action.sent_at).total_seconds())
    if seconds < 1:
        raise Skip("failed", "The time-out ran out before YouTube confirmed it.")
    videos = client.call("videos.list", part="liveStreamingDetails", id=action.container_id)
    if not (chat := next(map(chat_id, videos.get("items", [])), None)):
        raise Skip("chat_ended", "The live chat has ended.")
    snippet = {
        "liveChatId": chat,
        "type": "temporary",
        "banDurationSeconds": seconds,
        "bannedUserDetails": {"channelId": action.author_id},
    }
    client.call("liveChatBans.insert", WRITE_COST, part="snippet", body={"snippet": snippet})
