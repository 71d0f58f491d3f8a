"""The actions, and which of them fit a comment."""

from dataclasses import dataclass
from typing import Any

from tirai_worker.collectors.services import WRITE_COST

MAX_TIMEOUT = 86_400


@dataclass(frozen=True)
class Kind:
    platform: str
    surface: str  # the comments' `kind`
    result: str  # their `moderation` afterwards
    starts_from: tuple[str | None, ...]
    undo: str | None = None
    final: bool = False
    restores: bool = False  # makes a comment public again
    batch: int = 1
    cost: int = WRITE_COST  # YouTube quota for each batch


PUBLIC = (None, "published")

# The first for each platform and surface is its default. YouTube cannot lift a time-out early.
KINDS = {
    "hold": Kind("youtube", "comment", "held", PUBLIC, undo="publish", batch=50),
    "publish": Kind("youtube", "comment", "published", ("held",), "hold", restores=True, batch=50),
    "reject": Kind("youtube", "comment", "rejected", (*PUBLIC, "held"), final=True, batch=50),
    "ban": Kind(
        "youtube", "comment", "banned", (*PUBLIC, "held", "rejected"), final=True, batch=50
    ),
    "timeout": Kind("youtube", "chat", "timed_out", (None, "timed_out", "deleted")),
    "delete": Kind("youtube", "chat", "deleted", (None, "timed_out"), final=True),
    "hide": Kind("x", "comment", "hidden", (None, "visible"), undo="unhide", cost=0),
    "unhide": Kind("x", "comment", "visible", ("hidden",), "hide", restores=True, cost=0),
}


def fitting(comment: Any) -> list[str]:
    """The actions that exist for such a comment, the default first."""
    if not comment.external_id:
        return []
    if comment.platform == "x" and comment.external_id == comment.container_id:
        return []  # only a reply can be hidden
    return [
        name
        for name, kind in KINDS.items()
        if (kind.platform, kind.surface) == (comment.platform, comment.kind)
        and (name != "timeout" or (comment.author_id and comment.container_id))
    ]


def default_for(comment: Any) -> str | None:
    return next((name for name in fitting(comment) if not KINDS[name].final), None)


def subject_of(comment: Any, action: str) -> str:
    """What the action changes. Each subject has at most one unfinished action."""
    if action == "timeout":
        return f"chat/{comment.container_id}/{comment.author_id}"
    return f"{comment.platform}/{comment.external_id}"
