"""Prometheus metrics, and a log line for each request that changed something or failed."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from apiflask import APIBlueprint
from flask import Flask, Response, g, request
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4 as CONTENT_TYPE
from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from tirai.errors import TiraiError
from tirai_api.auth import caller, needs
from tirai_api.context import current
from tirai_worker import budgets, health
from tirai_worker.store import Store
from tirai_worker.store.tables import scans

log = logging.getLogger(__name__)
blueprint = APIBlueprint("metrics", __name__)

REQUESTS = Counter("tirai_http_requests", "Requests answered.", ["route", "status"])
SECONDS = Histogram("tirai_http_request_seconds", "Time taken to answer.", ["route"])
CLASSIFIED = Counter("tirai_classified_comments", "Comments judged on request.")

_ONLY_JUDGING = ("classify.classify", "perspective.analyze")
_AS_TEXT: dict[Any, Any] = {200: {"description": "Metrics", "content": {"text/plain": {}}}}


def register(app: Flask) -> None:
    app.before_request(_start)
    app.after_request(_record)
    app.register_blueprint(blueprint)


@blueprint.get("/metrics")
@needs("classify")
@blueprint.doc(responses=_AS_TEXT)
def metrics() -> Response:
    """Prometheus metrics of this server's processes and of the whole installation."""
    registry = CollectorRegistry()
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)
    else:
        registry.register(REGISTRY)
    registry.register(_Installation(current().store))
    return Response(generate_latest(registry), content_type=CONTENT_TYPE)


class _Installation(Collector):
    """Read from the database and Redis at each scrape, so that it covers every worker."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield from _if_up("database", self._stored())
        if self.store.settings.redis_url:
            yield from _if_up("redis", self._workers())

    def _stored(self) -> Iterator[GaugeMetricFamily]:
        sums = (sa.func.sum(scans.c.comments), sa.func.sum(scans.c.flagged))
        query = sa.select(scans.c.state, sa.func.count(), *sums).group_by(scans.c.state)
        with self.store.read() as db:
            rows = db.execute(query).all()
        yield _by("tirai_scans", "Stored scans.", "state", {row[0]: row[1] for row in rows})
        yield GaugeMetricFamily("tirai_comments", "Stored comments.", sum(row[2] for row in rows))
        yield GaugeMetricFamily("tirai_flagged_comments", "Flagged.", sum(row[3] for row in rows))
        yield _by("tirai_backlog", "Work that waits.", "kind", health.backlog(self.store))
        usage = budgets.today(self.store)
        yield GaugeMetricFamily("tirai_youtube_units", "Quota used today.", usage.youtube_units)
        yield GaugeMetricFamily("tirai_x_dollars", "Spent on X today.", usage.x_dollars)

    def _workers(self) -> Iterator[GaugeMetricFamily]:
        yield GaugeMetricFamily("tirai_workers", "RQ workers.", health.worker_count(self.store))


def _if_up(service: str, gauges: Iterator[GaugeMetricFamily]) -> Iterator[GaugeMetricFamily]:
    up = False
    with suppress(TiraiError):
        yield from gauges
        up = True
    yield GaugeMetricFamily(f"tirai_{service}_up", "1 if it answered.", up)


def _by(name: str, meaning: str, label: str, values: dict[str, int]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge


def _start() -> None:
    g.started = time.perf_counter()


def _record(response: Response) -> Response:
    """Only the route's pattern is kept: a path or a query may hold a key or a comment."""
    route = request.url_rule.rule if request.url_rule else "unknown"
    seconds, status = time.perf_counter() - g.started, response.status_code
    REQUESTS.labels(route, status).inc()
    SECONDS.labels(route).observe(seconds)
    changed = request.method not in ("GET", "HEAD") and request.endpoint not in _ONLY_JUDGING
    level = logging.INFO if changed or status >= 500 else logging.DEBUG
    if log.isEnabledFor(level):
        key = caller()
        fields = {"method": request.method, "route": route, "status": status}
        fields |= {"ms": round(seconds * 1000), "key_id": key.id if key else None}
        log.log(level, "request", extra=fields)
    return response
