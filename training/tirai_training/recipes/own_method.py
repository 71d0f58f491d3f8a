"""Tirai's own training method on one fold, without teachers and with that fold's labels alone."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import torch
from joblib import cpu_count
from scipy.special import expit
from sklearn.metrics import log_loss

from tirai.text import Folder
from tirai.verdict import HEADS
from tirai.words import Lexicon, TextTables
from tirai_training import fitting, sources, tables, vectors
from tirai_training.augment import Augmenter
from tirai_training.examples import Example
from tirai_training.network import Network
from tirai_training.recipes import datasets
from tirai_training.recipes.checkpoints import remember, stamp
from tirai_training.recipes.experiment import Array, Fitted, Options, hold_out
from tirai_training.recipes.samplers import oversample

SCHEDULE = fitting.Schedule(epochs=8, batch=64, adversarial=2.0)
QUICK_SCHEDULE = fitting.Schedule(epochs=2, batch=32)
UNITS = 128
OVERSAMPLER = "none"
_EMPTY_LOGIT = -10.0


@dataclass(frozen=True)
class Start:
    """A vocabulary and its subword vectors, learnt from unlabelled text outside the experiment."""

    text: TextTables
    table: Array


class _Tokeniser:
    def __init__(self, text: TextTables) -> None:
        self._chunks = Folder(text["fold"], text["patterns"]).chunks
        self._tokens = cache(Lexicon(text).tokens)

    def __call__(self, text: str) -> list[str]:
        return [token for chunk in self._chunks(text) for token in self._tokens(chunk)]


def starting_point(data: datasets.Dataset, options: Options) -> Start:
    def compute() -> Start:
        texts = datasets.outside_texts(data, options.quick)
        text = tables.build_tables(texts, keep=(), size=40_000)
        table = vectors.learn(
            map(_Tokeniser(text), texts),
            text["vocabulary"],
            dimensions=32 if options.quick else 96,
            buckets=10_000 if options.quick else 100_000,
            epochs=5 if options.quick else 8,
            threads=1 if options.quick else cpu_count(),
        )
        return Start(text, table)

    return remember(options.checkpoints / stamp("start", data.texts, options.quick), compute)


def learn(
    texts: Array, labels: Array, seed: int, *, start: Start, schedule: fitting.Schedule
) -> Fitted:
    """A first network finds the threshold on a fifth of the rows; a second learns from them all."""
    tokens = _Tokeniser(start.text)
    kept, held = hold_out(labels, 0.2, seed)
    history: list[dict[str, float]] = []
    train = partial(_train, seed=seed, start=start, tokens=tokens, schedule=schedule)

    def watch(network: Network) -> None:
        losses = {
            part: float(
                log_loss(labels[rows], expit(_logits(network, tokens, texts[rows])), labels=[0, 1])
            )
            for part, rows in (("training", kept[: len(held)]), ("held_out", held))
        }
        history.append({"epoch": len(history), **losses})

    first = train(texts[kept], labels[kept], watch=watch)
    cut = best_cut(_logits(first, tokens, texts[held]), labels[held])
    network = train(texts, labels, watch=lambda network: None)
    return Fitted(lambda rows: expit(_logits(network, tokens, rows) - cut), history)


def best_cut(logits: Array, labels: Array) -> float:
    """The logit above which F1 is highest. Decisions are softened, so that no one row sets it."""
    cuts = np.linspace(logits.min(), logits.max(), 200)
    flagged = expit(4 * (logits - cuts[:, None]))
    return float(cuts[np.argmax(flagged @ labels / (flagged.sum(axis=1) + labels.sum()))])


def _train(
    texts: Array,
    labels: Array,
    *,
    watch: Callable[[Network], None],
    seed: int,
    start: Start,
    tokens: _Tokeniser,
    schedule: fitting.Schedule,
) -> Network:
    """`watch` sees the network before the first epoch and after each."""
    torch.manual_seed(seed)
    network = Network(start.table, start.text["vocabulary"], UNITS)
    rows = oversample(OVERSAMPLER, None, labels, seed).first
    examples = [Example(sources.shown(texts[n]), "fold", {"hate": labels[n]}) for n in rows]
    augmenter = Augmenter(tokens, examples, {})

    def draw(rng: random.Random) -> fitting.Epoch:
        watch(network)
        return augmenter.draw(examples, rng)

    fitting.fit(network, draw, schedule, seed)
    watch(network)
    return network


@torch.no_grad()
def _logits(network: Network, tokens: _Tokeniser, texts: Array) -> Array:
    sentences = [tokens(sources.shown(text))[: fitting.LONGEST] for text in texts]
    numbered = network.bags.number(sentences)
    logits = np.full(len(texts), _EMPTY_LOGIT)
    for rows in fitting.batches(list(map(len, numbered)), 256, random.Random(0)):
        batch = network.bags.batch([numbered[n] for n in rows], network.table.device)
        outputs = network(network.embed(batch)[batch.tokens], batch.lengths)
        logits[rows] = outputs[:, HEADS.index("hate")].cpu().numpy()
    return logits
