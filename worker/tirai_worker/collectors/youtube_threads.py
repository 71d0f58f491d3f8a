"""Readers of YouTube's comment lists. Each step makes one list request and gives one page."""

from typing import Any, Protocol

from tirai_worker.collectors.base import Comment, Cursor, Notice, Page, Retry, ServiceError, Skip
from tirai_worker.collectors.client import Json, parse_time
from tirai_worker.collectors.paging import turn_page
from tirai_worker.collectors.youtube_client import YouTubeClient

_TRIES = 4
_TITLED = 200  # videos whose titles a channel's cursor remembers having fetched


class Reader(Protocol):
    def step(self, state: Cursor) -> Page:
        """The page after `state`. Its cursor is the next state."""


class Threads:
    """Every thread of a video or a channel, newest first, and every reply.

    State: `paging` through the threads (None after the last), the `pending` threads whose replies
    did not fit inline, and the paging through the first one's `replies`.
    """

    def __init__(
        self, client: YouTubeClient, *, video: str | None = None, channel: str | None = None
    ) -> None:
        self.client = client
        self.video = video
        self.channel = channel
        self.subject = video or channel or ""

    def step(self, state: Cursor) -> Page:
        if state.get("pending"):
            return self.replies(state)
        return self.threads(state)[0]

    def threads(self, state: Cursor, counts: Json | None = None) -> tuple[Page, list[Json]]:
        """A page and its raw threads. A thread with as many replies as in `counts` is not paged."""
        page = Page([], state | {"pending": []})
        items, page.cursor["paging"] = _list(
            self.client,
            "commentThreads.list",
            state.get("paging") or {},
            page,
            self.subject,
            part="id,snippet,replies",
            videoId=self.video,
            allThreadsRelatedToChannelId=self.channel,
            order="time",
            maxResults=100,
            textFormat="plainText",
        )
        for item in items:
            thread = self.place(item)
            page.comments.append(_comment(item["snippet"]["topLevelComment"], thread, top=True))
            if is_long(item) and (counts or {}).get(item["id"]) != reply_count(item):
                page.cursor["pending"].append(thread)
            else:
                page.comments += [_comment(reply, thread) for reply in _inline(item)]
        if self.channel:
            self._add_titles(page)
        page.done = is_finished(page.cursor)
        return page, items

    def replies(self, state: Cursor) -> Page:
        thread, *rest = state["pending"]
        page = Page([], dict(state))
        try:
            items, paging = _list(
                self.client,
                "comments.list",
                state.get("replies") or {},
                page,
                thread["id"],
                part="id,snippet",
                parentId=thread["id"],
                maxResults=100,
                textFormat="plainText",
            )
        except ServiceError as error:
            if again := _try_again(state, error):
                return again
            items, paging = [], None
            page.notices.append(Notice(error.code, thread["id"], f"Replies left out. {error}"))
        page.cursor["failures"] = 0
        page.comments = [_comment(item, thread) for item in items]
        page.cursor |= {"replies": paging, "pending": state["pending"] if paging else rest}
        page.done = is_finished(page.cursor)
        return page

    def place(self, item: Json) -> Json:
        """What a thread's replies need from it, since they do not name their video."""
        snippet = item["snippet"]
        top = snippet["topLevelComment"]
        either = top["snippet"] | snippet
        return {
            "id": top.get("id") or item["id"],
            "video": either.get("videoId", self.video),
            "owner": either.get("channelId", self.channel),
        }

    def _add_titles(self, page: Page) -> None:
        titled = page.cursor.get("titled", [])
        videos = {c.container_id for c in page.comments if c.container_id}
        new = sorted(videos.difference(titled))[:50]
        if new:
            page.titles = titles_of(self.client.look_up("videos.list", part="snippet", id=new))
            page.cursor["titled"] = (titled + new)[-_TITLED:]


