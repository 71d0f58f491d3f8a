"""The OpenAPI document, at /openapi.json."""

import json
import re
from typing import Any

from apiflask import APIFlask
from flask import current_app
from pydantic.json_schema import models_json_schema

from tirai_api.auth import access_of, public
from tirai_api.errors import Error
from tirai_api.perspective.refusals import PATHS as GOOGLE_PATHS
from tirai_api.perspective.refusals import GoogleError

_SCHEMAS = "#/components/schemas/"
# APIFlask files a nested model once for each parent, as `Parent.Child`.
_NESTED_NAME = re.compile(rf'(?<="{_SCHEMAS})\w+\.')


def register(app: APIFlask) -> None:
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
    app.spec_processor(_finish)


def _finish(spec: Any) -> dict[str, Any]:
    spec = json.loads(_NESTED_NAME.sub("", json.dumps(spec)))
    named = spec["components"]["schemas"]
    errors: list[Any] = [(Error, "validation"), (GoogleError, "validation")]
    schemas = models_json_schema(errors, ref_template=_SCHEMAS + "{model}")[1]["$defs"]
    schemas |= {name.rpartition(".")[2]: schema for name, schema in named.items()}
    spec["components"]["schemas"] = schemas
    views = {name.replace(".", "_"): view for name, view in current_app.view_functions.items()}
    for path, operations in spec["paths"].items():
        form = GoogleError if path.startswith(GOOGLE_PATHS) else Error
        failure = {"application/json": {"schema": {"$ref": _SCHEMAS + form.__name__}}}
        for operation in operations.values():
            operation["responses"]["default"] = {"description": "An error", "content": failure}
            if scope := access_of(views[operation["operationId"].partition("_")[2]]).scope:
                operation["security"] = [{"key": [scope]}]
    return spec
