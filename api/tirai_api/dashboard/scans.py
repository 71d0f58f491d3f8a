"""Starting scans and watches, following them, and stopping them."""

import math
from typing import Any

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tirai.errors import TiraiError
from tirai.verdict import SENSITIVITIES
from tirai_api import limits
from tirai_api.context import current
from tirai_api.dashboard import forms
from tirai_api.dashboard.language import gettext, told
from tirai_api.dashboard.navigation import back, see
from tirai_worker import budgets, health, scans, uploads
from tirai_worker.collectors.services import most_for_a_post
from tirai_worker.collectors.targets import split_targets
from tirai_worker.review import queue, reports
from tirai_worker.review.filters import check_choice
from tirai_worker.store import StoreError

_PAGE = 20
_TARGETS_SHOWN = 20
_TARGETS_A_PAGE = 500
_MOST_DOLLARS = 10**6

blueprint = Blueprint("scans", __name__, url_prefix="/scans")


@blueprint.get("")
def index() -> str:
    store = current().store
    watch = {"watches": True, "scans": False}.get(request.args.get("only", ""))
    page = _page_number()
    found = scans.list_scans(store, watch=watch, limit=_PAGE + 1, offset=(page - 1) * _PAGE)
    return render_template("scans.html", scans=found[:_PAGE], page=page, more=len(found) > _PAGE)


@blueprint.get("/new")
def new(error: TiraiError | None = None) -> str:
    settings = current().settings
    posts = 1000 // most_for_a_post(names=settings.x_author_names)
    return render_template("new_scan.html", error=error, settings=settings, posts_a_dollar=posts)


@blueprint.post("/new")
@limits.body_limit(limits.UPLOAD_BYTES)
def create() -> ResponseReturnValue:
    store, column = current().store, request.form.get("column", "").strip() or None
    try:
        options = _options()
        sent: list[Any] = [file for file in request.files.getlist("files") if file.filename]
        files = [uploads.save_upload(store, f.filename, f.stream, column=column) for f in sent]
        links = split_targets(request.form.get("links", ""))
        scan = scans.create_scan(store, links, options, files=files)
    except StoreError:
        raise
    except TiraiError as error:
        return new(error), 400
    return see(url_for(".show", id=scan.id))


@blueprint.post("/sample")
def sample() -> ResponseReturnValue:
    return see(url_for(".show", id=scans.create_sample_scan(current().store).id))


@blueprint.get("/<int:id>")
def show(id: int) -> str:
    store = current().store
    scan, targets = scans.get_scan(store, id), _troubled_first(id)
    return render_template(
        "scan.html",
        scan=scan,
        targets=targets[:_TARGETS_SHOWN],
        platforms={target.platform for target in targets} & {"youtube", "x"},
        stuck=next((target for target in targets if target.reason == scan.reason), None),
        noticed=sum(len(target.notices) for target in targets),
        actionable=any(target.kind not in ("file", "sample", "none") for target in targets),
        sweeping=[t.source for t in targets if scan.watch and _is_in_first_sweep(t)],
        waiting=queue.count(store, queue.Filter(scan_id=id)),
        report=reports.report(store, id),
        usage=budgets.today(store),
        stalled=scan.state == "running" and _why_no_work(),
    )


@blueprint.get("/<int:id>/targets")
def targets(id: int) -> str:
    scan = scans.get_scan(current().store, id)
    page = _page_number()
    rest = _troubled_first(id)[(page - 1) * _TARGETS_A_PAGE :]
    shown, more = rest[:_TARGETS_A_PAGE], len(rest) > _TARGETS_A_PAGE
    return render_template("targets.html", scan=scan, targets=shown, page=page, more=more)


@blueprint.post("/<int:id>/<any(pause, cancel, resume):change>")
@forms.complains
def control(id: int, change: str) -> ResponseReturnValue:
    store = current().store
    if change == "resume":
        scans.resume_scan(store, id, x_budget=forms.amount("x_budget", _MOST_DOLLARS))
    else:
        (scans.pause_scan if change == "pause" else scans.cancel_scan)(store, id)
    return back()


@blueprint.route("/<int:id>/delete", methods=["GET", "POST"])
def delete(id: int) -> ResponseReturnValue:
    store = current().store
    if request.method != "POST":
        return render_template("delete_scan.html", scan=scans.get_scan(store, id))
    scans.delete_scan(store, id)
    forms.succeed(gettext("The scan and its comments are deleted."))
    return see(url_for(".index"))


def _page_number() -> int:
    return max(request.args.get("page", 1, type=int), 1)


def _options() -> scans.ScanOptions:
    form, most = request.form, forms.amount("max_comments", 10**9)
    check_choice("sensitivity", sensitivity := form.get("sensitivity", "balanced"), SENSITIVITIES)
    return scans.ScanOptions.model_validate(
        {
            "name": form.get("name", "")[:200],
            "sensitivity": sensitivity,
            "watch": bool(form.get("watch")),
            "max_comments": most and math.ceil(most),
            "x_budget": forms.amount("x_budget", _MOST_DOLLARS),
        }
    )


def _is_in_first_sweep(target: scans.Target) -> bool:
    has_threads = target.platform == "youtube" and target.kind != "chat"
    is_under_way = target.state == "running" and target.collected > 0
    return has_threads and is_under_way and target.caught_up_at is None


def _why_no_work() -> str | None:
    """With Redis, only workers move a scan on."""
    try:
        if current().settings.redis_url and not health.worker_count(current().store):
            return gettext(
                "No worker is running, so this scan waits. Start one with `tirai worker`."
            )
    except TiraiError as error:
        return told(error)
    return None


def _troubled_first(scan_id: int) -> list[scans.Target]:
    targets = scans.list_targets(current().store, scan_id)
    return sorted(targets, key=lambda t: (t.state != "failed", not (t.reason or t.notices)))
