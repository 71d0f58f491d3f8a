"""Millions of sentences as a few arrays, and their batches."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

LONGEST = 96  # tokens of one training text


@dataclass(frozen=True)
class Ragged:
    """Rows of unequal size, end to end."""

    values: Integers
    sizes: Integers

    @classmethod
    def of(cls, rows: Iterable[Iterable[int]]) -> Ragged:
        values: list[int] = []
        ends = [0]
        for row in rows:
            values += row
            ends.append(len(values))
        return cls(np.array(values, np.int64), np.diff(ends))

    @cached_property
    def starts(self) -> Integers:
        return self.sizes.cumsum() - self.sizes

    def take(self, rows: Integers) -> Ragged:
        return Ragged(self.values[self.places(rows)], self.sizes[rows])

    def places(self, rows: Integers) -> Integers:
        """Where the values of `rows` lie."""
        sizes = self.sizes[rows]
        shifts = self.starts[rows] - sizes.cumsum() + sizes
        return np.repeat(shifts, sizes) + np.arange(sizes.sum())

    def padded(self, filler: int) -> Integers:
        inside = np.arange(self.sizes.max()) < self.sizes[:, None]
        matrix = np.full(inside.shape, filler, np.int64)
        matrix[inside] = self.values
        return matrix


class Numbered(NamedTuple):
    """Each sentence as positions in `words`."""

    words: list[str]
    sentences: Ragged


def numbered(sentences: Iterable[Sequence[str]]) -> Numbered:
    numbers: dict[str, int] = defaultdict(count().__next__)
    ragged = Ragged.of(map(numbers.__getitem__, each[:LONGEST]) for each in sentences)
    return Numbered(list(numbers), ragged)


def batches(lengths: Integers, size: int, seed: int = 0, *, tokens: bool = False) -> list[Integers]:
    """Shuffled batches of `size` texts, or `tokens`, of like length. Empty texts are left out."""
    rng, rows = np.random.default_rng(seed), np.flatnonzero(lengths)
    order = rows[np.argsort(lengths[rows] * rng.uniform(0.9, 1.1, len(rows)))]
    costs = lengths[order].cumsum() if tokens else np.arange(len(order))
    groups = np.split(order, np.flatnonzero(np.diff(costs // size)) + 1)
    return [groups[at] for at in rng.permutation(len(groups)) if len(groups[at])]
