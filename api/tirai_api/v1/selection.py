"""How a request names stored comments."""

from typing import Literal

from pydantic import Field

from tirai.errors import TiraiError
from tirai_api.wire import Body
from tirai_worker.review import filters

Label = Literal["hate", "abusive", "gambling"]


class Filter(Body):
    scan_id: int | None = None
    status: filters.Status = Field(
        default="open", description="Every status but `all` covers only flagged comments."
    )
    label: Literal[Label, "blocked_word"] | None = None
    category: Literal["religion", "race", "physical", "gender", "other"] | None = None
    container_id: str | None = Field(default=None, description="A video, chat or conversation.")
    author: str | None = Field(default=None, description="An offender's `key` in a report.")
    search: str | None = Field(default=None, max_length=filters.MAX_SEARCH)
    min_score: float | None = Field(default=None, ge=0, le=1)
    group: str | None = Field(default=None, description="A group of near-identical comments.")

    def chosen(self) -> filters.Filter:
        return filters.Filter(**self.model_dump(include=set(Filter.model_fields)))


class Selection(Body):
    ids: list[int] = Field(default=[], max_length=filters.MAX_SELECTION, fail_fast=True)
    groups: list[str] = Field(
        default=[], description="Their members within `filter`.", max_length=1000, fail_fast=True
    )
    filter: Filter = Filter()
    everything: bool = Field(default=False, description="All that `filter` matches.")

    def chosen(self) -> filters.Selection:
        if not (self.ids or self.groups or self.everything):
            raise TiraiError("Name the comments, by `ids`, `groups` or `everything`.")
        return filters.Selection(self.ids, self.groups, self.filter.chosen(), self.everything)
