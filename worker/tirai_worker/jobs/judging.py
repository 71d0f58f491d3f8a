"""Judging a batch so that one comment which breaks the model cannot hold up the rest."""

import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path

from tirai.model import load_model
from tirai.rules import Rules
from tirai.verdict import LABELS, Sensitivity, Verdict
from tirai_worker.processes import end_with_parent
from tirai_worker.store.batches import Waiting

Judged = tuple[Verdict, str | None, str | None]  # with the rule that decided, and the error

_HARMLESS = Waiting("file", "comment", None, None, None, "halo", None, None, False, *[None] * 3)


@dataclass(frozen=True)
class Judge:
    model: Path | None
    rules: Rules
    sensitivity: Sensitivity

    def __call__(self, comments: Sequence[Waiting]) -> list[Judged]:
        verdicts, reasons = self.rules.judge(
            load_model(self.model),
            [comment.text for comment in comments],
            self.sensitivity,
            authors=[comment.author_name for comment in comments],
            author_ids=[comment.author_id for comment in comments],
        )
        return [(verdict, reason, None) for verdict, reason in zip(verdicts, reasons, strict=True)]


def judge_here(judge: Judge, comments: Sequence[Waiting]) -> list[Judged]:
    return _set_aside_failures(judge, comments)


def judge_apart(judge: Judge, comments: Sequence[Waiting]) -> list[Judged]:
    """The same in a child process, for a batch that may have killed its last worker."""
    pools = [_new_pool()]

    def in_child(some: Sequence[Waiting]) -> list[Judged]:
        try:
            return pools[-1].submit(judge, some).result()
        except BrokenProcessPool:
            pools.append(_new_pool())
            raise

    try:
        return _set_aside_failures(in_child, comments)
    finally:
        for pool in pools:
            pool.shutdown()


def _new_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=end_with_parent)


def _set_aside_failures(
    judge: Callable[[Sequence[Waiting]], list[Judged]], comments: Sequence[Waiting]
) -> list[Judged]:
    try:
        return judge(comments)
    except Exception as error:
        cause = type(error).__name__  # its message might quote the comment
    judge([_HARMLESS])  # if this fails too, the fault is not the comments'
    if len(comments) == 1:
        unjudged = Verdict(False, [], dict.fromkeys(LABELS, 0.0))
        return [(unjudged, None, f"Could not be judged ({cause}).")]
    half = len(comments) // 2
    return _set_aside_failures(judge, comments[:half]) + _set_aside_failures(judge, comments[half:])
