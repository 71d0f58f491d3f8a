import socket

import sqlalchemy as sa
from prometheus_client.parser import text_string_to_metric_families

from tirai_worker.runner import run_until_idle


def scrape(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_counts_requests_by_route_and_what_is_stored(client, owner, store):
    missing = ("tirai_http_requests_total", "/v1/scans/<int:id>", "404")
    before = scrape(client).get(missing, 0)
    owner.get("/v1/scans/7")
    owner.get("/v1/scans/8")
    owner.post("/v1/scans/page", json={"comments": [{"text": "dasar goblok lu"}, {"text": "halo"}]})
    assert scrape(client)["tirai_backlog", "comments"] == 2
    run_until_idle(store)
    found = scrape(client)
    assert found[missing] == before + 2
    assert found["tirai_scans", "done"] == found["tirai_flagged_comments",] == 1
    assert found["tirai_database_up",] == 1


def test_with_its_services_down_the_server_says_so_and_still_judges(make_app, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        app = make_app(redis_url=f"redis://127.0.0.1:{closed.getsockname()[1]}")
        store, client = app.extensions["tirai"].store, app.test_client()
        store.close()
        store.engine = sa.create_engine(f"sqlite:///{tmp_path}/gone/tirai.db")
        found = scrape(client)
    assert found["tirai_database_up",] == found["tirai_redis_up",] == 0
    assert client.get("/healthz").status_code == 503
    assert client.post("/v1/classify", json={"texts": ["halo"]}).status_code == 200
