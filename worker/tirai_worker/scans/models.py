"""What callers give to start a scan, and what they get back."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field, field_validator

from tirai.errors import TiraiError
from tirai.verdict import Sensitivity

State = Literal["running", "paused", "done", "failed", "cancelled"]


class NotFound(TiraiError):
    """Nothing has that id."""


class Conflict(TiraiError):
    """The request does not fit the present state."""


class ScanOptions(BaseModel):
    name: str | None = Field(None, max_length=200, description="By default, the target's title.")
    sensitivity: Sensitivity = "balanced"
    watch: bool = Field(False, description="Keep following the targets for new comments.")
    max_comments: int | None = Field(
        None, gt=0, le=10**12, description="Stop after this many comments."
    )
    x_budget: float | None = Field(
        None, gt=0, le=10**6, description="US dollars for reading X; a watch has it each day."
    )


class PostedComment(BaseModel):
    """A comment that the caller already has, such as one on the page in front of a viewer."""

    text: str
    id: str | None = None
    author: str | None = None
    author_id: str | None = None
    parent_id: str | None = None
    url: str | None = None
    published_at: datetime | None = None

    @field_validator("published_at")
    @classmethod
    def _aware(cls, value: datetime | None) -> datetime | None:
        if value is None or not 1970 < value.year < 9999:
            return None
        return value if value.tzinfo else value.replace(tzinfo=UTC)


class Notice(BaseModel):
    """A part of a target that was left out, such as a deleted video in a playlist."""

    code: str
    subject: str
    message: str


class Target(BaseModel):
    """One link or file of a scan."""

    id: int
    source: str
    platform: str
    kind: str
    ref: str
    title: str | None
    state: State
    reason: str | None = Field(description="A code for why it is waiting or has failed.")
    message: str | None
    notices: list[Notice]
    collected: int
    expected: int | None
    resume_at: datetime | None
    caught_up_at: datetime | None


class Scan(BaseModel):
    id: int
    name: str
    state: State
    watch: bool
    sensitivity: Sensitivity
    model: str | None
    created_at: datetime
    finished_at: datetime | None
    max_comments: int | None
    collected: int
    comments: int = Field(description="Collected comments that have been judged.")
    flagged: int
    hate: int
    abusive: int
    gambling: int
    set_aside: int = Field(description="Comments that could not be judged.")
    expected: int | None = Field(description="The platforms' estimate of the comments.")
    progress: float | None = Field(description="From 0 to 1; null when it cannot be known.")
    targets: int
    targets_done: int
    targets_failed: int
    reason: str | None = Field(description="A code for why it is waiting or has failed.")
    message: str | None
    resume_at: datetime | None = Field(description="When a paused scan goes on by itself.")
    behind_seconds: float | None = Field(
        description="For a watch: how long ago it had last seen everything."
    )
    youtube_units: int
    x_dollars: float
    x_budget: float
    expires_at: datetime | None = Field(description="When platform text is next deleted.")
    expired: int = Field(description="Comments whose text has been deleted.")
