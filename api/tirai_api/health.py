"""Whether this process is ready."""

from typing import Literal

import sqlalchemy as sa
from apiflask import APIBlueprint
from pydantic import BaseModel

from tirai_api.auth import public
from tirai_api.context import VERSION, current
from tirai_api.errors import Failure
from tirai_worker.store import StoreError

blueprint = APIBlueprint("health", __name__)


class Health(BaseModel):
    status: Literal["ok"]
    version: str
    model: str


@blueprint.get("/healthz")
@public
@blueprint.output(Health)
def healthz() -> Health:
    """200 when the model is loaded and the database answers."""
    try:
        with current().store.read() as db:
            db.execute(sa.select(1))
    except StoreError:
        # The cause names the database's address, and anyone may call this route.
        raise Failure(503, "The database does not answer. Run `tirai doctor`.") from None
    return Health(status="ok", version=VERSION, model=current().model.name)
