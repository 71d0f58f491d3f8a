"""Faza, Sibaroni and Prasetyowati: fastText and a BiLSTM, with four ways to meet an imbalance.

Hate is thinned to 30% and 10% of the other class. Oversampling and early stopping happen inside
each of five stratified folds. Tirai's own method then runs on the same folds.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from torch import nn

from tirai_training.recipes import datasets, own_method, word_vectors
from tirai_training.recipes.experiment import Array, Options, Plan, Trial, stratified_folds
from tirai_training.recipes.fitting import Schedule, Trained, fit
from tirai_training.recipes.networks import Classifier, Recurrent, Sigmoid
from tirai_training.recipes.preprocessing import preprocessor
from tirai_training.recipes.sequences import Sequences

SCENARIOS = {"original": None, "30% minority": 0.3, "10% minority": 0.1}
# Oversampler -> recall and F1 in each scenario.
PUBLISHED = {
    "none": ((74.3, 75.4), (49.3, 57.2), (19.1, 28.6)),
    "random": ((78.2, 75.2), (71.9, 60.6), (59.7, 38.6)),
    "smote": ((78.9, 75.3), (68.4, 57.2), (41.4, 26.8)),
    "adasyn": ((73.9, 74.7), (67.8, 56.7), (45.6, 29.1)),
}
five_steps = preprocessor("bilstm-oversampling")


def plan(options: Options) -> Plan:
    data = datasets.load(options, datasets.superset, keep=five_steps)
    sequences, vectors = word_vectors.embed(data, five_steps, options)
    ours = partial(
        own_method.learn,
        start=own_method.starting_point(data, options),
        schedule=own_method.QUICK_SCHEDULE if options.quick else own_method.SCHEDULE,
    )

    trials = []
    for n, (scenario, share) in enumerate(SCENARIOS.items()):
        rows = _thinned(data.hate, share, options.seed)
        labels = data.hate[rows]
        folds = stratified_folds(labels, 5, options)
        for oversampler, figures in PUBLISHED.items():
            trials.append(
                Trial(
                    {"scenario": scenario, "method": oversampler},
                    partial(learn, oversampler=oversampler, quick=options.quick),
                    sequences[rows],
                    labels,
                    folds,
                    dict(zip(("recall", "f1"), figures[n], strict=True)),
                    data.stand_ins + vectors,
                )
            )
        best = {"f1": max(figures[n][1] for figures in PUBLISHED.values())}
        setting = {"scenario": scenario, "method": "Tirai's BiLSTM"}
        trials.append(Trial(setting, ours, data.texts[rows], labels, folds, best, data.stand_ins))
    copies = Counter(data.prepared(five_steps))
    facts = {
        "rows": len(data.hate),
        "rows_with_hate": int(data.hate.sum()),
        "rows_with_a_copy_after_preprocessing": sum(n for n in copies.values() if n > 1),
    }
    return Plan(trials, ("f1", "recall", "precision", "accuracy"), facts)


def learn(texts: Sequences, labels: Array, seed: int, *, oversampler: str, quick: bool) -> Trained:
    schedule = Schedule(10, batch=64, patience=3, oversampler=oversampler)
    if quick:
        schedule = schedule.hurried(2)
    return fit(texts, labels, seed, build=_network, output=Sigmoid(), schedule=schedule)


def _network(size: int) -> nn.Module:
    return Classifier(Recurrent(nn.LSTM, size, 128, directions=2), (64,), 1, dropout=0.5)


def _thinned(hate: Array, share: float | None, seed: int) -> Array:
    others = int((hate == 0).sum())
    wanted = len(hate) if share is None else max(int(share * others), datasets.FEWEST_OF_A_CLASS)
    return datasets.draw(hate, wanted, others, seed)


def train_pipeline(
    texts: Sequence[str], labels: Sequence[int], quick: bool = False
) -> Callable[[Sequence[str]], Array]:
    """The paper's best pipeline as a function from raw texts to the probability of hate.

    Its vectors are learnt from the corpora. It pads every text to 50 words, as a Keras model does.
    """
    data = datasets.Dataset(datasets.as_array(texts), {"hate": np.array(labels, dtype=int)})
    vectors = word_vectors.FastText.learn(data, five_steps, quick, word_vectors.SIZE)
    training = vectors.sequences(data.prepared(five_steps))
    trained = learn(training, data.hate, 0, oversampler="none", quick=quick)
    network = trained.network.cpu().eval()

    @torch.no_grad()
    def classify(raw: Sequence[str]) -> Array:
        rows = vectors.sequences(list(map(five_steps, raw)))
        table = torch.tensor(rows.table)
        batches = zip(*(torch.tensor(a).split(256) for a in (rows.ids, rows.lengths)), strict=True)
        logits = torch.cat([network(table[ids], lengths) for ids, lengths in batches])
        return Sigmoid().probabilities(logits).numpy()

    return classify
