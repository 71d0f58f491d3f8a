"""Requests generated from the OpenAPI document, valid and invalid, against a store with data."""

import json
import os
import re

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
    assert "security" not in document["paths"]["/healthz"]["get"]


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode), ids=lambda mode: mode.value)
def test_no_request_gets_a_5xx_or_an_undescribed_answer(app, store, owner, mode):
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
