"""Tirai's own training method on one fold, without teachers and with that fold's labels alone."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from joblib import cpu_count
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import Pipeline, make_pipeline, make_union

from tirai.policy import COLUMN
from tirai.words import TextTables
from tirai_training import fitting, sources, tables, vectors
from tirai_training.augment import Augmenter
from tirai_training.examples import Example
from tirai_training.network import Network
from tirai_training.ragged import numbered
from tirai_training.recipes import datasets
from tirai_training.recipes.checkpoints import progress, remember, stamp
from tirai_training.recipes.experiment import Array, Fitted, Options, hold_out
from tirai_training.recipes.samplers import oversample
from tirai_training.teachers import bilstm_logits

SCHEDULE = fitting.Schedule(
    epochs=4, batch=64, rate=4e-3, table_rate=0.05, dropout=0.2, adversarial=5.0
)
QUICK_SCHEDULE = fitting.Schedule(epochs=2, batch=32)
UNITS = 128


@dataclass(frozen=True)
class Start:
    """A vocabulary and its subword vectors, learnt from unlabelled text outside the experiment."""

    text: TextTables
    table: Array


def starting_point(data: datasets.Dataset, options: Options) -> Start:
    def compute() -> Start:
        texts = datasets.outside_texts(data, options.quick)
        text = tables.build_tables(texts, keep=(), size=40_000)
        table = vectors.learn(
            map(tables.tokeniser(text), progress(texts, "Tirai's word vectors (a few minutes)")),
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
    """First models find the thresholds on a fifth of the rows; second ones learn from them all.

    The variant adds a TF-IDF regression's logits to the network's, each scaled to one spread.
    """
    tokens = tables.tokeniser(start.text)
    kept, held = hold_out(labels, 0.2, seed)
    history: list[dict[str, float]] = []

    def record(network: Network) -> None:
        point = {"epoch": float(len(history))}
        for part, rows in (("training", kept[: len(held)]), ("held_out", held)):
            scores = expit(_logits(network, tokens, texts[rows]))
            point[part] = float(log_loss(labels[rows], scores, labels=[0, 1]))
        history.append(point)

    def both(rows: Array, watch: Callable[[Network], None]) -> Callable[[Array], Array]:
        network = _network(texts[rows], labels[rows], watch, seed, start, tokens, schedule)
        regression = _regression(tokens).fit(texts[rows], labels[rows])
        return lambda asked: np.column_stack(
            [_logits(network, tokens, asked), regression.decision_function(asked)]
        )

    trial = both(kept, record)(texts[held])
    final = both(np.arange(len(labels)), lambda network: None)

    def weighted(weights: Array) -> Callable[[Array], Array]:
        cut = best_cut(trial @ weights, labels[held])
        return lambda rows: expit(final(rows) @ weights - cut)

    spreads = np.maximum(trial.std(axis=0), 1e-6)
    variants = {"+ TF-IDF": weighted(spreads[0] / spreads / 2)}
    return Fitted(weighted(np.array([1, 0])), history, variants)


def best_cut(logits: Array, labels: Array) -> float:
    """The logit above which F1 is highest. Decisions are softened, so that no one row sets it."""
    cuts = np.linspace(logits.min(), logits.max(), 200)
    flagged = expit(4 * (logits - cuts[:, None]))
    return float(cuts[np.argmax(flagged @ labels / (flagged.sum(axis=1) + labels.sum()))])


def _regression(tokens: tables.Tokeniser) -> Pipeline:
    tfidf = partial(
        TfidfVectorizer,
        preprocessor=lambda text: " ".join(tokens(sources.shown(text))),
        sublinear_tf=True,
    )
    features = make_union(
        tfidf(ngram_range=(1, 2), token_pattern=r"\S+"),
        tfidf(analyzer="char_wb", ngram_range=(2, 5), min_df=2),
    )
    regression = LogisticRegression(C=5, class_weight="balanced", solver="liblinear")
    return make_pipeline(features, regression)


def _network(
    texts: Array,
    labels: Array,
    watch: Callable[[Network], None],
    seed: int,
    start: Start,
    tokens: tables.Tokeniser,
    schedule: fitting.Schedule,
) -> Network:
    """`watch` sees the network before the first epoch and after each."""
    torch.manual_seed(seed)
    network = Network(start.table, start.text["vocabulary"], UNITS)
    rows = oversample("random", None, labels, seed).first
    examples = [Example(sources.shown(texts[n]), "fold", {"hate": labels[n]}) for n in rows]
    augmenter = Augmenter(tokens, examples, {})

    def draw(rng: random.Random) -> fitting.Epoch:
        watch(network)
        return augmenter.draw(examples, rng)

    fitting.fit(network, draw, schedule, seed)
    watch(network)
    return network


def _logits(network: Network, tokens: tables.Tokeniser, texts: Array) -> Array:
    sentences = numbered(tokens(sources.shown(text)) for text in texts)
    return bilstm_logits(network, sentences)[:, COLUMN["hate"]].astype(np.float64)
