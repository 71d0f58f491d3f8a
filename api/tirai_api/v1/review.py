"""The review queue, decisions and reports."""

from typing import Any

from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from tirai_api.context import current
from tirai_api.v1.selection import Filter, Label, Selection
from tirai_api.wire import Body, schema_of
from tirai_worker.review import decisions, queue, reports
from tirai_worker.review.items import Item

blueprint = APIBlueprint("review", __name__)


class PageQuery(Filter):
    after: str | None = Field(default=None, description="The `next` of the page before.")
    limit: int = Field(default=50, ge=1, le=200)
    grouped: bool = Field(default=True, description="One item for near-identical comments.")
    explain: bool = Field(default=False, description="Add the spans that drove each verdict.")


class EvidenceQuery(Filter):
    limit: int = Field(default=1000, ge=1, le=1000)


class Decision(Selection):
    decision: decisions.Decision | None = Field(description="null reopens the comments.")
    labels: list[Label] | None = Field(default=None, description="The labels they should have.")


class ReportQuery(Body):
    scan_id: int | None = Field(default=None, description="By default, all scans together.")


class Count(BaseModel):
    count: int


@blueprint.get("/comments")
@blueprint.input(PageQuery, location="query", arg_name="query")
@blueprint.output(schema_of(queue.Page))
def page(query: PageQuery) -> queue.Page:
    """The review queue, worst first."""
    options: dict[str, Any] = query.model_dump(exclude=set(Filter.model_fields))
    return queue.page(current().store, query.chosen(), **options)


@blueprint.get("/comments/count")
@blueprint.input(Filter, location="query", arg_name="query")
@blueprint.output(Count)
def count(query: Filter) -> Count:
    """How many comments a filter matches."""
    return Count(count=queue.count(current().store, query.chosen()))


@blueprint.get("/comments/<int:id>")
@blueprint.output(schema_of(Item))
def get(id: int) -> Item:
    """A stored comment, with the spans that drove its verdict."""
    return queue.get(current().store, id)


@blueprint.post("/decisions")
@blueprint.input(Decision, arg_name="body")
@blueprint.output(Count)
def decide(body: Decision) -> Count:
    """Confirm, dismiss or reopen comments. Those picked by id or group become corrections."""
    return Count(count=decisions.decide(current().store, body.chosen(), body.decision, body.labels))


@blueprint.get("/report")
@blueprint.input(ReportQuery, location="query", arg_name="query")
@blueprint.output(schema_of(reports.Report))
def report(query: ReportQuery) -> reports.Report:
    """The flagged share over time, by label, category and video, and repeat offenders."""
    return reports.report(current().store, query.scan_id)


@blueprint.get("/evidence")
@blueprint.input(EvidenceQuery, location="query", arg_name="query")
@blueprint.output(schema_of(reports.Evidence))
def evidence(query: EvidenceQuery) -> reports.Evidence:
    """The comments of an evidence report, with links and times."""
    return reports.evidence(current().store, query.chosen(), query.limit)
