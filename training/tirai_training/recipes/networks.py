"""The papers' networks. Each reads right-padded word vectors, and ignores the padding."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional


class Recurrent(nn.Module):
    """An LSTM or GRU that gives its last state, or each unit's maximum over the text."""

    def __init__(
        self, cell: type[nn.RNNBase], size: int, units: int, directions: int, pool: bool = False
    ) -> None:
        super().__init__()
        # One layer a direction: packed sequences would do the same, far more slowly on a CPU.
        self.layers = nn.ModuleList(
            cell(size, units, batch_first=True)  # type: ignore[call-arg,arg-type]
            for _ in range(directions)
        )
        self.pool = pool
        self.width = units * directions

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        rows = torch.arange(len(vectors), device=vectors.device)
        readings = [vectors]
        if len(self.layers) == 2:
            steps = torch.arange(vectors.shape[1], device=vectors.device)
            readings.append(vectors[rows[:, None], (lengths[:, None] - 1 - steps).clamp(min=0)])
        pairs = zip(self.layers, readings, strict=True)
        states = torch.cat([layer(reading)[0] for layer, reading in pairs], dim=2)
        return _maximum(states, lengths) if self.pool else states[rows, lengths - 1]


class Convolution(nn.Module):
    """Filters three words wide, and each one's maximum over the text."""

    def __init__(self, size: int, filters: int) -> None:
        super().__init__()
        self.filters = nn.Conv1d(size, filters, 3, padding=1)
        self.width = filters

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        return _maximum(self.filters(vectors.mT).relu().mT, lengths)


class Classifier(nn.Module):
    """A reader, ReLU layers of the `hidden` sizes, and the outputs' logits.

    Dropout follows the reader and the first hidden layer.
    """

    def __init__(
        self, reader: Recurrent | Convolution, hidden: Sequence[int], outputs: int, dropout: float
    ) -> None:
        super().__init__()
        self.reader = reader
        sizes = [reader.width, *hidden]
        self.head = nn.Sequential(nn.Dropout(dropout))
        for depth, size in enumerate(hidden):
            self.head.extend([nn.Linear(sizes[depth], size), nn.ReLU()])
            if depth == 0:
                self.head.append(nn.Dropout(dropout))
        self.head.append(nn.Linear(sizes[-1], outputs))

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        logits: Tensor = self.head(self.reader(vectors, lengths))
        return logits


class Sigmoid:
    """One output: hate or not."""

    def loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(logits[:, 0], labels.float())

    def probabilities(self, logits: Tensor) -> Tensor:
        return logits[:, 0].sigmoid()


class Softmax:
    """One class out of several."""

    def loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        return functional.cross_entropy(logits, labels)

    def probabilities(self, logits: Tensor) -> Tensor:
        return logits.softmax(dim=1)


class Heads:
    """Groups of columns, hate first. A softmax group is learnt from hateful rows alone."""

    def __init__(self, sigmoid: list[list[int]], softmax: list[list[int]]) -> None:
        self.sigmoid, self.softmax = sigmoid, softmax

    def loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        labels = labels.float()
        each = functional.binary_cross_entropy_with_logits(logits, labels, reduction="none")
        losses = [each[:, group].mean() for group in self.sigmoid]
        # A row without hate has no class in these groups, so its all-zero target costs nothing.
        losses += [functional.cross_entropy(logits[:, g], labels[:, g]) for g in self.softmax]
        return torch.stack(losses).sum()

    def probabilities(self, logits: Tensor) -> Tensor:
        scores = logits.sigmoid()
        for group in self.softmax:
            scores[:, group] = scores[:, :1] * logits[:, group].softmax(dim=1)
        return scores


Output = Sigmoid | Softmax | Heads


def _maximum(states: Tensor, lengths: Tensor) -> Tensor:
    padding = torch.arange(states.shape[1], device=states.device) >= lengths[:, None]
    return states.masked_fill(padding[:, :, None], -torch.inf).amax(dim=1)
