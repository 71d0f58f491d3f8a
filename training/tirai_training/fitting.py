"""The training loop of the BiLSTM."""

import gc
import logging
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader

from tirai.verdict import HEADS, LABELS
from tirai_training.network import Batch, Network
from tirai_training.ragged import Numbered, batches, numbered

if TYPE_CHECKING:
    from tirai_training.recipes.samplers import Blend

log = logging.getLogger(__name__)

HEAD_WEIGHTS = np.array([1.0 if head in LABELS else 0.15 for head in HEADS], np.float32)


class Epoch(NamedTuple):
    """Tokens and targets (NaN where unknown) for each text.

    With `blend`, an oversampler's, the texts to learn from are mixtures of two of those.
    """

    sentences: list[list[str]]
    targets: NDArray[np.float32]
    blend: Blend | None = None


class Lesson(NamedTuple):
    """An epoch in a form that is quick to pass between processes."""

    texts: Numbered
    targets: NDArray[np.float32]
    blend: Blend | None


Draw = Callable[[random.Random], Epoch]


@dataclass(frozen=True)
class Schedule:
    epochs: int = 10
    batch: int = 128
    rate: float = 4e-3
    table_rate: float = 0.3
    dropout: float = 0.2
    adversarial: float = 0.0  # length of the worst-case nudge to a text's vectors
    nudged_words: int = 1  # a shorter text gets less of it, or a word such as `tidak` would drown


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def sent(array: NDArray[Any]) -> Tensor:
    return torch.from_numpy(array).to(device(), non_blocking=True)


def masked_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy over the heads whose target is known."""
    known = ~targets.isnan()
    losses = functional.binary_cross_entropy_with_logits(
        logits, targets.nan_to_num(), sent(HEAD_WEIGHTS), reduction="none"
    )
    return (losses * known).sum(1).mean()


def lessons(draw: Draw, epochs: int, seed: int, workers: int = 0) -> Iterator[Lesson]:
    """A fresh `draw` each epoch. Forked `workers` draw ahead, to keep a GPU fed."""

    def lesson(epoch: Any) -> Lesson:
        sentences, targets, blend = draw(random.Random(f"{seed} {epoch}"))
        return Lesson(numbered(sentences), targets, blend)

    if not workers:
        return map(lesson, range(epochs))
    gc.freeze()  # or each worker's collector would copy the whole heap
    numbers: Any = range(epochs)
    count = min(workers, epochs)
    return iter(
        DataLoader(
            numbers, None, collate_fn=lesson, num_workers=count, multiprocessing_context="fork"
        )
    )


def fit(network: Network, draw: Draw, schedule: Schedule, seed: int = 0, workers: int = 0) -> None:
    """Train with a rate that falls to zero."""
    where = device()
    torch.manual_seed(seed)
    network.to(where)
    network.table = network.table.to(where)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    squares = torch.full((len(network.table),), 1e-7, device=where)
    for epoch, (texts, targets, blend) in enumerate(lessons(draw, schedule.epochs, seed, workers)):
        bags = network.bags(texts.words)
        first = blend.first if blend else np.arange(len(targets))
        groups = batches(texts.sentences.sizes[first], schedule.batch, seed + epoch)
        total = torch.zeros((), device=where)
        for step, group in enumerate(groups):
            progress = (epoch + (step + 1) / len(groups)) / schedule.epochs
            pace = min(progress * 30, 1.5 * (1 - progress), 1.0)
            rows = np.append(first[group], blend.second[group]) if blend else group
            batch = bags.batch(texts.sentences.take(rows), where)
            distinct = network.embed(batch).requires_grad_()
            vectors, lengths = functional.embedding(batch.tokens, distinct), batch.lengths
            if blend:
                vectors, lengths = _blended(vectors, lengths, blend.weight[group])
            optimiser.zero_grad()
            total += _backward(network, vectors, lengths, sent(targets[first[group]]), schedule)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.param_groups[0]["lr"] = schedule.rate * pace
            optimiser.step()
            assert distinct.grad is not None
            _adagrad(network.table, squares, batch, distinct.grad, schedule.table_rate * pace)
        log.info("Epoch %d of %d: loss %.4f", epoch + 1, schedule.epochs, total / len(groups))


def _blended(
    vectors: Tensor, lengths: Tensor, weight: NDArray[np.float64]
) -> tuple[Tensor, Tensor]:
    """Mix the batch's second half into its first, word by word."""
    inside = torch.arange(vectors.shape[1], device=vectors.device) < lengths[:, None]
    first, second = (vectors * inside[..., None]).chunk(2)
    return first.lerp(second, vectors.new_tensor(weight)[:, None, None]), lengths.chunk(2)[0]


def _backward(
    network: Network, vectors: Tensor, lengths: Tensor, targets: Tensor, schedule: Schedule
) -> Tensor:
    keep = functional.dropout(torch.ones_like(vectors[:, :1]), schedule.dropout)
    nudge = torch.zeros_like(vectors, requires_grad=bool(schedule.adversarial))
    loss = masked_loss(network((vectors + nudge) * keep, lengths, schedule.dropout), targets)
    loss.backward(retain_graph=bool(schedule.adversarial))
    if nudge.grad is not None:
        reach = schedule.adversarial * (lengths / schedule.nudged_words).clamp(max=1)
        worst = functional.normalize(nudge.grad.flatten(1)).view_as(nudge) * reach[:, None, None]
        masked_loss(
            network((vectors + worst) * keep, lengths, schedule.dropout), targets
        ).backward()
    return loss.detach()


def _adagrad(table: Tensor, squares: Tensor, batch: Batch, gradient: Tensor, rate: float) -> None:
    """Adagrad with one accumulator a row, touching only the batch's rows."""
    sizes = torch.diff(batch.offsets, append=batch.offsets.new_tensor([len(batch.rows)]))
    owner = torch.repeat_interleave(sizes, output_size=len(batch.rows))
    squares.index_add_(0, batch.rows, gradient.square().mean(1)[owner] * batch.weights.square())
    steps = -rate * batch.weights * squares[batch.rows].rsqrt()
    table.index_add_(0, batch.rows, gradient.index_select(0, owner).mul_(steps[:, None]))
