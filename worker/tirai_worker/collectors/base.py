"""What every collector gives, and how it fails.

A collector is a generator of pages. Each page carries the cursor that resumes after it, so the
caller may store the page, drop the generator and carry on later in another process.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, Protocol

from tirai.errors import TiraiError

Platform = Literal["youtube", "x", "file"]
Cursor = dict[str, Any]  # JSON; empty at the start


@dataclass(slots=True)
class Comment:
    """One comment. Times are aware and in UTC."""

    id: str
    text: str
    platform: Platform
    kind: Literal["comment", "chat"] = "comment"
    container_id: str | None = None  # the video or the conversation
    parent_id: str | None = None
    author_name: str | None = None
    author_id: str | None = None
    by_owner: bool = False  # written by the owner of the video or the conversation
    published_at: datetime | None = None
    fields: dict[str, Any] | None = None  # a file's own columns


@dataclass(slots=True)
class Notice:
    """Something that was left out while the rest went on, such as a deleted video."""

    code: str
    subject: str
    message: str


@dataclass(slots=True)
class Page:
    """Comments may repeat across pages; the store keeps one row an id, with the latest text.

    `cost` is in quota units for YouTube and in thousandths of a dollar for X.
    """

    comments: list[Comment]
    cursor: Cursor
    cost: int = 0
    done: bool = False  # nothing more will ever come; a watch sees it when a chat ends
    wait: float = 0  # seconds that must pass before the next read
    title: str | None = None  # of the target
    expected: int | None = None  # the service's estimate of the target's comments
    titles: dict[str, str] = field(default_factory=dict)  # by container id
    notices: list[Notice] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)  # ids that the service says are deleted
    swept_at: datetime | None = None  # a watch has seen every reply and edit made before this


class Collector(Protocol):
    """Reads one target."""

    def pages(self, cursor: Cursor) -> Iterator[Page]:
        """Yield the pages after `cursor`.

        If the generator ends and its last page is not `done`, call again with that page's cursor
        after its `wait`. That is how a watch goes from one round to the next.
        """


class ServiceError(TiraiError):
    """A failed read or action. `code` is stable; `cost` was spent since the last page."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.cost = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code, str(self)), self.__dict__


class Retry(ServiceError):
    """A passing fault: try again from the same cursor, a few times."""


class Pause(ServiceError):
    """Nothing on this service can go on before `until`; if that is None, until the owner acts."""

    def __init__(self, code: str, message: str, until: datetime | None = None) -> None:
        super().__init__(code, message)
        self.until = until


class Skip(ServiceError):
    """This target cannot be read, now or later. The others can."""
