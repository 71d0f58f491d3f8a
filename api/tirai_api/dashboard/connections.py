"""Connecting YouTube and X: the key that reads, and the login that acts."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tirai.errors import TiraiError
from tirai_api.context import current
from tirai_api.dashboard import forms
from tirai_api.dashboard.language import gettext, told
from tirai_api.dashboard.navigation import see, to
from tirai_worker import budgets, scans
from tirai_worker.collectors.client import NAMES
from tirai_worker.credentials import oauth, status, vault
from tirai_worker.credentials.connections import connection

_PLATFORM = "/<any(youtube, x):platform>"

blueprint = Blueprint("connections", __name__, url_prefix="/connections")


@blueprint.get("")
def index() -> str:
    store = current().store
    return render_template(
        "connections.html", connections=status.connections(store), usage=budgets.today(store)
    )


@blueprint.get(_PLATFORM)
def guide(platform: str) -> str:
    found = connection(current().store, platform)
    return render_template(f"{platform}.html", connection=found, callback=_callback(platform))


@blueprint.post(f"{_PLATFORM}/key")
@forms.complains
def save_key(platform: str) -> ResponseReturnValue:
    check = status.save_tested_key(current().store, platform, request.form.get("key", ""))
    if check.state == "ok":
        forms.succeed(gettext("The key works, and is saved."))
    else:
        forms.complain(gettext("The key is saved, but its test failed.") + " " + told(check.advice))
    return _carry_on(platform, url_for(".guide", platform=platform))


@blueprint.post(f"{_PLATFORM}/client")
@forms.complains
def save_client(platform: str) -> ResponseReturnValue:
    store, form, file = current().store, request.form, request.files.get("file")
    if file and platform == "youtube":
        oauth.save_client_file(store, file.read())
    else:
        oauth.save_client(store, platform, form.get("client_id", ""), form.get("client_secret"))
    return see(url_for(".guide", platform=platform, _anchor="sign-in"))


@blueprint.post(f"{_PLATFORM}/login")
@forms.complains
def begin(platform: str) -> ResponseReturnValue:
    return see(oauth.begin(current().store, platform, _callback(platform)))


@blueprint.get(f"{_PLATFORM}/callback")
def callback(platform: str) -> ResponseReturnValue:
    given = request.args
    try:
        if "code" not in given:
            raise TiraiError(gettext("The sign-in was cancelled or refused. Nothing has changed."))
        oauth.finish(current().store, platform, given.get("state", ""), given["code"])
    except TiraiError as error:
        forms.complain(told(error))
        return see(url_for(".guide", platform=platform))
    forms.succeed(gettext("%(platform)s is connected.") % {"platform": NAMES[platform]})
    return _carry_on(platform, to("home.overview"))


@blueprint.post(f"{_PLATFORM}/forget/<any(key, login):what>")
def forget(platform: str, what: str) -> ResponseReturnValue:
    (vault.forget_key if what == "key" else oauth.disconnect)(current().store, platform)
    return see(url_for(".guide", platform=platform))


@blueprint.post("/check")
def check() -> ResponseReturnValue:
    tried = [each for each in status.check(current().store) if each.state != "missing"]
    for each in tried:
        if each.state != "ok":
            forms.complain(told(each.advice))
    if all(each.state == "ok" for each in tried):
        forms.succeed(gettext("Every saved key and sign-in works."))
    return see(url_for(".index"))


def _callback(platform: str) -> str:
    return url_for(".callback", platform=platform, _external=True)


def _carry_on(platform: str, otherwise: str) -> ResponseReturnValue:
    """To the scan that was waiting for this, if one was."""
    if resumed := scans.resume_for_access(current().store, platform):
        return see(to("scans.show", id=resumed[-1]))
    return see(otherwise)
