"""Trains a network on one fold: validation split, oversampling, Adam and early stopping."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn

from tirai_training.fitting import device
from tirai_training.recipes.experiment import Array, Fitted, hold_out
from tirai_training.recipes.networks import Output
from tirai_training.recipes.samplers import Blend, oversample
from tirai_training.recipes.sequences import Sequences

_BATCHES_SORTED_TOGETHER = 20
_PREDICTION_BATCH = 256


@dataclass(frozen=True)
class Schedule:
    """Without `patience`, every epoch runs and the last weights are kept."""

    epochs: int
    batch: int
    rate: float = 0.001
    patience: int | None = None
    validation: float = 0.1
    oversampler: str = "none"
    train_vectors: bool = False

    def hurried(self, epochs: int) -> Schedule:
        """For a quick run, whose few steps must be longer for anything to be learnt."""
        return replace(self, epochs=epochs, rate=8 * self.rate)


def fit(
    texts: Sequences,
    labels: Array,
    seed: int,
    *,
    build: Callable[[int], nn.Module],
    output: Output,
    schedule: Schedule,
) -> Trained:
    """Train `build(vector size)`. Validation rows are set aside before any oversampling."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    kept, held = hold_out(labels, schedule.validation, seed)
    train, validation = texts[kept], texts[held]
    interpolates = schedule.oversampler in ("smote", "adasyn")
    means = train.means() if interpolates else None
    blend = oversample(schedule.oversampler, means, labels[kept], seed)
    lengths = np.maximum(train.lengths[blend.first], train.lengths[blend.second])

    model = _Embedded(texts.table, build(texts.table.shape[1]), schedule.train_vectors).to(device())
    optimiser = torch.optim.Adam(model.parameters(), schedule.rate, fused=True)
    targets = _tensor(labels[kept][blend.first])
    history: list[dict[str, float]] = []
    best, best_weights = 0, None
    for epoch in range(schedule.epochs):
        model.train()
        losses = []
        for rows in _batches(lengths, schedule.batch, random):
            width = lengths[rows].max()
            vectors = _blended(model, train.ids[:, :width], blend, rows)
            loss = output.loss(model.network(vectors, _tensor(lengths[rows])), targets[rows])
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            losses.append(loss.detach())
        held_out = float(output.loss(model.logits(validation), _tensor(labels[held])))
        training = float(torch.stack(losses).mean())
        history.append({"epoch": epoch + 1, "training": training, "held_out": held_out})
        if schedule.patience is None:
            continue
        if epoch == 0 or held_out < history[best]["held_out"]:
            best, best_weights = epoch, deepcopy(model.state_dict())
        elif epoch - best >= schedule.patience:
            break
    if best_weights:
        model.load_state_dict(best_weights)

    def predict(rows: Sequences) -> Array:
        return output.probabilities(model.logits(rows)).cpu().numpy()

    return Trained(predict, history, network=model.network)


@dataclass(frozen=True, kw_only=True)
class Trained(Fitted):
    """`predict` takes rows that share the training rows' table; `network` takes any vectors."""

    network: nn.Module


class _Embedded(nn.Module):
    """A network behind its table of vectors."""

    table: Tensor

    def __init__(self, table: Array, network: nn.Module, train_vectors: bool) -> None:
        super().__init__()
        self.network = network
        if train_vectors:
            self.table = nn.Parameter(torch.tensor(table))
        else:
            self.register_buffer("table", torch.tensor(table), persistent=False)

    def embed(self, ids: Array) -> Tensor:
        return nn.functional.embedding(_tensor(ids), self.table, padding_idx=0).float()

    @torch.no_grad()
    def logits(self, texts: Sequences) -> Tensor:
        self.eval()
        lengths = texts.lengths
        order = np.argsort(lengths, kind="stable")
        parts = []
        for start in range(0, len(order), _PREDICTION_BATCH):
            rows = order[start : start + _PREDICTION_BATCH]
            vectors = self.embed(texts.ids[rows, : lengths[rows].max()])
            parts.append(self.network(vectors, _tensor(lengths[rows])))
        return torch.cat(parts)[_tensor(np.argsort(order))]


def _blended(model: _Embedded, ids: Array, blend: Blend, rows: Array) -> Tensor:
    """A synthetic row lies between two texts' vectors, word position by word position."""
    first = model.embed(ids[blend.first[rows]])
    if not blend.weight[rows].any():
        return first
    weight = _tensor(blend.weight[rows]).float()[:, None, None]
    return first.lerp(model.embed(ids[blend.second[rows]]), weight)


def _batches(lengths: Array, size: int, random: np.random.Generator) -> list[Array]:
    """Shuffled batches of similar length, which need little padding."""
    order = random.permutation(len(lengths))
    pools = np.arange(len(order)) // (size * _BATCHES_SORTED_TOGETHER)
    order = order[np.lexsort((lengths[order], pools))]
    starts = random.permutation(np.arange(0, len(order), size))
    return [order[start : start + size] for start in starts]


def _tensor(values: Array) -> Tensor:
    return torch.tensor(values).to(device(), non_blocking=True)
