"""Texts as the networks read them: a table of vectors, and each text's rows in it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tirai_training.recipes.experiment import Array

MOST_WORDS = 50


@dataclass(frozen=True)
class Sequences:
    """`ids` is padded on the right with 0, and row 0 of `table` is all zeros."""

    ids: Array
    table: Array

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]], vectors: Array, width: int) -> Self:
        """`rows` count `vectors` from 1, and are cut or padded to `width`."""
        ids = np.zeros((len(rows), width), dtype=np.int64)
        for padded, row in zip(ids, rows, strict=True):
            padded[: len(row)] = row[:width]
        return cls(ids, np.vstack([np.zeros((1, vectors.shape[1]), vectors.dtype), vectors]))

    @classmethod
    def of_words(
        cls, texts: Iterable[str], words: Mapping[str, int], vectors: Array, width: int
    ) -> Self:
        """Words outside the vocabulary `words` are left out."""
        rows = [[words[word] for word in text.split() if word in words] for text in texts]
        return cls.of(rows, vectors, width)

    def __getitem__(self, rows: Array) -> Sequences:
        return Sequences(self.ids[rows], self.table)

    @property
    def lengths(self) -> Array:
        """An empty text reads as one vector of zeros."""
        return np.asarray(np.maximum((self.ids > 0).sum(axis=1), 1))

    def means(self) -> Array:
        """Each text's mean vector."""
        pairs = zip(self.ids, self.lengths, strict=True)
        return np.array([self.table[ids[:n]].mean(axis=0, dtype=np.float32) for ids, n in pairs])


def vocabulary(texts: Iterable[str]) -> dict[str, int]:
    """The texts' words in alphabetical order, numbered from 1."""
    words = sorted({word for text in texts for word in text.split()})
    return {word: number for number, word in enumerate(words, 1)}
