"""Teachers: larger models that learn from the same mix, then label every text for the student."""

import random
from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_union

from tirai.verdict import HEADS
from tirai_training.fitting import LONGEST, Epoch, batches
from tirai_training.network import Network

Draw = Callable[[random.Random], Epoch]
Sentences = Sequence[Sequence[str]]
TAUGHT = HEADS[:4]  # hate, abusive, gambling, aimed


def tfidf_logits(draw: Draw, sentences: Sentences) -> NDArray[np.float32]:
    """Logistic regression on word and character TF-IDF."""
    known, targets, _ = draw(random.Random(0))
    features = make_union(
        TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=3, sublinear_tf=True),
    )
    train = features.fit_transform(list(map(" ".join, known)))
    asked = features.transform(list(map(" ".join, sentences)))
    columns = []
    for column in targets.T[: len(TAUGHT)]:
        rows = ~np.isnan(column)
        regression = LogisticRegression(C=4, solver="liblinear").fit(
            train[rows], column[rows] > 0.5
        )
        columns.append(regression.decision_function(asked))
    return np.stack(columns, axis=1).astype(np.float32)


@torch.no_grad()
def bilstm_logits(network: Network, sentences: Sentences) -> NDArray[np.float32]:
    numbered = network.bags.number([sentence[:LONGEST] for sentence in sentences])
    logits = np.full((len(numbered), len(TAUGHT)), -10, np.float32)
    for group in batches(list(map(len, numbered)), 512, random.Random(0)):
        batch = network.bags.batch([numbered[row] for row in group], network.table.device)
        scored = network(network.embed(batch)[batch.tokens], batch.lengths)
        logits[group] = scored[:, : len(TAUGHT)].cpu().numpy()
    return logits
