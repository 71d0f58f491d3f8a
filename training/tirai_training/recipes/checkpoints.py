"""Keeps finished work on disk, so that an interrupted run resumes, and shows progress."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any
from uuid import uuid4

import joblib
from tqdm import tqdm

# Raise this when a change makes stored work stale.
_FORMAT = 1


def stamp(*causes: Any) -> str:
    """A file name that changes whenever any of `causes` does."""
    return str(joblib.hash((_FORMAT, causes), coerce_mmap=True))


def remember[T](file: Path, compute: Callable[[], T]) -> T:
    """The value stored in `file`; computed and stored first, whole or not at all, if absent."""
    if not file.exists():
        value = compute()
        file.parent.mkdir(parents=True, exist_ok=True)
        unfinished = file.with_suffix(f".{uuid4().hex}.part")
        joblib.dump(value, unfinished)
        unfinished.replace(file)
    # A fresh value is read back too, so that it has the stamp it will have on resuming.
    stored: T = joblib.load(file)
    return stored


def progress[T](
    items: Iterable[T], title: str, total: int | None = None, done: int = 0
) -> Iterator[T]:
    """A bar on standard error, redrawn rarely when that is a log file."""
    interval = 0.2 if sys.stderr.isatty() else 15
    yield from tqdm(items, title, total, initial=done, mininterval=interval, maxinterval=60)
