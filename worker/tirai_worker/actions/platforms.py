"""The calls that carry out actions."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from tirai_worker.collectors.base import Retry, Skip
from tirai_worker.collectors.services import WRITE_COST
from tirai_worker.collectors.x_client import XClient
from tirai_worker.collectors.youtube_chat import active_chat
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
    snippet = {
        "liveChatId": active_chat(client, action.container_id),
        "type": "temporary",
        "banDurationSeconds": seconds,
        "bannedUserDetails": {"channelId": action.author_id},
    }
    client.call("liveChatBans.insert", WRITE_COST, part="snippet", body={"snippet": snippet})
