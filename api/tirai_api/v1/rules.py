"""What the owner teaches Tirai: rules and corrections."""

import io
from typing import Literal, get_args

from apiflask import APIBlueprint
from flask import Response
from pydantic import BaseModel, Field

from tirai_api import limits
from tirai_api.auth import needs
from tirai_api.context import current
from tirai_api.v1.selection import Label
from tirai_api.wire import Body, Format, download, file_response, schema_of
from tirai_worker.review import corrections, rules

blueprint = APIBlueprint("rules", __name__)


class NewRule(Body):
    kind: rules.Kind
    value: str = Field(description="A word or phrase; or an author's name, handle, id or link.")


class Rules(BaseModel):
    rules: list[rules.Rule]


class NewCorrection(Body):
    text: limits.Text
    labels: list[Label] = Field(description="The labels it should have; none if it is harmless.")
    platform: Literal["youtube", "x"] | None = Field(
        default=None, description="Text from X is not kept, as its terms forbid training on it."
    )


class Correction(BaseModel):
    id: int


class CorrectionsExport(Body):
    format: Format = "csv"


@blueprint.get("/rules")
@blueprint.output(Rules)
def list_rules() -> Rules:
    """Blocked words, allowed words and trusted authors."""
    return Rules(rules=rules.list_rules(current().store))


@blueprint.post("/rules")
@blueprint.input(NewRule, arg_name="body")
@blueprint.output(schema_of(rules.Rule), status_code=201)
def add_rule(body: NewRule) -> rules.Rule:
    """Add a rule. Stored comments that it touches are judged again."""
    return rules.add(current().store, body.kind, body.value)


@blueprint.delete("/rules/<int:id>")
@blueprint.output({}, status_code=204)
def remove_rule(id: int) -> str:
    """Remove a rule."""
    rules.remove(current().store, id)
    return ""


@blueprint.post("/corrections")
@needs("submit")
@blueprint.input(NewCorrection, arg_name="body")
@blueprint.output(Correction, status_code=201)
def correct(body: NewCorrection) -> Correction:
    """Store the labels that a text should have."""
    limits.check_text("text", body.text)
    return Correction(id=corrections.add(current().store, body.text, body.labels, body.platform))


@blueprint.get("/corrections/export")
@blueprint.input(CorrectionsExport, location="query", arg_name="query")
@blueprint.doc(responses=file_response(*get_args(Format)))
def export_corrections(query: CorrectionsExport) -> Response:
    """The corrections, in the form that `tirai train --data` takes."""
    file = io.BytesIO()
    corrections.export(current().store, file, query.format)
    return download([file.getvalue()], "tirai-corrections", query.format)
