"""The log of actions, with undo and retry."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from tirai_api.context import current
from tirai_api.dashboard import forms
from tirai_api.dashboard.language import gettext
from tirai_api.dashboard.navigation import back
from tirai_worker.actions import audit, requests

blueprint = Blueprint("audit", __name__, url_prefix="/log")


@blueprint.get("")
def log() -> str:
    state, before = request.args.get("state") or None, request.args.get("before", type=int)
    found = audit.log(current().store, state=state, before=before)
    return render_template("log.html", log=found, state=state, before=before)


@blueprint.post("/undo")
@forms.complains
def undo() -> ResponseReturnValue:
    requests.undo(current().store, forms.ids("actions"))
    forms.succeed(gettext("Undoing. The log shows when the platform has confirmed it."))
    return back()


@blueprint.post("/retry")
@forms.complains
def retry() -> ResponseReturnValue:
    if requests.retry(current().store, forms.ids("actions")):
        forms.succeed(gettext("Trying again, as new entries in the log."))
    else:
        forms.complain(gettext("Nothing to try again: a later action has replaced it."))
    return back()
