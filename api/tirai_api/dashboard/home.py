"""The first run, the overview, and what happens to the owner's data."""

from datetime import timedelta

from flask import Blueprint, render_template, request

from tirai_api import limits
from tirai_api.context import current
from tirai_worker import budgets, scans
from tirai_worker.credentials import status
from tirai_worker.review import corrections, queue, reports
from tirai_worker.store import now

_RECENT = 5
_WARNING = timedelta(days=7)

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def overview() -> str:
    store = current().store
    if not (recent := scans.list_scans(store, limit=_RECENT)):
        return start()
    return render_template(
        "overview.html",
        recent=recent,
        waiting=queue.count(store),
        judged=reports.count(store),
        usage=budgets.today(store),
        connections=status.connections(store),
        expiring=scans.list_expiring(store, now() + _WARNING),
    )


@blueprint.get("/start")
def start() -> str:
    return render_template("start.html", connections=status.connections(current().store))


@blueprint.post("/try")
def try_comment() -> str:
    """The verdict on a comment, as a piece of a page. Nothing is stored."""
    text = request.form.get("text", "")
    limits.check_text("text", text)
    (verdict,) = current().classify([text], explain=True)
    return render_template("parts/verdict.html", text=text, verdict=verdict)


@blueprint.get("/data")
def data() -> str:
    store = current().store
    return render_template(
        "data.html",
        expiring=scans.list_expiring(store),
        corrections=corrections.count(store),
        model=current().model.name,
    )
