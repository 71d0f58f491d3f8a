"""Requests generated from the OpenAPI document, valid and invalid, against a store with data."""

import json
import os
import re
from itertools import product
from urllib.parse import urlencode

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.specs.openapi.checks import response_schema_conformance

from tirai_worker import keys
from tirai_worker.runner import run_until_idle

EXAMPLES = int(os.environ.get("TIRAI_TEST_EXAMPLES", 3))


def test_the_document_is_valid_and_names_each_routes_scope(client):
    document = client.get("/openapi.json").json
    schemathesis.openapi.from_dict(document).validate()
    referred = set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(document)))
    assert referred <= set(document["components"]["schemas"])
    assert document["paths"]["/v1/scans/page"]["post"]["security"] == [{"key": ["submit"]}]
    export = document["paths"]["/v1/scans/{id}/export"]["get"]
    assert "text/csv" in export["responses"]["200"]["content"]
    assert "security" not in document["paths"]["/healthz"]["get"]


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode), ids=lambda mode: mode.value)
def test_no_request_gets_a_5xx_or_an_undescribed_answer(youtube, x, app, store, owner, mode):
    owner.post("/v1/scans/sample")
    run_until_idle(store)
    headers = {"Authorization": f"Bearer {keys.create_key(store, 'test', 'owner')}"}
    checks = [schemathesis.checks.not_a_server_error, response_schema_conformance]
    schema = schemathesis.openapi.from_wsgi("/openapi.json", app)
    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in sorted(operations, key=lambda operation: operation.method == "delete"):
        if mode.is_negative and not (operation.body or operation.query):
            continue

        @settings(
            max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
        )
        @given(operation.as_strategy(mode))
        def call(case):
            case.call_and_validate(headers=headers, checks=checks)

        call()


ODD_VALUES = {str: ["a\0b", "\ud83d", "x:search:\ud83d\0"], int: [-1, 2**31, 2**63, 10**400]}
FILTER = {"scan_id": 1, "container_id": "a", "author": "a", "search": "a", "group": "1"}
SELECTION = {"ids": [1], "groups": ["1"], "filter": FILTER}
COMMENT = dict.fromkeys(["text", "id", "author", "author_id", "parent_id", "url"], "a")
GOOGLE = {"comment": {"text": "a"}, "languages": ["id"], "clientToken": "a"}
BODIES = {
    "/v1/classify": {"texts": ["a"], "authors": ["a"], "explain": True},
    "/v1/scans/page": {"comments": [COMMENT], "url": "a", "title": "a", "platform": "x"},
    "/v1/decisions": SELECTION | {"decision": "confirmed"},
    "/v1/actions/preview": SELECTION | {"action": "hold", "seconds": 1},
    "/v1/actions/undo": {"ids": [1]},
    "/v1/automatic-rules": {"label": "any", "action": "hold", "scan_id": 1},
    "/v1/rules": {"kind": "trusted_author", "value": "a"},
    "/v1/corrections": {"text": "a", "labels": []},
    "/v1/scans": {"targets": ["a"], "name": "a", "max_comments": 1, "x_budget": 1},
    "/v1alpha1/comments:analyze": GOOGLE | {"requestedAttributes": {"INSULT": {}}},
}


def spoiled(value):
    """Copies of a body, each with one odd value."""
    if isinstance(value, dict):
        return [value | {key: odd} for key in value for odd in spoiled(value[key])]
    if isinstance(value, list):
        return [[odd] for item in value for odd in spoiled(item)]
    return ODD_VALUES.get(type(value), [])


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_nul_lone_surrogates_and_huge_numbers_get_no_5xx(request, make_app, client_with, database):
    url = request.getfixturevalue("postgres_url") if database == "postgresql" else None
    app = make_app(database_url=url)
    owner = client_with(app, "owner")
    owner.post("/v1/scans/sample")
    run_until_idle(app.extensions["tirai"].store)
    for path, valid in BODIES.items():
        for body in spoiled(valid):
            assert owner.post(path, data=json.dumps(body)).status_code < 500, (path, body)
    for query in spoiled(FILTER | {"after": "a"}):
        encoded = urlencode(query, errors="surrogatepass")
        assert owner.get(f"/v1/comments?{encoded}").status_code < 500, query
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith("/v1/") and "<int:id>" in rule.rule:
            for method, number in product(rule.methods - {"OPTIONS"}, ODD_VALUES[int]):
                path = rule.rule.replace("<int:id>", str(number))
                assert owner.open(path, method=method, json={"enabled": False}).status_code == 404
