"""Links to a comment in its place."""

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
    url = container_url(platform, container_id)
    if url and comment_id and kind != "chat":
        return f"{url}&lc={quote(comment_id, safe='')}"
    return url
