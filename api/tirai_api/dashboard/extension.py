"""Getting the browser extension, and the keys that connect it."""

from pathlib import Path

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tirai_api.context import current
from tirai_api.dashboard import forms
from tirai_api.dashboard.navigation import see
from tirai_worker import keys

_BUILT = Path(__file__).parents[3] / "extension" / "dist"  # when Tirai runs from a checkout

blueprint = Blueprint("extension", __name__, url_prefix="/extension")


@blueprint.get("")
def guide(token: str | None = None) -> str:
    return render_template(
        "extension.html",
        built=_BUILT if (_BUILT / "chrome" / "manifest.json").exists() else None,
        keys=_browser_keys(),
        token=token,
    )


@blueprint.post("")
def create_key() -> str:
    """The key is in this answer alone, and never in a cookie or an address."""
    name = request.form.get("name", "").strip()[:100] or "browser"
    return guide(keys.create_key(current().store, name, "submit"))


@blueprint.post("/keys/<int:id>/revoke")
@forms.complains
def revoke_key(id: int) -> ResponseReturnValue:
    if any(key.id == id for key in _browser_keys()):
        keys.revoke_key(current().store, id)
    return see(url_for(".guide"))


def _browser_keys() -> list[keys.Key]:
    found = keys.list_keys(current().store)
    return [key for key in found if key.scope == "submit" and not key.revoked_at]
