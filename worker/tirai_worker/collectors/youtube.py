"""Collects a YouTube video, live chat, playlist or channel."""

from collections.abc import Iterator
from dataclasses import replace

from tirai_worker.collectors.base import Cursor, Notice, Page, Retry, Skip
from tirai_worker.collectors.targets import Target
from tirai_worker.collectors.youtube_chat import chat_id, poll_chat
from tirai_worker.collectors.youtube_client import YouTubeClient
from tirai_worker.collectors.youtube_threads import Playlist, Reader, Threads, titles_of
from tirai_worker.collectors.youtube_watch import watch_round

_CHANNEL_TRIES = 3


class YouTubeCollector:
    """Cursor: what was `found` out about the target, the `chat` while it is live, the `list`."""

    def __init__(self, client: YouTubeClient, target: Target, *, watch: bool = False) -> None:
        self.client = client
        self.target = target
        self.watch = watch

    def pages(self, cursor: Cursor) -> Iterator[Page]:
        return self.client.billed(self._pages(cursor))

    def _pages(self, cursor: Cursor) -> Iterator[Page]:
        if "found" not in cursor or (self.watch and cursor["found"].get("unsure")):
            page = self._find()
            cursor = cursor | page.cursor
            yield replace(page, cursor=cursor)
        if cursor.get("chat"):
            page = self._chat(cursor["chat"])
            cursor = cursor | {"chat": None if page.done else page.cursor}
            yield replace(page, cursor=cursor, done=page.done and self.target.kind == "chat")
            if not page.done:
                return
        if self.target.kind != "chat":
            yield from self._comments(cursor)

    def _chat(self, state: Cursor) -> Page:
        try:
            return poll_chat(self.client, self.target.ref, state, watch=self.watch)
        except Skip as skip:
            if self.target.kind == "chat":
                raise
            return Page([], {}, done=True, notices=[Notice(skip.code, self.target.ref, str(skip))])

    def _comments(self, cursor: Cursor) -> Iterator[Page]:
        found = cursor["found"]
        try:
            for page in self._read(self._reader(found), cursor.get("list", {})):
                cursor = cursor | {"list": page.cursor}
                yield replace(page, cursor=cursor)
        except Skip as skip:
            if found.get("live") and skip.code == "comments_disabled":
                yield Page([], cursor, done=True)
            elif found.get("uploads"):
                yield from self._video_by_video(found)
            else:
                raise
        except Retry as error:
            if error.code != "failed" or cursor.get("list") or not found.get("uploads"):
                raise
            if (failures := cursor.get("failures", 0) + 1) < _CHANNEL_TRIES:
                yield Page([], cursor | {"failures": failures}, wait=failures)
            else:
                yield from self._video_by_video(found)

    def _video_by_video(self, found: Cursor) -> Iterator[Page]:
        """For a channel whose list of all threads YouTube refuses, or fails from its start."""
        return self._comments({"found": {"playlist": found["uploads"]}})

    def _read(self, reader: Reader, state: Cursor) -> Iterator[Page]:
        if self.watch:
            yield from watch_round(reader, state)
            return
        while True:
            page = reader.step(state)
            yield page
            if page.done:
                return
            state = page.cursor

    def _reader(self, found: Cursor) -> Reader:
        if "playlist" in found:
            return Playlist(self.client, found["playlist"])
        return Threads(self.client, video=found.get("video"), channel=found.get("channel"))

    def _find(self) -> Page:
        if self.target.kind in ("video", "chat"):
            return self._find_video(self.target.ref)
        if self.target.kind == "playlist":
            items = self.client.look_up("playlists.list", part="snippet", id=self.target.ref)
            cursor = {"found": {"playlist": self.target.ref}}
            return Page([], cursor, title=titles_of(items).get(self.target.ref))
        return self._find_channel(self.target.ref)

    def _find_video(self, video: str) -> Page:
        query = {"part": "snippet,statistics,liveStreamingDetails", "id": video}
        try:
            items = self.client.call("videos.list", 1, **query).get("items", [])
        except (Retry, Skip) as error:
            if self.target.kind == "chat":
                raise
            # Its comments can be read all the same; a watch asks again whether it is live.
            return Page([], {"found": {"video": video, "unsure": isinstance(error, Retry)}})
        item = items[0] if items else {}
        chat = chat_id(item)
        if self.target.kind == "chat" and not chat:
            raise Skip("no_live_chat", "The video has no live chat now; replays cannot be read.")
        count = item.get("statistics", {}).get("commentCount")
        titles = titles_of(items)
        return Page(
            [],
            {"found": {"video": video, "live": bool(chat)}, "chat": chat and {"id": chat}},
            title=titles.get(video),
            titles=titles,
            expected=int(count) if count and not chat else None,
        )

    def _find_channel(self, name: str) -> Page:
        part = "snippet,contentDetails"
        if self.target.kind == "channel" and not name.startswith("@"):
            items = self.client.look_up("channels.list", part=part, id=name) or [{"id": name}]
        else:
            by = "forUsername" if self.target.kind == "user" else "forHandle"
            items = self.client.call("channels.list", 1, part=part, **{by: name}).get("items", [])
        if not items:
            raise Skip("not_found", f"No YouTube channel is called {name}.")
        channel = items[0]["id"]
        uploads = items[0].get("contentDetails", {}).get("relatedPlaylists", {}).get("uploads")
        cursor = {"found": {"channel": channel, "uploads": uploads}}
        return Page([], cursor, title=titles_of(items).get(channel))
