"""Salim and Suhartono: LSTM against BiLSTM of 200 units on four classes, at 2 to 10 epochs.

Tweets are split 60/20/20. Each network then classifies real YouTube comments.
"""

from functools import partial

import numpy as np
from torch import nn

from tirai_training.recipes import datasets
from tirai_training.recipes.experiment import BINARY, Array, Fitted, Options, Plan, Trial, hold_out
from tirai_training.recipes.fitting import Schedule, fit
from tirai_training.recipes.networks import Classifier, Recurrent, Softmax
from tirai_training.recipes.preprocessing import preprocessor
from tirai_training.recipes.sequences import MOST_WORDS, Sequences, vocabulary

CLASSES = ("neither", "hate", "abusive", "both")
VECTOR_SIZE = 100
# Network -> epochs -> accuracy and F1.
PUBLISHED = {
    "LSTM": {
        2: (65.06, 64.38),
        4: (72.48, 72.48),
        6: (75.21, 75.21),
        8: (73.08, 72.91),
        10: (73.08, 73.37),
    },
    "BiLSTM": {
        2: (94.49, 94.55),
        4: (92.16, 92.12),
        6: (90.70, 90.84),
        8: (89.10, 89.15),
        10: (88.44, 88.49),
    },
}
PUBLISHED_COUNTS = "606 neither, 157 hate, 152 abusive and 62 both, of 977"


def plan(options: Options) -> Plan:
    data = datasets.load(options, datasets.ibrohim)
    prepare = preprocessor("lstm-youtube")
    texts = data.prepared(prepare)
    labels = data.hate + 2 * data.labels.get("abusive", 0)
    classes = CLASSES if "abusive" in data.labels else BINARY
    comments = datasets.as_array(map(prepare, datasets.youtube_comments(options.quick)))

    def schedule(epochs: int) -> Schedule:
        full = Schedule(epochs, batch=64, validation=0.25, train_vectors=True)
        return full.hurried(epochs) if options.quick else full

    trials = [
        Trial(
            {"network": network, "epochs": epochs},
            partial(_learn, directions=directions, schedule=schedule(epochs), classes=len(classes)),
            texts,
            labels,
            [hold_out(labels, 0.2, options.seed)],
            {"accuracy": accuracy, "f1": f1},
            data.stand_ins,
            classes,
            unlabelled=comments,
        )
        for directions, (network, table) in enumerate(PUBLISHED.items(), 1)
        for epochs, (accuracy, f1) in table.items()
        if epochs <= 4 or not options.quick
    ]
    facts = {
        "rows": len(texts),
        "youtube_comments": f"{len(comments):,} from the yt- corpora; the paper's are not public",
        "counts_in_the_paper": PUBLISHED_COUNTS,
    }
    return Plan(trials, ("accuracy", "f1", "accuracy_by_class", "training_accuracy"), facts)


def _learn(
    texts: Array, labels: Array, seed: int, *, directions: int, schedule: Schedule, classes: int
) -> Fitted:
    """The vocabulary is of the training rows, and its vectors start at random."""
    words = vocabulary(texts[hold_out(labels, schedule.validation, seed)[0]])
    start = np.random.default_rng(seed).uniform(-0.05, 0.05, (len(words), VECTOR_SIZE))
    encode = partial(
        Sequences.of_words, words=words, vectors=start.astype(np.float32), width=MOST_WORDS
    )
    fitted = fit(
        encode(texts),
        labels,
        seed,
        build=lambda size: Classifier(Recurrent(nn.LSTM, size, 200, directions), (), classes, 0),
        output=Softmax(),
        schedule=schedule,
    )
    return Fitted(lambda rows: fitted.predict(encode(rows)), fitted.history)
