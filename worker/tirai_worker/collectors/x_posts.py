"""Turns X's answers into comments."""

from tirai_worker.collectors.base import Comment, Notice, Page
from tirai_worker.collectors.client import Json, parse_time
from tirai_worker.collectors.x_client import XClient


def read_posts(client: XClient, answer: Json, owner: str | None, root: str | None = None) -> Page:
    """The answer's posts, paid for, with a notice for what X left out of it."""
    data = answer.get("data") or []
    posts = data if isinstance(data, list) else [data]
    users = answer.get("includes", {}).get("users", [])
    client.charge(posts, users)
    names = {user["id"]: _name(user) for user in users}
    page = Page([_comment(post, names, owner, root) for post in posts], {})
    for problem in answer.get("errors", []):
        subject = str(problem.get("resource_id") or problem.get("value") or "")
        page.notices.append(Notice("partial", subject, client.describe(problem)))
    return page


def _name(user: Json) -> str | None:
    """`Display name (@handle)`: gambling brands sit in either."""
    name, handle = user.get("name"), user.get("username")
    if handle and name and name != handle:
        return f"{name} (@{handle})"
    return f"@{handle}" if handle else name


def _comment(post: Json, names: Json, owner: str | None, root: str | None) -> Comment:
    note = post.get("note_tweet") or post.get("note_post") or {}
    text = note.get("text") or post.get("text", "")
    references = post.get("referenced_tweets") or post.get("referenced_posts") or []
    author_id = post.get("author_id")
    return Comment(
        id=str(post["id"]),
        # X escapes only these three; html.unescape would also rewrite "&copy=1" in a link.
        text=text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"),
        platform="x",
        container_id=post.get("conversation_id", root),
        parent_id=next((r["id"] for r in references if r.get("type") == "replied_to"), None),
        author_name=names.get(author_id or ""),
        author_id=author_id,
        by_owner=bool(owner) and author_id == owner,
        published_at=parse_time(post.get("created_at")),
    )
