"""The kinds of work. Each has its own queue and threads, so live chat never waits for bulk work."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from tirai_worker.jobs import chores, collect, judge
from tirai_worker.jobs.context import Context
from tirai_worker.jobs.due import due_batches, due_targets
from tirai_worker.store import StoreError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Lane:
    job: Callable[[Context, int], None]
    due: Callable[[Context, int], list[int]]  # at most so many ids, most urgent first
    threads: int = 1


LANES = {
    "judge-live": Lane(judge.judge_batch, lambda c, n: due_batches(c, n, live=True)),
    "collect-live": Lane(collect.collect, lambda c, n: due_targets(c, n, live=True), threads=3),
    "actions": Lane(chores.send_actions, chores.due_actions),
    # One thread judges while the other waits for the database.
    "judge": Lane(judge.judge_batch, lambda c, n: due_batches(c, n, live=False), threads=2),
    "collect": Lane(collect.collect, lambda c, n: due_targets(c, n, live=False), threads=2),
    "rules": Lane(chores.apply_rules, chores.due_rules),
}


def perform(context: Context, lane: str, item: int) -> None:
    """Run one job. If it fails, its row is still due in SQL, which is what retries it."""
    try:
        LANES[lane].job(context, item)
    except Exception as error:
        context.fault = error
        details = {"lane": lane, "item": item, "error": str(error)}
        log.error("job failed", extra=details, exc_info=not isinstance(error, StoreError))
        context.stopping.wait(1)
