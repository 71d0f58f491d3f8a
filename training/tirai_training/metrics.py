"""Figures with bootstrap intervals."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000

Flags = NDArray[np.bool_]
Statistic = Callable[..., float]


@dataclass(frozen=True)
class Figure:
    """A percentage over `count` texts, and its 95% interval."""

    measure: str
    value: float
    low: float
    high: float
    count: int


def figure(measure: str, statistic: Statistic, *columns: Flags) -> Figure:
    """`statistic(*columns)`, with an interval from resampling their rows."""
    count, rng = len(columns[0]), np.random.default_rng(0)
    draws = (rng.integers(count, size=count) for _ in range(RESAMPLES))
    values = [statistic(*(column[rows] for column in columns)) for rows in draws]
    interval = np.percentile(values, [2.5, 97.5])
    value, low, high = (round(100 * float(each), 2) for each in (statistic(*columns), *interval))
    return Figure(measure, value, low, high, count)


def share(flags: Flags) -> float:
    return float(flags.sum() / max(len(flags), 1))


def f1(truth: Flags, given: Flags) -> float:
    """Of the positive class. With a column a class, the mean over the classes."""
    total = np.maximum(truth.sum(axis=0) + given.sum(axis=0), 1)
    return float(np.mean(2 * (truth & given).sum(axis=0) / total))


def precision(truth: Flags, given: Flags) -> float:
    return share(truth[given])


def recall(truth: Flags, given: Flags) -> float:
    return share(given[truth])


def balanced_accuracy(truth: Flags, given: Flags) -> float:
    return (recall(truth, given) + recall(~truth, ~given)) / 2
