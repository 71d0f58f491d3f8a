"""Verdicts on request. The texts are neither stored nor logged."""

from typing import Any, Literal, Self

from apiflask import APIBlueprint
from flask import Response, jsonify
from pydantic import BaseModel, Field, model_validator

from tirai.verdict import Sensitivity
from tirai_api import limits
from tirai_api.auth import caller, needs
from tirai_api.context import VERSION, current
from tirai_api.errors import Failure
from tirai_api.metrics import CLASSIFIED
from tirai_api.wire import Body
from tirai_worker.keys import Scope
from tirai_worker.scans import MAX_POSTED

blueprint = APIBlueprint("classify", __name__)


class Comments(Body):
    texts: list[limits.Text] = Field(json_schema_extra={"maxItems": limits.TEXTS}, fail_fast=True)
    sensitivity: Sensitivity = "balanced"
    explain: bool = Field(default=False, description="Add the spans that drove each verdict.")
    authors: list[limits.Text | None] | None = Field(
        default=None, description="The name of each text's author.", fail_fast=True
    )

    @model_validator(mode="after")
    def _an_author_for_each_text(self) -> Self:
        if self.authors is not None and len(self.authors) != len(self.texts):
            raise ValueError("authors must be as long as texts")
        return self


class Detail(BaseModel):
    target: str
    categories: list[str]
    level: str


class Span(BaseModel):
    start: int
    end: int
    label: str
    weight: float


class Result(BaseModel):
    flagged: bool
    labels: list[str]
    scores: dict[str, float]
    detail: Detail | None
    spans: list[Span] = []
    rule: Literal["blocked_word", "allowed_word", "trusted_author", "author_name"] | None = None


class Results(BaseModel):
    model: str
    results: list[Result]


class Caller(BaseModel):
    scope: Scope
    name: str | None
    model: str
    version: str
    limits: dict[str, int]


@blueprint.post("/classify")
@needs("classify")
@blueprint.input(Comments, arg_name="body")
@blueprint.output(Results)
def classify(body: Comments) -> Response:
    """Judge comments, with the owner's rules."""
    _check_size(body)
    context = current()
    results = context.classify(
        body.texts, body.sensitivity, explain=body.explain, authors=body.authors
    )
    CLASSIFIED.inc(len(results))
    return jsonify(model=context.model.name, results=results)


@blueprint.get("/me")
@needs("classify")
@blueprint.output(Caller)
def me() -> dict[str, Any]:
    """What the key may do, and the limits on a request."""
    key = caller()
    return {
        "scope": key.scope if key else "classify",
        "name": key.name if key else None,
        "model": current().model.name,
        "version": VERSION,
        "limits": {
            "texts": limits.TEXTS,
            "text_characters": limits.TEXT_CHARACTERS,
            "explained_texts": limits.EXPLAINED_TEXTS,
            "explained_characters": limits.EXPLAINED_CHARACTERS,
            "body_bytes": limits.BODY_BYTES,
            "page_comments": MAX_POSTED,
            "page_bytes": limits.PAGE_BYTES,
        },
    }


def _check_size(body: Comments) -> None:
    most = limits.EXPLAINED_TEXTS if body.explain else limits.TEXTS
    if len(body.texts) > most:
        raise Failure(413, f"texts: send at most {most} in one request, not {len(body.texts)}.")
    if body.explain and sum(map(len, body.texts)) > limits.EXPLAINED_CHARACTERS:
        raise Failure(413, f"texts: explain takes {limits.EXPLAINED_CHARACTERS} characters in all.")
    for field, values in (("texts", body.texts), ("authors", body.authors or ())):
        for number, value in enumerate(values):
            limits.check_text(f"{field}.{number}", value)
