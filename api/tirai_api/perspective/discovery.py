"""The discovery document, from which Google's client libraries build themselves."""

from typing import Any

from pydantic.json_schema import models_json_schema

from tirai_api.perspective import messages

VERSION = "v1alpha1"

_METHODS = {
    "analyze": (messages.AnalyzeCommentRequest, messages.AnalyzeCommentResponse),
    "suggestscore": (messages.SuggestCommentScoreRequest, messages.SuggestCommentScoreResponse),
}


def document(root_url: str) -> dict[str, Any]:
    models: list[Any] = [model for pair in _METHODS.values() for model in pair]
    _, found = models_json_schema([(m, "validation") for m in models], ref_template="{model}")
    methods = {
        name: {
            "id": f"commentanalyzer.comments.{name}",
            "path": f"{VERSION}/comments:{name}",
            "httpMethod": "POST",
            "parameters": {},
            "parameterOrder": [],
            "request": {"$ref": request.__name__},
            "response": {"$ref": response.__name__},
        }
        for name, (request, response) in _METHODS.items()
    }
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": f"commentanalyzer:{VERSION}",
        "name": "commentanalyzer",
        "version": VERSION,
        "title": "Tirai's comment analyzer",
        "protocol": "rest",
        "rootUrl": root_url,
        "baseUrl": root_url,
        "servicePath": "",
        "parameters": {name: {"type": "string", "location": "query"} for name in ("key", "alt")},
        "schemas": {name: {"id": name} | _schema(item) for name, item in found["$defs"].items()},
        "resources": {"comments": {"methods": methods}},
    }


def _schema(schema: dict[str, Any]) -> dict[str, Any]:
    """The part of a JSON Schema that discovery documents have words for."""
    schema = schema.get("anyOf", [schema])[0]
    plain = {key: schema[key] for key in ("$ref", "type", "description") if key in schema}
    for key in ("items", "additionalProperties"):
        if key in schema:
            plain[key] = _schema(schema[key])
    if "properties" in schema:
        plain["properties"] = {name: _schema(item) for name, item in schema["properties"].items()}
    return plain
