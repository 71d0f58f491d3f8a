"""A stand-in for the YouTube Data API, written from its documentation."""

import html
import json
from collections import defaultdict
from dataclasses import dataclass, field

from tests.standins.server import Answer, StandIn, iso

KEY = "secret-youtube-key"
OWNER = "UC" + "o" * 22


def error(status, reason, message="It failed."):
    detail = {"reason": reason, "message": message, "domain": "youtube"}
    return Answer(status, {"error": {"code": status, "message": message, "errors": [detail]}})


@dataclass
class Posted:
    id: str
    text: str
    video: str
    author: str
    author_id: str | None
    published: str
    parent: str | None = None
    status: str = "published"


@dataclass
class Video:
    title: str
    channel: str
    comments_on: bool
    threads: list = field(default_factory=list)
    chat: list | None = None
    chat_ended: bool = False


class YouTube(StandIn):
    """`quota` is what is left, `used` what was spent, and `acted` each change that was made."""

    platform, scope = "youtube", "https://www.googleapis.com/auth/youtube.force-ssl"

    def __init__(self):
        super().__init__()
        self.videos, self.comments, self.playlists = {}, {}, {}
        self.replies = defaultdict(list)
        self.quota, self.used, self.acted, self.polling_ms = 10**9, 0, [], 10
        self.env = {
            "TIRAI_YOUTUBE_API_KEY": KEY,
            "TIRAI_YOUTUBE_API_URL": self.url,
            "TIRAI_YOUTUBE_OAUTH_URL": self.url,
        }

    def add_video(
        self, video, texts=(), *, title=None, channel=OWNER, comments_on=True, live=False
    ):
        """Returns the ids of its comments, oldest first."""
        self.videos[video] = Video(title or f"Video {video}", channel, comments_on)
        self.videos[video].chat = [] if live else None
        return [self.add_comment(video, text) for text in texts]

    def add_comment(self, video, text, *, parent=None, author=None, author_id=None, at=None):
        key = f"{parent}.r{len(self.comments)}" if parent else f"Ug{len(self.comments):08}"
        posted = self._post(key, text, video, author, author_id, at, parent)
        (self.replies[parent] if parent else self.videos[video].threads).append(posted)
        return key

    def add_replies(self, parent, texts):
        return [self.add_comment(self.comments[parent].video, x, parent=parent) for x in texts]

    def say(self, video, text, *, author=None, author_id=None):
        """A message in the video's live chat."""
        key = f"LCC.{len(self.comments)}"
        self.videos[video].chat.append(self._post(key, text, video, author, author_id))
        return key

    def time_out(self, video, author_id, seconds):
        """The chat's announcement of a moderator's time-out."""
        details = {"banType": "temporary", "banDurationSeconds": str(seconds)}
        details["bannedUserDetails"] = {"channelId": author_id}
        event = {"type": "userBannedEvent", "publishedAt": iso(), "userBannedDetails": details}
        chat = self.videos[video].chat
        chat.append({"id": f"LCC.event{len(chat)}", "snippet": event})

    def _post(self, key, text, video, author, author_id, at=None, parent=None):
        author = author or f"@warga{len(self.comments)}"
        author_id = author_id or f"UC{author.lstrip('@'):_<22}"
        self.comments[key] = Posted(key, text, video, author, author_id, iso(at), parent)
        return self.comments[key]

    def route(self, request):
        name = request.path.removeprefix("/youtube/v3/").replace("/", "_")
        if request.bearer and request.bearer not in self.access_tokens:
            return error(401, "authError", "Invalid Credentials")
        if not request.bearer and request.get("key") != KEY:
            return error(400, "badRequest", "API key not valid. Please pass a valid API key.")
        if request.method != "GET" and not request.bearer:
            return error(401, "required", "Login Required")
        cost = 50 if request.method != "GET" else 5 if name == "liveChat_messages" else 1
        if self.quota < cost:
            return error(403, "quotaExceeded", "You have exceeded your quota.")
        self.quota, self.used = self.quota - cost, self.used + cost
        serve = getattr(self, f"_{request.method.lower()}_{name}", None)
        return serve(request) if serve else error(404, "notFound")

    def _page(self, request, items, render, default=20, most=100):
        token = request.get("pageToken", "page0")
        if not token.removeprefix("page").isdigit():
            raise error(400, "invalidPageToken")
        start = int(token.removeprefix("page"))
        end = start + min(int(request.get("maxResults", default)), most)
        more = {"nextPageToken": f"page{end}"} if end < len(items) else {}
        return {"items": [render(item) for item in items[start:end]], **more}

    def _comment(self, request, posted):
        plain = request.get("textFormat") == "plainText"
        snippet = {
            "channelId": self.videos[posted.video].channel,
            "textDisplay": posted.text if plain else html.escape(posted.text).replace("\n", "<br>"),
            "authorDisplayName": posted.author,
            "publishedAt": posted.published,
        }
        snippet |= {"authorChannelId": {"value": posted.author_id}} if posted.author_id else {}
        snippet |= {"parentId": posted.parent} if posted.parent else {}
        return {"id": posted.id, "snippet": snippet}

    def _thread(self, request, top):
        replies = _public(self.replies.get(top.id, []))
        snippet = {"videoId": top.video, "channelId": self.videos[top.video].channel}
        snippet |= {"topLevelComment": self._comment(request, top), "totalReplyCount": len(replies)}
        thread = {"id": top.id, "snippet": snippet}
        if replies and "replies" in request.list("part"):
            thread["replies"] = {"comments": [self._comment(request, r) for r in replies[:5]]}
        return thread

    def _get_commentThreads(self, request):
        if channel := request.get("allThreadsRelatedToChannelId"):
            videos = [v for v in self.videos.values() if v.channel == channel and v.comments_on]
            threads = sorted((x for v in videos for x in v.threads), key=lambda x: x.published)
        elif not (video := self.videos.get(request.get("videoId"))):
            return error(404, "videoNotFound")
        elif not video.comments_on:
            return error(403, "commentsDisabled")
        else:
            threads = video.threads
        if request.get("moderationStatus") == "heldForReview":
            if not request.bearer:
                return error(403, "forbidden")
            held = [x for x in threads if _any_held([x, *self.replies.get(x.id, [])])]
            return self._page(request, held[::-1], lambda x: {"id": x.id})
        return self._page(request, _public(threads)[::-1], lambda x: self._thread(request, x))

    def _get_comments(self, request):
        if ids := request.list("id"):
            found = _public(self.comments[key] for key in ids if key in self.comments)
            return {"items": [self._comment(request, posted) for posted in found]}
        if request.get("parentId") not in self.comments:
            return error(404, "commentNotFound")
        replies = _public(self.replies[request.get("parentId")])
        return self._page(request, replies, lambda reply: self._comment(request, reply))

    def _get_videos(self, request):
        items = []
        for key in filter(self.videos.get, request.list("id")):
            video = self.videos[key]
            count = len(video.threads) + sum(len(self.replies.get(x.id, ())) for x in video.threads)
            item = {"id": key, "snippet": {"title": video.title, "channelId": video.channel}}
            item["statistics"] = {"commentCount": str(count)} if video.comments_on else {}
            if video.chat is not None and not video.chat_ended:
                item["liveStreamingDetails"] = {"activeLiveChatId": f"chat-{key}"}
            items.append(item)
        return {"items": items}

    def _get_channels(self, request):
        name = request.get("forHandle") or request.get("forUsername") or ""
        if not (request.get("mine") or request.get("id") == OWNER or name.lstrip("@") == "kanal"):
            return {}
        uploads = {"relatedPlaylists": {"uploads": "UU" + OWNER[2:]}}
        snippet = {"title": "Kanal Kita", "customUrl": "@kanal"}
        return {"items": [{"id": OWNER, "snippet": snippet, "contentDetails": uploads}]}

    def _get_playlists(self, request):
        ids = filter(self.playlists.get, request.list("id"))
        return {"items": [{"id": key, "snippet": {"title": f"Daftar {key}"}} for key in ids]}

    def _get_playlistItems(self, request):
        own = [key for key, video in self.videos.items() if video.channel == OWNER]
        videos = ({"UU" + OWNER[2:]: own} | self.playlists).get(request.get("playlistId"))
        if videos is None:
            return error(404, "playlistNotFound")

        def render(key):
            snippet = {"title": self.videos[key].title if key in self.videos else "Deleted video"}
            return {"id": f"item{key}", "snippet": snippet, "contentDetails": {"videoId": key}}

        return self._page(request, videos, render, default=5, most=50)

    def _get_liveChat_messages(self, request):
        video = self.videos[request.get("liveChatId").removeprefix("chat-")]
        if not request.get("pageToken", "0").isdigit():
            return error(400, "invalidPageToken")
        start = int(request.get("pageToken", max(len(video.chat) - 75, 0)))
        if video.chat_ended and start == len(video.chat):
            return error(403, "liveChatEnded")
        return {
            "items": [self._message(posted, video) for posted in video.chat[start:]],
            "nextPageToken": str(len(video.chat)),
            "pollingIntervalMillis": self.polling_ms,
        }

    def _message(self, posted, video):
        if isinstance(posted, dict):
            return posted
        if posted.status == "deleted":
            return {"id": posted.id, "snippet": {"type": "tombstone"}}
        snippet = {"type": "textMessageEvent", "publishedAt": posted.published}
        snippet |= {
            "displayMessage": posted.text,
            "textMessageDetails": {"messageText": posted.text},
        }
        author = {"channelId": posted.author_id, "displayName": posted.author}
        author["isChatOwner"] = posted.author_id == video.channel
        return {"id": posted.id, "snippet": snippet, "authorDetails": author}

    def _post_comments_setModerationStatus(self, request):
        ids, status = request.list("id"), request.get("moderationStatus")
        banned = request.get("banAuthor") == "true"
        if banned and status != "rejected":
            return error(400, "banWithoutReject")
        if not all(key in self.comments for key in ids):
            return error(404, "commentNotFound")
        chosen = [self.comments[key] for key in ids]
        if any(self.videos[posted.video].channel != OWNER for posted in chosen):
            return error(403, "forbidden")
        if len(ids) > 50 or (status != "rejected" and any(x.status == "rejected" for x in chosen)):
            return error(400, "processingFailure")
        for posted in chosen:
            posted.status = status
            self.acted.append((posted.id, "banned" if banned else status))
        return Answer(204)

    def _delete_liveChat_messages(self, request):
        posted = self.comments.get(request.get("id"))
        if not posted or posted.status == "deleted":
            return error(404, "liveChatMessageNotFound")
        posted.status = "deleted"
        self.videos[posted.video].chat.append(posted)
        self.acted.append((posted.id, "deleted"))
        return Answer(204)

    def _post_liveChat_bans(self, request):
        ban = json.loads(request.body)["snippet"]
        if (video := ban["liveChatId"].removeprefix("chat-")) not in self.videos:
            return error(404, "liveChatNotFound")
        self.time_out(video, ban["bannedUserDetails"]["channelId"], ban["banDurationSeconds"])
        self.acted.append((ban["bannedUserDetails"]["channelId"], ban["type"]))
        return {"id": f"ban{len(self.acted)}", "snippet": ban}


def _public(comments):
    return [posted for posted in comments if posted.status == "published"]


def _any_held(comments):
    return any(posted.status == "heldForReview" for posted in comments)
