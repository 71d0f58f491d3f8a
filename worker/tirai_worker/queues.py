"""How a job's id reaches a thread when there is no Redis."""

import queue
from contextlib import suppress
from typing import Protocol

from tirai_worker.jobs.context import Context
from tirai_worker.jobs.lanes import LANES, perform


class Queues(Protocol):
    """A queue for each lane. It may lose an id or deliver it twice."""

    def waiting(self, lane: str) -> list[int]: ...

    def put(self, lane: str, item: int) -> None: ...

    def consume(self, context: Context, lane: str) -> None:
        """Run the lane's jobs on this thread until the context stops."""

    def announce(self, present: bool) -> None:
        """Tell other processes that this one takes jobs, or no longer does."""


class LocalQueues:
    def __init__(self) -> None:
        self._queues: dict[str, queue.Queue[int]] = {lane: queue.Queue() for lane in LANES}

    def waiting(self, lane: str) -> list[int]:
        with self._queues[lane].mutex:
            return list(self._queues[lane].queue)

    def put(self, lane: str, item: int) -> None:
        self._queues[lane].put(item)

    def consume(self, context: Context, lane: str) -> None:
        while not context.stopping.is_set():
            with suppress(queue.Empty):
                perform(context, lane, self._queues[lane].get(timeout=0.1))

    def announce(self, present: bool) -> None:
        """Nobody asks."""
