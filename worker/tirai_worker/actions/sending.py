"""Sends queued actions. Safe to run in several processes at once, and to kill at any point."""

import logging
from contextlib import closing
from datetime import datetime, timedelta
from math import inf
from typing import Any

from tirai_worker import budgets
from tirai_worker.actions import outbox
from tirai_worker.collectors.base import Pause, ServiceError, Skip
from tirai_worker.collectors.services import open_x, open_youtube
from tirai_worker.credentials.oauth import StoredLogin
from tirai_worker.store import Store, now
from tirai_worker.store import tables as t

# Each try costs quota. A platform that gives no answer is tried for as long as it takes.
MAX_ATTEMPTS = {"failed": 3, "unavailable": 8}
_BATCHES_A_RUN = 20

log = logging.getLogger(__name__)


def is_due(store: Store) -> bool:
    with store.read() as db:
        return db.execute(outbox.due().limit(1)).first() is not None


def send_due(store: Store) -> None:
    """Send some of the due batches; call again while `is_due`."""
    for _ in range(_BATCHES_A_RUN):
        with outbox.claim_next(store) as claim:
            if claim is None:
                return
            _send(store, claim)


def _send(store: Store, claim: outbox.Claim) -> None:
    from tirai_worker.actions import effects, platforms  # these load both platforms' libraries

    first = claim.actions[0]
    open_client = open_youtube if first.platform == "youtube" else open_x
    client = open_client(store.settings, StoredLogin(store, first.platform))
    with closing(client):
        try:
            if claim.unsure:
                claim.done(effects.took_effect(client, claim.actions))
            if claim.actions:
                platforms.perform(client, claim.actions)
                claim.done(claim.actions)
        except ServiceError as error:
            log.warning("action not done", extra={"action": first.action, "code": error.code})
            may_be_spoilt = error.code in ("not_found", "failed")
            if may_be_spoilt and (gone := effects.gone(client, claim.actions)):
                claim.fail(Skip("not_found", "The comment was not found."), gone)
                claim.defer(error, now())
            else:
                _settle(store, claim, error)
    budgets.record(store, first.platform, units=client.spent)


def _settle(store: Store, claim: outbox.Claim, error: ServiceError) -> None:
    first = claim.actions[0]
    attempts = first.attempts + 1
    if isinstance(error, Pause):
        until = error.until or now() + timedelta(minutes=1)
        claim.defer(error, until)
        _hold_back(store, first.platform, error, until)
    elif error.code == "not_found" and claim.unsure and first.action == "delete":
        claim.done(claim.actions)
    elif isinstance(error, Skip):
        if _can_be_split(claim, error):
            claim.defer(error, now(), attempts=attempts)
        else:
            claim.fail(error)
    elif attempts >= MAX_ATTEMPTS.get(error.code, inf):
        claim.fail(error)
    else:
        claim.unsure |= error.code in ("no_answer", "unavailable")  # a 5xx may follow the change
        # Time offline must not use up the tries.
        attempts = attempts if error.code in MAX_ATTEMPTS else first.attempts
        claim.defer(error, now() + timedelta(seconds=_delay(first)), attempts=attempts)


def _delay(action: Any) -> float:
    """Doubles, since it follows the action's age, up to half a minute."""
    return min(max((now() - action.created_at).total_seconds(), 1), 30)


def _can_be_split(claim: outbox.Claim, error: Skip) -> bool:
    if error.code == "forbidden":
        return len({action.container_id for action in claim.actions}) > 1
    return error.code == "not_found" and len(claim.actions) > 1


def _hold_back(store: Store, platform: str, error: Pause, until: datetime) -> None:
    """The platform's other waiting actions would meet the same answer."""
    a = t.actions.c
    waiting = t.actions.update().where(a.platform == platform, a.state == "pending")
    with store.write() as db:
        db.execute(waiting.values(run_at=until, error=str(error), error_code=error.code))
