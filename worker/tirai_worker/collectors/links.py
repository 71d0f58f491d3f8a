"""Links to a comment in its place."""

import re
from urllib.parse import quote


def container_url(platform: str, container_id: str | None) -> str | None:
    """The video or the conversation."""
    if not container_id:
        return None
    escaped = quote(container_id, safe="")
    return {
        "youtube": f"https://www.youtube.com/watch?v={escaped}",
        "x": f"https://x.com/i/status/{escaped}",
    }.get(platform)


def comment_url(
    platform: str, kind: str, container_id: str | None, comment_id: str | None
) -> str | None:
    """The comment itself; a chat message has no address, so it gets its video's."""
    if platform == "x":
        return container_url(platform, comment_id)
    is_download = (comment_id or "").startswith("Ug") and platform_of(
        container_id or ""
    ) == "youtube"
    url = container_url("youtube" if is_download else platform, container_id)
    if url and comment_id and kind != "chat":
        return f"{url}&lc={quote(comment_id, safe='')}"
    return url


def platform_of(container_id: str) -> str:
    """Tells a conversation's id from a video's. Anything else came from a file."""
    if container_id.isascii() and container_id.isdigit() and len(container_id) > 11:
        return "x"
    return "youtube" if re.fullmatch("[A-Za-z0-9_-]{11}", container_id) else "file"
