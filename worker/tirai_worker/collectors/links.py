"""Links to a comment in its place."""

from urllib.parse import quote


def source_url(platform: str, source_id: str | None) -> str | None:
    """The video or the conversation."""
    if not source_id or platform == "file":
        return None
    if platform == "x":
        return f"https://x.com/i/status/{quote(source_id, safe='')}"
    return f"https://www.youtube.com/watch?v={quote(source_id, safe='')}"


def comment_url(platform: str, source_id: str | None, comment_id: str) -> str | None:
    """The comment itself; a chat message has no address, so it gets its video's."""
    if platform == "x":
        return source_url(platform, comment_id)
    url = source_url(platform, source_id)
    return f"{url}&lc={quote(comment_id, safe='')}" if url and platform == "youtube" else url
