"""JSON in and out, and the base of every request's schema."""

import json
from collections.abc import Iterable
from dataclasses import is_dataclass
from functools import cache, reduce
from operator import or_
from types import GenericAlias, UnionType
from typing import Any, Literal, NoReturn, get_args, get_origin, get_type_hints, is_typeddict

import flask
import orjson
from flask.json.provider import JSONProvider
from pydantic import BaseModel, ConfigDict, create_model
from werkzeug.exceptions import BadRequest

from tirai.files import MEDIA_TYPES

Format = Literal["jsonl", "csv", "xlsx"]


class Body(BaseModel):
    """An unknown field is refused, because a misspelt filter must never widen an action."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Json(JSONProvider):
    def dumps(self, obj: Any, **kwargs: Any) -> str:
        return orjson.dumps(obj).decode()

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        """Unlike orjson, takes the lone surrogates that JavaScript makes of a cut emoji."""
        try:
            return json.loads(s)
        except RecursionError:
            raise ValueError("it is nested too deeply") from None


class Request(flask.Request):
    def get_data(self, *args: Any, **kwargs: Any) -> Any:
        """Werkzeug cuts a chunked body at the limit, and objects only to a further read."""
        data = super().get_data(*args, **kwargs)
        if self.content_length is None:
            self.stream.read(1)
        return data

    def on_json_loading_failed(self, e: ValueError | None) -> NoReturn:
        raise BadRequest(f"The body is not valid JSON: {e}" if e else "The body must be JSON.")


@cache
def schema_of(result: type) -> type[BaseModel]:
    """A service's dataclass, or a TypedDict, as a response schema."""
    fields: dict[str, Any] = {name: _schemas(hint) for name, hint in get_type_hints(result).items()}
    config = ConfigDict(from_attributes=True, defer_build=True)
    return create_model(result.__name__, __config__=config, **fields)


def _schemas(hint: Any) -> Any:
    if is_dataclass(hint) or is_typeddict(hint):
        return schema_of(hint)
    if get_origin(hint) is list:
        return GenericAlias(list, _schemas(*get_args(hint)))
    if get_origin(hint) is UnionType:
        return reduce(or_, map(_schemas, get_args(hint)))
    return hint


def download(chunks: Iterable[bytes], name: str, format: str) -> flask.Response:
    """A response that the browser saves as `name.format`."""
    headers = {"Content-Disposition": f'attachment; filename="{name}.{format}"'}
    return flask.Response(chunks, content_type=MEDIA_TYPES[format], headers=headers)


def file_response(*formats: str) -> dict[Any, Any]:
    """What the OpenAPI document says of a `download`."""
    content: dict[str, Any] = {MEDIA_TYPES[format].partition(";")[0]: {} for format in formats}
    return {200: {"description": "A file", "content": content}}
