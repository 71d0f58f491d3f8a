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
from tirai_worker import budgets, health, scans
from tirai_worker.actions import audit
from tirai_worker.actions.kinds import KINDS
from tirai_worker.credentials import status
from tirai_worker.review import queue
from tirai_worker.store import now

_PAGE = 25
_SCANS_OFFERED = 20
_FAILURE_SHOWN = timedelta(hours=1)
_NOT_DONE = ("pending", "sending", "failed", "cancelled")  # in the order that actions pass them

blueprint = Blueprint("review", __name__, url_prefix="/review")


@blueprint.get("")
def page(outcome: object = None) -> str:
    store, chosen = current().store, chosen_filter()
    stamp = _stamp(chosen)  # before the page, so that nothing can arrive unnoticed in between
    found = queue.page(store, chosen, after=request.args.get("after"), limit=_PAGE)
    offered = scans.list_scans(store, limit=_SCANS_OFFERED)
    if chosen.scan_id is not None and chosen.scan_id not in (scan.id for scan in offered):
        offered.append(scans.get_scan(store, chosen.scan_id))
    pending, sending, failed, cancelled = map(_latest, _NOT_DONE)
    given_up = max((entry.id for entry in (failed, cancelled) if entry), default=0)
    return render_template(
        "review.html",
        filter=chosen,
        page=found,
        total=None if chosen.status == "all" else queue.count(store, chosen),
        scans=offered,
        logins={each.platform for each in status.connections(store) if each.login},
        pending=pending,
        failed=failed if failed and _still_matters(failed) else None,
        confirmed_after=None if pending or sending else given_up,  # all later actions are done
        usage=budgets.today(store),
        kinds=KINDS,
        stamp=stamp,
        outcome=outcome,
        link=lambda endpoint="review.page", **changes: link(chosen, endpoint, **changes),
    )


@blueprint.get("/stamp")
def stamp() -> Response:
    """Cheap to ask for every second; it changes when the queue may have."""
    return Response(_stamp(chosen_filter()), mimetype="text/plain")


@blueprint.get("/<int:id>/words")
def words(id: int) -> str:
    """A comment with its driving words marked. Finding them is slow, so it waits to be opened."""
    return render_template("parts/words.html", item=queue.get(current().store, id))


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
    last = _latest(None)
    news = last and (last.id, last.state, last.error_code)
    return f"{queue.count(store, scope)} {health.backlog(store)['actions']} {news}"


def _latest(state: str | None) -> audit.Entry | None:
    return next(iter(audit.log(current().store, state=state, limit=1).entries), None)


def _still_matters(failed: audit.Entry) -> bool:
    """A failure reopens its comment, and is news until that is decided again."""
    if not (failed.comment_id and failed.text and failed.finished_at):
        return False
    is_recent = now() - failed.finished_at < _FAILURE_SHOWN
    return is_recent and not queue.get(current().store, failed.comment_id, explain=False).decision
