"""Work that keeps its own progress in SQL and needs only to be called while it is due."""

from tirai_worker.actions import sending
from tirai_worker.jobs.context import Context
from tirai_worker.review import rejudge


def due_actions(context: Context, _limit: int) -> list[int]:
    return [0] if sending.is_due(context.store) else []


def send_actions(context: Context, _item: int) -> None:
    sending.send_due(context.store)


def due_rules(context: Context, _limit: int) -> list[int]:
    return [0] if context.scan_id is None and rejudge.is_due(context.store) else []


def apply_rules(context: Context, _item: int) -> None:
    rejudge.run_due(context.store)
