"""Runs jobs on background threads: inside the server or `tirai scan`, or as an RQ worker.

A dispatcher reads from SQL what is due and tops each queue up to a few ids. So Redis never fills,
and whatever a queue loses is offered again within a moment.
"""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty
from typing import Self

from tirai.collector import relax_collector
from tirai.model import load_model
from tirai_worker import retention
from tirai_worker.jobs.context import Context
from tirai_worker.jobs.lanes import LANES
from tirai_worker.queues import LocalQueues, Queues
from tirai_worker.store import Store

_POLL_SECONDS = 0.2
_SWEEP_SECONDS = 60
_ANNOUNCE_SECONDS = 3
_STOP_SECONDS = 3

log = logging.getLogger(__name__)


class Runner:
    """Any number may share a database. With `scan_id` it works on that scan alone."""

    def __init__(
        self, store: Store, queues: Queues | None = None, *, scan_id: int | None = None
    ) -> None:
        self.context = Context(store, scan_id)
        self._queues = queues or LocalQueues()
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        context, store = self.context, self.context.store
        load_model(store.settings.model)
        relax_collector()
        for name, lane in LANES.items():
            for _ in range(lane.threads):
                self._spawn(name, self._queues.consume, context, name)
        for name, task, seconds in (
            ("dispatch", self._dispatch, 0),
            ("renew", context.leases.renew, store.settings.lease_seconds / 4),
            ("announce", lambda: self._queues.announce(True), _ANNOUNCE_SECONDS),
            ("sweep", lambda: retention.sweep(store), _SWEEP_SECONDS),
        ):
            self._spawn(name, self._repeat, name, task, seconds)

    def stop(self) -> None:
        """Let jobs store what they have. Those that take too long are left to other runners."""
        self.context.stopping.set()
        self.context.wake("judge")  # so that the dispatcher notices
        deadline = time.monotonic() + _STOP_SECONDS
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))
        with suppress(Exception):  # both run out by themselves
            self.context.leases.give_up()
            self._queues.announce(False)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self.stop()

    def _dispatch(self) -> None:
        """Look at every lane, and then, until it is time to do so again, at those woken."""
        woken, names = self.context.woken, set(LANES)
        deadline = time.monotonic() + _POLL_SECONDS
        with suppress(Empty):
            while not self.context.stopping.is_set():
                names |= {woken.get() for _ in range(woken.qsize())}
                for name in filter(names.__contains__, LANES):
                    self._top_up(name)
                if (left := deadline - time.monotonic()) <= 0:
                    return
                names = {woken.get(timeout=left)}

    def _top_up(self, name: str) -> None:
        lane = LANES[name]
        if due := lane.due(self.context, lane.threads):
            waiting = self._queues.waiting(name)
            room = max(0, lane.threads - len(waiting))
            for item in [item for item in due if item not in waiting][:room]:
                self._queues.put(name, item)

    def _repeat(self, name: str, task: Callable[[], None], seconds: float) -> None:
        """Outlasts any failure, and logs each new one once."""
        failure = None
        while not self.context.stopping.is_set():
            try:
                task()
            except Exception as error:
                if str(error) != failure:
                    log.error(f"{name} failed", extra={"error": str(error)})
                failure = str(error)
            else:
                if failure is not None:
                    log.info(f"{name} works again")
                failure = None
            self.context.stopping.wait(seconds if failure is None else 1)

    def _spawn(self, name: str, function: Callable[..., None], *arguments: object) -> None:
        self._threads.append(threading.Thread(None, function, name, arguments, daemon=True))
        self._threads[-1].start()


class _Alone(Context):
    def wait_for_judges(self) -> None:
        _run_due(self, ["judge-live", "judge"])


def run_until_idle(store: Store) -> None:
    """Do all the work that is due, on this thread. Failures are raised."""
    retention.sweep(store)
    context = _Alone(store)
    while _run_due(context, list(LANES)):
        pass


def _run_due(context: Context, lanes: list[str]) -> bool:
    for lane in map(LANES.__getitem__, lanes):
        for item in lane.due(context, 1):
            lane.job(context, item)
            return True
    return False
