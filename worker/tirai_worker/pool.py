"""`tirai worker`: RQ worker processes, each replaced if it dies."""

import logging
import multiprocessing
import signal
import threading
from multiprocessing.process import BaseProcess

from tirai.errors import TiraiError
from tirai.logs import configure_logging
from tirai.settings import Settings
from tirai_worker.processes import end_with_parent

_MISCONFIGURED = 78  # starting again would not help

log = logging.getLogger(__name__)


def run_workers(settings: Settings, count: int) -> None:
    """Returns after SIGINT or SIGTERM."""
    if not settings.redis_url:
        raise TiraiError(
            "Workers need Redis: set TIRAI_REDIS_URL, for example to redis://127.0.0.1:6379/0. "
            "Without it, `tirai serve` and `tirai scan` do the work themselves."
        )
    stopping = _stop_signal()
    workers = [_start(settings) for _ in range(count)]
    while not stopping.wait(1):
        for place, worker in enumerate(workers):
            if worker.exitcode == _MISCONFIGURED:
                stopping.set()
            elif worker.exitcode is not None:
                log.warning("worker died", extra={"pid": worker.pid, "status": worker.exitcode})
                workers[place] = _start(settings)
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join()
    if any(worker.exitcode == _MISCONFIGURED for worker in workers):
        raise TiraiError("The workers could not start; the cause is logged above.")


def _start(settings: Settings) -> BaseProcess:
    """Spawned, because ONNX Runtime and database connections do not survive a fork."""
    worker = multiprocessing.get_context("spawn").Process(target=_work, args=(settings,))
    worker.start()
    return worker


def _work(settings: Settings) -> None:
    end_with_parent()
    stopping = _stop_signal()
    configure_logging(settings)

    from tirai_worker.credentials import vault
    from tirai_worker.redis_queues import RedisQueues
    from tirai_worker.runner import Runner
    from tirai_worker.store import StoreError, open_store

    try:
        store = open_store(settings)
        if vault.is_locked(store):
            log.error("wrong secret key", extra={"error": vault.LOCKED})
        with Runner(store, RedisQueues(store)):
            log.info("worker ready", extra={"pid": multiprocessing.current_process().pid})
            while not stopping.wait(1):
                pass
    except TiraiError as error:
        log.error("worker cannot start", extra={"error": str(error)})
        raise SystemExit(1 if isinstance(error, StoreError) else _MISCONFIGURED) from None


def _stop_signal() -> threading.Event:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    return stopping
