"""The OpenAPI document, at /openapi.json."""

import json
import re
from typing import Any

from apiflask import APIFlask

from tirai_api.auth import access_of, public
from tirai_api.errors import Error

# APIFlask files a nested model once for each parent, as `Parent.Child`.
_NESTED_NAME = re.compile(r'(?<="#/components/schemas/)\w+\.')


def register(app: APIFlask) -> None:
    """Call it after the routes are in place."""
    app.config.update(
        OPENAPI_VERSION="3.1.0",
        DESCRIPTION="Moderation for Indonesian comments: hate speech, abuse and gambling spam.",
        SECURITY_SCHEMES={"key": {"type": "http", "scheme": "bearer"}},
        AUTO_OPERATION_ID=True,
        AUTO_SERVERS=False,
        AUTO_404_RESPONSE=False,
        AUTO_VALIDATION_ERROR_RESPONSE=False,
        VALIDATION_ERROR_STATUS_CODE=400,
    )
    public(app.view_functions["openapi.spec"])
    for view in app.view_functions.values():
        if (scope := access_of(view).scope) and hasattr(view, "_spec"):
            app.doc(security=[{"key": [scope]}])(view)
    app.config["AUTO_AUTH_ERROR_RESPONSE"] = False
    app.spec_processor(_finish)


def _finish(spec: dict[str, Any]) -> dict[str, Any]:
    spec = json.loads(_NESTED_NAME.sub("", json.dumps(spec)))
    named = spec["components"]["schemas"]
    error = Error.model_json_schema(ref_template="#/components/schemas/{model}")
    schemas = error.pop("$defs") | {"Error": error}
    # Nested models come last, so that one replaces a wrapper that has its name.
    for name in sorted(named, key=lambda name: "." in name):
        schemas[name.rpartition(".")[2]] = named[name]
    spec["components"]["schemas"] = schemas
    failure = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in spec["paths"].values():
        for operation in operations.values():
            operation["responses"]["default"] = {"description": "An error", "content": failure}
    return spec
