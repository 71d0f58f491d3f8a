"""The owner's words and authors, and the rules that act by themselves."""

import re

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tirai_api.context import current
from tirai_api.dashboard import forms
from tirai_api.dashboard.language import gettext
from tirai_api.dashboard.navigation import see
from tirai_worker import scans
from tirai_worker.actions import automatic
from tirai_worker.credentials import status
from tirai_worker.review import rules

_SCANS_OFFERED = 20

blueprint = Blueprint("rules", __name__, url_prefix="/rules")


@blueprint.get("")
def index() -> str:
    store = current().store
    return render_template(
        "rules.html",
        rules=rules.list_rules(store),
        automatic=automatic.list_rules(store),
        actions=automatic.ACTIONS,
        watches=scans.list_scans(store, watch=True, limit=_SCANS_OFFERED),
    )


@blueprint.post("")
@forms.complains
def add() -> ResponseReturnValue:
    values = [value for value in re.split("[,\n]", request.form.get("value", "")) if value.strip()]
    for value in values or [""]:
        rules.add(current().store, request.form.get("kind", ""), value)
    forms.succeed(gettext("Saved. Comments that you have not decided on are being judged again."))
    return see(url_for(".index"))


@blueprint.post("/<int:id>/remove")
@forms.complains
def remove(id: int) -> ResponseReturnValue:
    rules.remove(current().store, id)
    return see(url_for(".index"))


@blueprint.post("/automatic")
@forms.complains
def create_automatic() -> ResponseReturnValue:
    form = request.form
    rule = automatic.create(
        current().store,
        form.get("label", ""),
        (forms.amount("percent", 100) or 90) / 100,
        form.get("action", "default"),
        form.get("scan_id", type=int),
    )
    return see(url_for(".preview", id=rule.id))


@blueprint.get("/automatic/<int:id>")
def preview(id: int) -> str:
    store = current().store
    return render_template(
        "preview.html",
        preview=automatic.preview(store, id),
        has_login=any(each.login for each in status.connections(store)),
    )


@blueprint.post("/automatic/<int:id>/<any(on, off, remove):change>")
@forms.complains
def change_automatic(id: int, change: str) -> ResponseReturnValue:
    if change == "remove":
        automatic.remove(current().store, id)
    else:
        automatic.enable(current().store, id, change == "on")
    return see(url_for(".index", _anchor="automatic"))
