"""Acting on the platforms, the audit log, and automatic rules."""

from typing import Literal

from apiflask import APIBlueprint
from pydantic import BaseModel, Field, StrictBool

from tirai_api.context import current
from tirai_api.v1.review import Count
from tirai_api.v1.selection import Label, Selection
from tirai_api.wire import Body, schema_of
from tirai_worker.actions import audit, automatic, requests
from tirai_worker.actions.kinds import KINDS, MAX_TIMEOUT
from tirai_worker.actions.planning import Plan

blueprint = APIBlueprint("actions", __name__)

_PLAN, _RULE = schema_of(Plan), schema_of(automatic.AutoRule)


class NewAction(Selection):
    action: str = Field(
        default="default",
        description="The default is the one that can be undone or that runs out.",
        json_schema_extra={"enum": ["default", *KINDS]},
    )
    confirm: StrictBool = Field(default=False, description="Needed for an action that is final.")
    seconds: int = Field(
        default=requests.DEFAULT_TIMEOUT, ge=1, le=MAX_TIMEOUT, description="Of a time-out."
    )


class ActionIds(Body):
    ids: list[int] = Field(min_length=1, max_length=audit.MAX_LIMIT, fail_fast=True)


class LogQuery(Body):
    scan_id: int | None = None
    state: audit.State | None = None
    before: int | None = Field(default=None, description="The `next` of the page before.")
    limit: int = Field(default=50, ge=1, le=audit.MAX_LIMIT)


class NewAutoRule(Body):
    label: Literal["any", Label, "blocked_word"]
    min_score: float = Field(default=0.9, ge=0, le=1)
    action: str = Field(default="default", json_schema_extra={"enum": [*automatic.ACTIONS]})
    scan_id: int | None = Field(default=None, description="By default, every scan and watch.")


class AutoRules(BaseModel):
    rules: list[automatic.AutoRule]


class Switch(Body):
    enabled: StrictBool


@blueprint.post("/actions/preview")
@blueprint.input(NewAction, arg_name="body")
@blueprint.output(_PLAN)
def preview(body: NewAction) -> Plan:
    """What an action would do, and what it would cost."""
    return requests.preview(current().store, body.chosen(), body.action)


@blueprint.post("/actions")
@blueprint.input(NewAction, arg_name="body")
@blueprint.output(_PLAN, status_code=202)
def act(body: NewAction) -> Plan:
    """Queue an action. The audit log shows it as done once the platform has confirmed it."""
    return requests.request(
        current().store, body.chosen(), body.action, confirm=body.confirm, seconds=body.seconds
    )


@blueprint.get("/actions")
@blueprint.input(LogQuery, location="query", arg_name="query")
@blueprint.output(schema_of(audit.Log))
def log(query: LogQuery) -> audit.Log:
    """The audit log, newest first."""
    return audit.log(current().store, **query.model_dump())


@blueprint.get("/actions/<int:id>")
@blueprint.output(schema_of(audit.Entry))
def get(id: int) -> audit.Entry:
    """One entry of the audit log."""
    return audit.get(current().store, id)


@blueprint.post("/actions/undo")
@blueprint.input(ActionIds, arg_name="body")
@blueprint.output(_PLAN, status_code=202)
def undo(body: ActionIds) -> Plan:
    """Cancel actions that wait, and reverse those that are done."""
    return requests.undo(current().store, body.ids)


@blueprint.post("/actions/retry")
@blueprint.input(ActionIds, arg_name="body")
@blueprint.output(Count, status_code=202)
def retry(body: ActionIds) -> Count:
    """Ask again for actions that failed."""
    return Count(count=requests.retry(current().store, body.ids))


@blueprint.get("/automatic-rules")
@blueprint.output(AutoRules)
def list_rules() -> AutoRules:
    """The rules that act on new comments by themselves."""
    return AutoRules(rules=automatic.list_rules(current().store))


@blueprint.post("/automatic-rules")
@blueprint.input(NewAutoRule, arg_name="body")
@blueprint.output(_RULE, status_code=201)
def create_rule(body: NewAutoRule) -> automatic.AutoRule:
    """Make an automatic rule. It starts switched off."""
    return automatic.create(current().store, **body.model_dump())


@blueprint.post("/automatic-rules/<int:id>/preview")
@blueprint.output(schema_of(automatic.Preview))
def preview_rule(id: int) -> automatic.Preview:
    """What the rule would have done to the stored comments."""
    return automatic.preview(current().store, id)


@blueprint.patch("/automatic-rules/<int:id>")
@blueprint.input(Switch, arg_name="body")
@blueprint.output(_RULE)
def switch_rule(id: int, body: Switch) -> automatic.AutoRule:
    """Switch a rule on, which needs a preview first, or off."""
    return automatic.enable(current().store, id, body.enabled)


@blueprint.delete("/automatic-rules/<int:id>")
@blueprint.output({}, status_code=204)
def remove_rule(id: int) -> str:
    """Remove an automatic rule."""
    automatic.remove(current().store, id)
    return ""
