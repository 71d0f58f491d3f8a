"""Turns what people paste into targets. Only ids come out, so no link is ever fetched."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

from tirai.errors import TiraiError
from tirai_worker.collectors.base import Platform

MAX_LENGTH = 2048
MAX_QUERY = 512

_VIDEO = r"[A-Za-z0-9_-]{11}"
_CHANNEL = r"UC[A-Za-z0-9_-]{22}"
_NAME = r"[^\s/?#&@:\\]{1,100}"
_QUERY = rf"\S.{{0,{MAX_QUERY - 1}}}"
_IDS = {
    ("youtube", "video"): _VIDEO,
    ("youtube", "chat"): _VIDEO,
    ("youtube", "playlist"): r"[A-Za-z0-9_-]{2,64}",
    ("youtube", "channel"): rf"{_CHANNEL}|@{_NAME}",
    ("youtube", "user"): _NAME,
    ("x", "conversation"): r"[0-9]{1,19}",
    ("x", "mentions"): r"[A-Za-z0-9_]{1,15}",
    ("x", "search"): _QUERY,
    ("x", "stream"): _QUERY,
}
_YOUTUBE_HOST = re.compile(r"((www|m|music|studio|gaming)\.)?youtube(-nocookie)?\.com")
_X_HOST = re.compile(r"((www|m|mobile)\.)?(x|twitter|fxtwitter|vxtwitter|fixupx)\.com")
_FORWARDER = re.compile(
    r"(www\.)?google\.(com|co\.id)/url|lm?\.facebook\.com/l\.php|l\.instagram\.com/"
    r"|((www|m)\.)?youtube\.com/attribution_link|consent\.youtube\.com/m"
)
_X_PAGES = {"home", "explore", "notifications", "messages", "settings", "i", "search", "compose"}
_LINK = re.compile(r"https?://[^\s<>\"']+", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u202a\u202c\u2066\u2069"))


class TargetError(TiraiError):
    """The text names nothing that Tirai can read."""


@dataclass(frozen=True, slots=True)
class Target:
    """`str(target)` parses back to the same target."""

    platform: Platform
    kind: str
    ref: str

    def __str__(self) -> str:
        return self.ref if self.platform == "file" else f"{self.platform}:{self.kind}:{self.ref}"


def parse_target(text: str, *, allow_files: bool = False) -> Target:
    """Read a link, a handle or `platform:kind:ref`; with `allow_files`, also a path that exists."""
    if len(text) > MAX_LENGTH:
        raise TargetError(f"A target may have at most {MAX_LENGTH} characters.")
    if allow_files and _is_file(text):
        return Target("file", "file", text)
    text = text.translate(_INVISIBLE).strip()
    target = _read(text)
    if target and _is_valid(target):
        return target
    if target and target.kind in ("search", "stream") and len(target.ref) > MAX_QUERY:
        raise TargetError(f"An X query may have at most {MAX_QUERY} characters.")
    files = "an existing file, " if allow_files else ""
    raise TargetError(
        f"{text[:100]!r} is not {files}a link to a YouTube video, playlist, channel or live chat, "
        "an @handle, or a link to an X post, profile or search."
    )


def split_targets(text: str) -> list[str]:
    """The targets in a pasted list: one a line or several links a line, less `#` remarks."""
    found: list[str] = []
    for line in map(str.strip, text.translate(_INVISIBLE).splitlines()):
        if line and not line.startswith("#"):
            found += _split_line(line)
    return found


def _split_line(line: str) -> list[str]:
    words = re.findall(r"[^\s,;]+", line)
    if _explicit(line):
        return [line]
    if words and all(len(word) <= MAX_LENGTH and _read(word) for word in words):
        return words
    return _LINK.findall(re.sub("[,;](?=http)", " ", line)) or [line]


def _read(text: str) -> Target | None:
    return _explicit(text) or _bare(text) or _link(text)


def _is_file(text: str) -> bool:
    try:
        return Path(text).is_file()
    except OSError, ValueError:
        return False


def _is_valid(target: Target) -> bool:
    pattern = _IDS.get((target.platform, target.kind))
    printable = not re.search("[\x00-\x1f\x7f\ud800-\udfff]", target.ref)
    return bool(pattern and printable and re.fullmatch(pattern, target.ref))


def _explicit(text: str) -> Target | None:
    match = re.fullmatch(r"(youtube|x):([a-z]+):(.*)", text, re.DOTALL)
    if not match:
        return None
    kind, value = match[2], match[3].strip()
    if match[1] == "x":
        return Target("x", kind, value.removeprefix("@") if kind == "mentions" else value)
    return Target("youtube", kind, value)


def _bare(text: str) -> Target | None:
    if re.fullmatch(_IDS["youtube", "channel"], text):
        return Target("youtube", "channel", text)
    if re.fullmatch("PL[A-Za-z0-9_-]{16,32}", text):
        return Target("youtube", "playlist", text)
    if re.fullmatch(_VIDEO, text) and not (text.isalpha() and text[1:].islower()):  # not a word
        return Target("youtube", "video", text)
    return None


def _link(text: str) -> Target | None:
    links = _LINK.findall(text)
    if len(links or text.split()) > 1:
        return None
    link = (links[0] if links else f"https://{text}").rstrip(".,;)]")
    try:
        url = urlsplit(link.replace("&amp;", "&"))
        host = url.hostname or ""
    except ValueError:
        return None
    path = [unquote(part).translate(_INVISIBLE) for part in url.path.split("/") if part]
    query = {name: values[0] for name, values in parse_qs(url.query).items()}
    if _FORWARDER.fullmatch(f"{host}/{'/'.join(path)}"):
        inner = next((query[name] for name in ("u", "url", "continue", "q") if name in query), "")
        return _link(f"youtube.com{inner}" if inner.startswith("/") else inner)
    if host in ("youtu.be", "www.youtu.be") and path:
        return Target("youtube", "video", path[0].partition("&")[0])
    if _YOUTUBE_HOST.fullmatch(host):
        return _youtube(path, query)
    if _X_HOST.fullmatch(host):
        return _x(path, query)
    return None


def _youtube(path: list[str], query: dict[str, str]) -> Target | None:
    video = query.get("v", "").partition("?")[0]
    match path:
        case ["live_chat"]:
            return Target("youtube", "chat", video)
        case ["watch"] if video:
            return Target("youtube", "video", video)
        case ["playlist" | "watch"] | ["embed", "videoseries"]:
            return Target("youtube", "playlist", query.get("list", ""))
        case ["shorts" | "live" | "embed" | "v" | "video" | "watch", video, *_]:
            return Target("youtube", "video", video.partition("&")[0])
        case ["channel", channel, *_]:
            return Target("youtube", "channel", channel)
        case ["user", name, *_]:
            return Target("youtube", "user", name)
        case ["c", name, *_]:  # YouTube turned custom addresses into handles
            return Target("youtube", "channel", f"@{name}")
        case [handle, *_] if handle.startswith("@"):
            return Target("youtube", "channel", handle)
    return None


def _x(path: list[str], query: dict[str, str]) -> Target | None:
    match path:
        case ["i", "web", "status", post, *_] | [_, "status" | "statuses", post, *_]:
            return Target("x", "conversation", post)
        case ["search"]:
            return Target("x", "search", query.get("q", "").translate(_INVISIBLE).strip())
        case ["hashtag", tag]:
            return Target("x", "search", f"#{tag.strip()}")
        case [name] | [name, "with_replies" | "media"] if name.lower() not in _X_PAGES:
            return Target("x", "mentions", name.removeprefix("@"))
    return None