class Playlist:
    """The threads of each video in turn. A video that cannot be read becomes a notice."""

    def __init__(self, client: YouTubeClient, playlist: str) -> None:
        self.client = client
        self.playlist = playlist

    def step(self, state: Cursor) -> Page:
        page = self._comments(state) if state.get("videos") else self._videos(state)
        page.done = not page.cursor["videos"] and page.cursor["paging"] is None
        return page

    def _videos(self, state: Cursor) -> Page:
        page = Page([], {})
        items, paging = _list(
            self.client,
            "playlistItems.list",
            state.get("paging") or {},
            page,
            self.playlist,
            part="snippet,contentDetails",
            playlistId=self.playlist,
            maxResults=50,
        )
        videos = {}
        for item in items:
            snippet = item.get("snippet", {})
            either = snippet.get("resourceId", {}) | item.get("contentDetails", {})
            videos[either["videoId"]] = snippet.get("title")
        page.titles = {video: title for video, title in videos.items() if title}
        page.cursor = {"paging": paging, "videos": list(videos)}
        return page

    def _comments(self, state: Cursor) -> Page:
        video, *rest = state["videos"]
        try:
            page = Threads(self.client, video=video).step(state.get("threads", {}))
        except ServiceError as error:
            if again := _try_again(state, error):
                return again
            page = Page([], {}, done=True, notices=[Notice(error.code, video, str(error))])
        page.cursor = (
            state
            | {"failures": 0}
            | ({"videos": rest, "threads": {}} if page.done else {"threads": page.cursor})
        )
        return page


def reply_count(thread: Json) -> int:
    return int(thread["snippet"].get("totalReplyCount", 0))


def is_long(thread: Json) -> bool:
    return reply_count(thread) > len(_inline(thread))


def is_finished(state: Cursor) -> bool:
    return state["paging"] is None and not state["pending"]


def titles_of(items: list[Json]) -> dict[str, str]:
    titles = {item.get("id"): item.get("snippet", {}).get("title") for item in items}
    return {key: title for key, title in titles.items() if key and title}


def _try_again(state: Cursor, error: ServiceError) -> Page | None:
    """None when it is time to leave one video or thread out, so that it cannot stop the rest."""
    if isinstance(error, Skip):
        return None
    if error.code != "failed":  # the fault is not this item's
        raise error
    failures = state.get("failures", 0) + 1
    return Page([], state | {"failures": failures}, wait=failures) if failures < _TRIES else None


def _inline(thread: Json) -> list[Json]:
    return thread.get("replies", {}).get("comments", [])


def _list(
    client: YouTubeClient, method: str, paging: Cursor, page: Page, subject: str, **parameters: Any
) -> tuple[list[Json], Cursor | None]:
    """One page of a list. If its token has gone stale, the list starts over, but only once."""
    restarted = paging.get("restarted", False)
    for tries_left in (1, 0):
        try:
            answer = client.call(method, pageToken=paging.get("token"), **parameters)
            break
        except Retry as error:
            if error.code != "bad_page_token" or restarted:
                raise
            if not tries_left:
                return [], {"restarted": True}
    items = answer.get("items", [])
    ids = [item["id"] for item in items if "id" in item]
    following = turn_page(paging, answer.get("nextPageToken"), ids, page, subject)
    return items, following and following | {"restarted": restarted}


def _comment(item: Json, thread: Json, *, top: bool = False) -> Comment:
    snippet = item["snippet"]
    author_id = (snippet.get("authorChannelId") or {}).get("value")
    return Comment(
        id=thread["id"] if top else item["id"],
        text=snippet.get("textOriginal") or snippet.get("textDisplay") or "",
        platform="youtube",
        container_id=thread["video"],
        parent_id=None if top else thread["id"],
        author_name=snippet.get("authorDisplayName"),
        author_id=author_id,
        by_owner=bool(author_id) and author_id == thread["owner"],
        published_at=parse_time(snippet.get("publishedAt")),
    )
