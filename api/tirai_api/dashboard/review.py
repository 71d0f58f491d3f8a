"""The review queue."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any

from flask import Blueprint, Response, render_template, request
from pydantic import ValidationError

from tirai.errors import TiraiError
from tirai_api.context import current
from tirai_api.dashboard.language import gettext
from tirai_api.dashboard.navigation import to
from tirai_api.v1.selection import Filter
from tirai_worker import health, scans
from tirai_worker.actions import audit
from tirai_worker.actions.kinds import KINDS
from tirai_worker.credentials import status
from tirai_worker.review import queue
from tirai_worker.store import now

_PAGE = 25
_SCANS_OFFERED = 20
_FAILURE_SHOWN = timedelta(minutes=15)

blueprint = Blueprint("review", __name__, url_prefix="/review")


@blueprint.get("")
def page(outcome: object = None) -> str:
    store, chosen = current().store, chosen_filter()
    stamp = _stamp(chosen)  # before the page, so that nothing can arrive unnoticed in between
    found = queue.page(store, chosen, after=request.args.get("after"), limit=_PAGE, explain=True)
    offered = scans.list_scans(store, limit=_SCANS_OFFERED)
    if chosen.scan_id is not None and chosen.scan_id not in (scan.id for scan in offered):
        offered.append(scans.get_scan(store, chosen.scan_id))
    failed = audit.log(store, state="failed", limit=1).entries
    return render_template(
        "review.html",
        filter=chosen,
        page=found,
        total=None if chosen.status == "all" else queue.count(store, chosen),
        scans=offered,
        logins={each.platform for each in status.connections(store) if each.login},
        pending=next(iter(audit.log(store, state="pending", limit=1).entries), None),
        failed=next((e for e in failed if _is_recent(e)), None),
        kinds=KINDS,
        stamp=stamp,
        outcome=outcome,
        link=lambda endpoint="review.page", **changes: link(chosen, endpoint, **changes),
    )


@blueprint.get("/stamp")
def stamp() -> Response:
    """Cheap to ask for every second; it changes when the queue may have."""
    return Response(_stamp(chosen_filter()), mimetype="text/plain")


def chosen_filter(**defaults: str) -> queue.Filter:
    given = {name: value for name in Filter.model_fields if (value := request.args.get(name))}
    try:
        return Filter.model_validate(defaults | given).chosen()
    except ValidationError as error:
        field = {"field": error.errors()[0]["loc"][0]}
        raise TiraiError(gettext("The filter “%(field)s” is not valid.") % field) from None


def link(chosen: queue.Filter, endpoint: str, **changes: Any) -> str:
    """An address that keeps the filter, but for `changes`."""
    values = asdict(chosen) | changes
    return to(endpoint, **{name: value for name, value in values.items() if value})


def _stamp(chosen: queue.Filter) -> str:
    store = current().store
    scope = queue.Filter(chosen.scan_id, "all" if chosen.status == "all" else "flagged")
    latest = [
        (entry.id, entry.state, entry.error_code) for entry in audit.log(store, limit=1).entries
    ]
    return f"{queue.count(store, scope)} {health.backlog(store)['actions']} {latest}"


def _is_recent(entry: audit.Entry) -> bool:
    return entry.finished_at is not None and now() - entry.finished_at < _FAILURE_SHOWN
