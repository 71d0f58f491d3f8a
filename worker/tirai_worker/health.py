"""How much work is waiting, and who is there to do it."""

import sqlalchemy as sa

from tirai_worker.store import Store
from tirai_worker.store import tables as t


def backlog(store: Store) -> dict[str, int]:
    count = sa.select(sa.func.count())
    queries = {
        "batches": count.select_from(t.batches),
        "comments": sa.select(sa.func.sum(t.batches.c.size)),
        "targets": count.where(t.targets.c.state == "running"),
        "actions": count.where(t.actions.c.state.in_(["pending", "sending"])),
    }
    with store.read() as db:
        return {name: int(db.scalar(query) or 0) for name, query in queries.items()}


def worker_count(store: Store) -> int:
    """Worker processes on this database. Raises `TiraiError` if Redis cannot be used."""
    from tirai_worker.redis_queues import RedisQueues

    queues = RedisQueues(store)
    with queues.redis:
        return queues.worker_count()
