"""Reads a YouTube live chat, one poll a step."""

from datetime import UTC, datetime

from tirai_worker.collectors.base import Comment, Cursor, Page, Retry, Skip
from tirai_worker.collectors.client import Json, parse_time
from tirai_worker.collectors.services import CHAT_POLL_COST
from tirai_worker.collectors.youtube_client import YouTubeClient

SCAN_POLLS = 10  # a scan stops once it has caught up, or after this many; a watch goes on


def chat_id(video: Json) -> str | None:
    return video.get("liveStreamingDetails", {}).get("activeLiveChatId")


def active_chat(client: YouTubeClient, video: str) -> str:
    videos = client.call("videos.list", part="liveStreamingDetails", id=video)
    if not (chat := next(map(chat_id, videos.get("items", [])), None)):
        raise Skip("chat_ended", "The live chat has ended.")
    return chat


def list_messages(client: YouTubeClient, chat: str, token: str | None) -> Json:
    """What came after `token`, or without one about the last 75 messages."""
    query = {"liveChatId": chat, "part": "id,snippet,authorDetails", "maxResults": 2000}
    return client.call("liveChatMessages.list", CHAT_POLL_COST, **query, pageToken=token)


def poll_chat(client: YouTubeClient, video: str, state: Cursor, *, watch: bool) -> Page:
    """State: the chat's `id`, the page `token` and the number of `polls`."""
    asked_at = datetime.now(UTC)
    try:
        answer = list_messages(client, state["id"], state.get("token"))
    except Retry as error:
        if error.code != "bad_page_token" or not state.get("token"):
            raise
        return Page([], state | {"token": None}, wait=5)
    except Skip as skip:
        if skip.code == "chat_ended" or (skip.code == "no_live_chat" and state.get("polls")):
            return Page([], state, done=True)
        raise

    polls = state.get("polls", 0) + 1
    token = answer.get("nextPageToken") or state.get("token")
    page = Page([], state | {"token": token, "polls": polls}, swept_at=asked_at)
    for item in answer.get("items", []):
        snippet = item.get("snippet", {})
        text = snippet.get("textMessageDetails", {}).get("messageText")
        if snippet.get("type") == "tombstone":
            page.removed.append(item["id"])
        elif text := text or snippet.get("displayMessage"):
            page.comments.append(_message(item, text, video))
    caught_up = polls >= SCAN_POLLS or not answer.get("items")
    page.done = bool(answer.get("offlineAt")) or (caught_up and not watch)
    page.wait = 0 if page.done else max(answer.get("pollingIntervalMillis", 5000), 1) / 1000
    return page


def _message(item: Json, text: str, video: str) -> Comment:
    author = item.get("authorDetails", {})
    return Comment(
        id=item["id"],
        text=text,
        platform="youtube",
        kind="chat",
        container_id=video,
        author_name=author.get("displayName"),
        author_id=author.get("channelId") or item["snippet"].get("authorChannelId"),
        by_owner=bool(author.get("isChatOwner")),
        published_at=parse_time(item["snippet"].get("publishedAt")),
    )
