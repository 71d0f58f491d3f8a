"""The report on all scans, and the evidence report for printing."""

from flask import Blueprint, render_template

from tirai_api.context import current
from tirai_api.dashboard.formats import zone
from tirai_api.dashboard.review import chosen_filter
from tirai_worker import scans
from tirai_worker.review import reports

blueprint = Blueprint("reports", __name__)


@blueprint.get("/report")
def overall() -> str:
    return render_template("report.html", report=reports.report(current().store))


@blueprint.get("/evidence")
def evidence() -> str:
    store, chosen = current().store, chosen_filter(status="flagged")
    return render_template(
        "evidence.html",
        scan=None if chosen.scan_id is None else scans.get_scan(store, chosen.scan_id),
        filter=chosen,
        zone=zone(),
        evidence=reports.evidence(store, chosen),
        model=current().model.name,
    )
