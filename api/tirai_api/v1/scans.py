"""Scans and watches: create, follow, list, export, stop and delete."""

from typing import Any, Literal, get_args

from apiflask import APIBlueprint
from apiflask.fields import UploadFile
from flask import Response, request
from pydantic import BaseModel, Field

from tirai.verdict import Sensitivity
from tirai_api import limits
from tirai_api.auth import needs
from tirai_api.context import current
from tirai_api.wire import Body, Format, download, file_response, schema_of
from tirai_worker import budgets, exports, scans, uploads
from tirai_worker.scans import PostedComment, Scan, ScanOptions, Target
from tirai_worker.store.columns import storable

blueprint = APIBlueprint("scans", __name__)

_NAME_LENGTH = 200


class NewScan(Body, ScanOptions):
    targets: list[str] = Field(
        description="Links to YouTube or X; never a path or any other URL.",
        examples=[["https://youtu.be/abcdefghijk"]],
        fail_fast=True,
    )


class NewUpload(Body):
    file: UploadFile
    column: str | None = Field(default=None, description="The column that holds the comments.")
    name: str | None = Field(default=None, max_length=_NAME_LENGTH)
    sensitivity: Sensitivity = "balanced"


class NewPage(Body):
    comments: list[PostedComment] = Field(fail_fast=True)
    url: str | None = Field(default=None, description="Only a label; it is never fetched.")
    title: str | None = None
    platform: Literal["youtube", "x"] | None = None
    sensitivity: Sensitivity = "balanced"


class PageScan(BaseModel):
    id: int
    report_url: str


class Window(Body):
    limit: int = Field(default=50, ge=1, le=500)
    offset: int = Field(default=0, ge=0, le=10**12)


class Scans(BaseModel):
    scans: list[Scan]
    total: int


class Targets(BaseModel):
    targets: list[Target]


class Resumption(Body):
    x_budget: float | None = Field(default=None, description="A new cap, in US dollars.")


class Export(Body):
    format: Format = "jsonl"
    flagged_only: bool = False


@blueprint.post("/scans")
@blueprint.input(NewScan, arg_name="body")
@blueprint.output(Scan, status_code=201)
def create(body: NewScan) -> tuple[Scan, dict[str, str]]:
    """Scan links."""
    options = ScanOptions.model_validate(body.model_dump(exclude={"targets"}))
    return _created(scans.create_scan(current().store, body.targets, options))


@blueprint.post("/scans/upload")
@limits.body_limit(limits.UPLOAD_BYTES)
@blueprint.input(NewUpload, location="files", arg_name="form")
@blueprint.output(Scan, status_code=201)
def upload(form: NewUpload) -> tuple[Scan, dict[str, str]]:
    """Scan an uploaded file."""
    store, file = current().store, request.files["file"]
    stream: Any = file.stream
    saved = uploads.save_upload(store, file.filename or "", stream, column=form.column or None)
    options = ScanOptions.model_validate({"name": form.name, "sensitivity": form.sensitivity})
    return _created(scans.create_scan(store, options=options, files=[saved]))


@blueprint.post("/scans/page")
@needs("submit")
@limits.body_limit(limits.PAGE_BYTES)
@blueprint.input(NewPage, arg_name="body")
@blueprint.output(PageScan, status_code=201)
def page(body: NewPage) -> PageScan:
    """Scan the comments in the request, such as those of a page in the browser."""
    name = storable(body.title or "")[:_NAME_LENGTH]
    options = ScanOptions.model_validate({"name": name, "sensitivity": body.sensitivity})
    scan = scans.create_posted_scan(
        current().store, body.comments, options, platform=body.platform, url=body.url
    )
    return PageScan(id=scan.id, report_url=f"{request.url_root}scans/{scan.id}")


@blueprint.post("/scans/sample")
@blueprint.output(Scan, status_code=201)
def sample() -> tuple[Scan, dict[str, str]]:
    """Scan the built-in, model-written sample."""
    return _created(scans.create_sample_scan(current().store))


@blueprint.get("/scans")
@blueprint.input(Window, location="query", arg_name="window")
@blueprint.output(Scans)
def list_scans(window: Window) -> Scans:
    """Scans and watches, newest first."""
    return _listed(window, watch=None)


@blueprint.post("/watches")
@blueprint.input(NewScan, arg_name="body")
@blueprint.output(Scan, status_code=201)
def watch(body: NewScan) -> tuple[Scan, dict[str, str]]:
    """Follow links for new comments. A watch is a scan, and has a scan's routes."""
    options = ScanOptions.model_validate(body.model_dump(exclude={"targets"}) | {"watch": True})
    return _created(scans.create_scan(current().store, body.targets, options))


@blueprint.get("/watches")
@blueprint.input(Window, location="query", arg_name="window")
@blueprint.output(Scans)
def list_watches(window: Window) -> Scans:
    """Watches, newest first."""
    return _listed(window, watch=True)


@blueprint.get("/scans/<int:id>")
@blueprint.output(Scan)
def get(id: int) -> Scan:
    """A scan's state, progress, counts and cost."""
    return scans.get_scan(current().store, id)


@blueprint.get("/scans/<int:id>/targets")
@blueprint.output(Targets)
def targets(id: int) -> Targets:
    """How each link or file of a scan fared."""
    return Targets(targets=scans.list_targets(current().store, id))


@blueprint.get("/scans/<int:id>/export")
@blueprint.input(Export, location="query", arg_name="query")
@blueprint.doc(responses=file_response(*get_args(Format)))
def export(id: int, query: Export) -> Response:
    """Every comment of a scan, with its verdict."""
    chunks = exports.stream_scan(current().store, id, query.format, flagged_only=query.flagged_only)
    return download(chunks, f"tirai-scan-{id}", query.format)


@blueprint.post("/scans/<int:id>/pause")
@blueprint.output(Scan)
def pause(id: int) -> Scan:
    """Stop collecting until resumed."""
    return scans.pause_scan(current().store, id)


@blueprint.post("/scans/<int:id>/cancel")
@blueprint.output(Scan)
def cancel(id: int) -> Scan:
    """End a scan, and keep what it has collected."""
    return scans.cancel_scan(current().store, id)


@blueprint.post("/scans/<int:id>/resume")
@blueprint.input(Resumption, location="query", arg_name="query")
@blueprint.output(Scan)
def resume(id: int, query: Resumption) -> Scan:
    """Carry on from where a paused, cancelled or failed scan stopped."""
    return scans.resume_scan(current().store, id, x_budget=query.x_budget)


@blueprint.delete("/scans/<int:id>")
@blueprint.output({}, status_code=204)
def delete(id: int) -> str:
    """Delete a scan and its comments."""
    scans.delete_scan(current().store, id)
    return ""


@blueprint.get("/usage")
@blueprint.output(schema_of(budgets.Usage))
def usage() -> budgets.Usage:
    """Today's use of YouTube's quota, and X's cost."""
    return budgets.today(current().store)


def _created(scan: Scan) -> tuple[Scan, dict[str, str]]:
    return scan, {"Location": f"/v1/scans/{scan.id}"}


def _listed(window: Window, watch: bool | None) -> Scans:
    store = current().store
    found = scans.list_scans(store, watch=watch, limit=window.limit, offset=window.offset)
    return Scans(scans=found, total=scans.count_scans(store, watch))
