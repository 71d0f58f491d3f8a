"""The FastText + BiLSTM network in torch."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from tirai.subwords import ngram_buckets
from tirai.verdict import HEADS
from tirai_training.ragged import Ragged


class Batch(NamedTuple):
    """`tokens` points into the batch's distinct tokens, each the weighted sum of a bag of rows."""

    tokens: Tensor
    lengths: Tensor
    rows: Tensor
    offsets: Tensor
    weights: Tensor


class Bags(NamedTuple):
    """For each of some words: its own row of the table, if it has one, and its n-grams' rows."""

    rows: Ragged
    weights: NDArray[np.float32]

    def batch(self, sentences: Ragged, device: torch.device) -> Batch:
        used = np.bincount(sentences.values) > 0
        distinct, numbers = np.flatnonzero(used), used.cumsum() - 1
        places, sizes = self.rows.places(distinct), self.rows.sizes[distinct]
        arrays = (
            Ragged(numbers[sentences.values], sentences.sizes).padded(0),
            sentences.sizes,
            self.rows.values[places],
            sizes.cumsum() - sizes,
            self.weights[places],
        )
        return Batch(*(torch.from_numpy(array).to(device, non_blocking=True) for array in arrays))


class Network(nn.Module):
    """`table` is laid out as in a model file: whole word vectors, then the n-gram buckets."""

    def __init__(self, table: NDArray[np.float32], vocabulary: Sequence[str], units: int) -> None:
        super().__init__()
        self.known, dimensions = len(vocabulary), table.shape[1]
        self._index = {word: row for row, word in enumerate(vocabulary)}
        self._buckets = len(table) - self.known
        self.table = torch.tensor(table)
        # Inside, a word's own row holds only what its n-grams do not.
        self.table[: self.known] = 2 * self.table[: self.known] - self._word_vectors()
        self.rightward = nn.LSTM(dimensions, units, batch_first=True)
        self.leftward = nn.LSTM(dimensions, units, batch_first=True)
        self.hidden = nn.Linear(2 * units, units)
        self.heads = nn.Linear(units, len(HEADS))

    def bags(self, words: Sequence[str]) -> Bags:
        spelt = np.array([word.isascii() and word.isalpha() for word in words], bool)
        grams, sizes = np.empty(0, np.uint32), np.zeros(len(words), np.int64)
        if spelt.any():
            grams, sizes[spelt] = ngram_buckets(list(compress(words, spelt)), self._buckets)
        own = np.array([self._index.get(word, -1) for word in words], np.int64)
        places = (sizes.cumsum() - sizes)[own >= 0]
        rows = np.insert(grams.astype(np.int64) + self.known, places, own[own >= 0])
        weights = np.insert(1 / np.repeat(sizes, sizes), places, 1).astype(np.float32)
        return Bags(Ragged(rows, sizes + (own >= 0)), weights)

    def embed(self, batch: Batch) -> Tensor:
        """A vector for each distinct token of the batch."""
        return functional.embedding_bag(
            batch.rows, self.table, batch.offsets, mode="sum", per_sample_weights=batch.weights
        )

    def forward(self, vectors: Tensor, lengths: Tensor, dropout: float = 0.0) -> Tensor:
        steps = torch.arange(vectors.shape[1], device=vectors.device)
        inside = (steps < lengths[:, None])[..., None]
        mirrored = (lengths[:, None] - 1 - steps).clamp(min=0)[..., None].expand_as(vectors)
        states = [self.rightward(vectors)[0], self.leftward(vectors.gather(1, mirrored))[0]]
        # The floor of zero makes padding invisible to the maximum, here and in ONNX.
        pooled = (torch.cat(states, 2) * inside).max(1).values.relu()
        hidden = self.hidden(functional.dropout(pooled, dropout)).relu()
        logits: Tensor = self.heads(hidden)
        return logits

    def whole_table(self) -> NDArray[np.float32]:
        """The inverse of what `__init__` does to its table."""
        return torch.cat([self._word_vectors(), self.table[self.known :]]).cpu().numpy()

    def _word_vectors(self) -> Tensor:
        every = Ragged.of([range(self.known)])
        return self.embed(self.bags(list(self._index)).batch(every, self.table.device))
