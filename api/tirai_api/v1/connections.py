"""The keys and logins for YouTube and X. No answer holds a secret."""

from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from tirai_api.context import current
from tirai_api.wire import Body
from tirai_worker import scans
from tirai_worker.credentials import oauth, status, vault
from tirai_worker.credentials.connections import Connection

blueprint = APIBlueprint("connections", __name__)


class Connections(BaseModel):
    connections: list[Connection]


class PlatformKey(Body):
    value: str = Field(description="YouTube's API key, or X's bearer token.")


@blueprint.get("/connections")
@blueprint.output(Connections)
def list_connections() -> Connections:
    """Which platforms have a key and a login."""
    return Connections(connections=status.connections(current().store))


@blueprint.put("/connections/<platform>/key")
@blueprint.input(PlatformKey, arg_name="body")
@blueprint.output({}, status_code=204)
def save_key(platform: str, body: PlatformKey) -> str:
    """Store the key that reads `youtube` or `x`, unless it is refused. Waiting scans go on."""
    status.save_tested_key(current().store, platform, body.value)
    scans.resume_for_access(current().store, platform)
    return ""


@blueprint.delete("/connections/<platform>/key")
@blueprint.output({}, status_code=204)
def forget_key(platform: str) -> str:
    """Forget a stored key."""
    vault.forget_key(current().store, platform)
    return ""


@blueprint.delete("/connections/<platform>/login")
@blueprint.output({}, status_code=204)
def disconnect(platform: str) -> str:
    """End the login that acts on comments. Logging in takes the dashboard."""
    oauth.disconnect(current().store, platform)
    return ""
