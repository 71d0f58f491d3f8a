"""How a job's id reaches a thread through Redis and RQ."""

import logging
import secrets
import time
from contextvars import ContextVar
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry
from rq import Queue, SimpleWorker
from rq.serializers import JSONSerializer
from rq.timeouts import BaseDeathPenalty

from tirai.errors import TiraiError
from tirai_worker.jobs.context import Context
from tirai_worker.jobs.lanes import LANES, perform
from tirai_worker.store import Store

_PRESENT_SECONDS = 15

_context: ContextVar[Context] = ContextVar("context")

log = logging.getLogger(__name__)


def run_job(lane: str, item: int) -> None:
    """The one function that RQ calls. Its arguments never hold text or secrets."""
    perform(_context.get(), lane, item)


class RedisQueues:
    def __init__(self, store: Store) -> None:
        self.redis = _connect(store.settings.redis_url or "")
        self.queues = {
            lane: Queue(f"tirai-{store.name}-{lane}", self.redis, serializer=JSONSerializer)
            for lane in LANES
        }
        self._workers = f"tirai:{store.name}:workers"
        self._name = secrets.token_hex(8)

    def waiting(self, lane: str) -> list[int]:
        return [int(job_id.partition("-")[0]) for job_id in self.queues[lane].get_job_ids()]

    def put(self, lane: str, item: int) -> None:
        self.queues[lane].enqueue_call(
            run_job,
            args=(lane, item),
            job_id=f"{item}-{secrets.token_hex(8)}",
            timeout=-1,
            result_ttl=0,
            failure_ttl=60,
        )

    def consume(self, context: Context, lane: str) -> None:
        _context.set(context)
        while not context.stopping.is_set():
            try:
                worker = _ThreadWorker([self.queues[lane]], serializer=JSONSerializer)
                worker.work(logging_level="CRITICAL")
            except redis.RedisError as error:
                log.debug("queue lost", extra={"lane": lane, "error": str(error)})
            context.stopping.wait(1)

    def announce(self, present: bool) -> None:
        """RQ counts a killed worker as alive for minutes, so workers keep a list of their own."""
        moment = time.time()
        self.redis.zadd(self._workers, {self._name: moment + _PRESENT_SECONDS if present else 0})
        self.redis.zremrangebyscore(self._workers, 0, moment)

    def worker_count(self) -> int:
        try:
            count: Any = self.redis.zcount(self._workers, time.time(), "+inf")
        except redis.RedisError as error:
            raise TiraiError(f"Redis (TIRAI_REDIS_URL) cannot be used: {error}") from None
        return int(count)


class _NoTimeLimit(BaseDeathPenalty):
    def setup_death_penalty(self) -> None:
        """RQ's own limit is a signal, which only a main thread gets."""

    def cancel_death_penalty(self) -> None:
        pass


class _ThreadWorker(SimpleWorker):
    """Runs jobs on its own thread, without forking, so that a process loads the model once."""

    death_penalty_class: Any = _NoTimeLimit
    max_connection_wait_time = 2.0
    connection_timeout = 10  # RQ would wait seven minutes on a connection that has gone silent

    def _install_signal_handlers(self) -> None:
        pass

    def subscribe(self) -> None:
        pass

    def dequeue_job_and_maintain_ttl(self, timeout: Any, max_idle_time: Any = None) -> Any:
        while not _context.get().stopping.is_set():
            if taken := super().dequeue_job_and_maintain_ttl(1, max_idle_time=1):
                return taken
        return None


def _connect(url: str) -> redis.Redis:
    try:
        return redis.Redis.from_url(
            url, socket_connect_timeout=3, socket_timeout=10, retry=Retry(NoBackoff(), 1)
        )
    except ValueError:
        raise TiraiError("TIRAI_REDIS_URL must look like redis://host:6379/0.") from None
