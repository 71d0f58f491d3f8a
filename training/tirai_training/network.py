"""The FastText + BiLSTM network in torch."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from tirai.subwords import ngram_buckets
from tirai.verdict import HEADS


class Batch(NamedTuple):
    """`tokens` points into the batch's distinct tokens, each the weighted sum of a bag of rows."""

    tokens: Tensor
    lengths: Tensor
    rows: Tensor
    offsets: Tensor
    weights: Tensor


class Bags:
    """Numbers tokens. A token's bag is its word's row, if it has one, and its n-grams' rows."""

    def __init__(self, index: Mapping[str, int], buckets: int) -> None:
        self._known, self._buckets = len(index), buckets
        self._numbers: dict[str, int] = {}
        self._rows: list[NDArray[np.int64]] = []
        self._weights: list[NDArray[np.float32]] = []
        self._add(list(index))

    def number(self, sentences: Sequence[Sequence[str]]) -> list[list[int]]:
        self._add(sorted(set(chain.from_iterable(sentences)) - self._numbers.keys()))
        return [list(map(self._numbers.__getitem__, sentence)) for sentence in sentences]

    def batch(self, sentences: Sequence[Sequence[int]], device: torch.device) -> Batch:
        lengths = np.array([len(sentence) for sentence in sentences])
        padded = np.zeros((len(sentences), lengths.max()), np.int64)
        padded[np.arange(lengths.max()) < lengths[:, None]] = list(chain.from_iterable(sentences))
        distinct, tokens = np.unique(padded, return_inverse=True)
        rows = [self._rows[number] for number in distinct.tolist()]
        sizes = np.fromiter(map(len, rows), np.int64)
        arrays = (
            tokens.reshape(padded.shape),
            lengths,
            np.concatenate(rows),
            sizes.cumsum() - sizes,
            np.concatenate([self._weights[number] for number in distinct.tolist()]),
        )
        return Batch(*(torch.from_numpy(array).to(device) for array in arrays))

    def _add(self, tokens: list[str]) -> None:
        words = [token for token in tokens if token.isascii() and token.isalpha()]
        grams = {}
        if words:
            buckets, counts = ngram_buckets(words, self._buckets)
            rows = np.split(buckets.astype(np.int64) + self._known, counts.cumsum()[:-1])
            grams = dict(zip(words, rows, strict=True))
        for token in tokens:
            number = self._numbers[token] = len(self._rows)
            own = [number] if number < self._known else []
            shared = grams.get(token, ())
            self._rows.append(np.array([*own, *shared], np.int64))
            weights = [1.0] * len(own) + [1 / max(len(shared), 1)] * len(shared)
            self._weights.append(np.array(weights, np.float32))


class Network(nn.Module):
    """`table` is laid out as in a model file: whole word vectors, then the n-gram buckets."""

    def __init__(self, table: NDArray[np.float32], vocabulary: Sequence[str], units: int) -> None:
        super().__init__()
        self.known, dimensions = len(vocabulary), table.shape[1]
        self.bags = Bags(
            {word: row for row, word in enumerate(vocabulary)}, len(table) - self.known
        )
        self.table = torch.tensor(table)
        # Inside, a word's own row holds only what its n-grams do not.
        self.table[: self.known] = 2 * self.table[: self.known] - self._word_vectors()
        self.rightward = nn.LSTM(dimensions, units, batch_first=True)
        self.leftward = nn.LSTM(dimensions, units, batch_first=True)
        self.hidden = nn.Linear(2 * units, units)
        self.heads = nn.Linear(units, len(HEADS))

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
        return self.embed(self.bags.batch([range(self.known)], self.table.device))
