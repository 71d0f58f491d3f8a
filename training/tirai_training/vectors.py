"""fastText subword vectors, learnt from the tokens of the training texts."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import fasttext
import numpy as np
from numpy.typing import NDArray

from tirai import subwords


def learn(
    sentences: Iterable[Sequence[str]],
    vocabulary: Sequence[str],
    *,
    dimensions: int,
    buckets: int,
    epochs: int,
    threads: int,
) -> NDArray[np.float32]:
    """A row for each word of the vocabulary, then one for each n-gram bucket."""
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "tokens.txt")
        corpus.write_text("\n".join(map(" ".join, sentences)), encoding="utf-8")
        model = fasttext.train_unsupervised(
            str(corpus),
            model="skipgram",
            dim=dimensions,
            bucket=buckets,
            minn=subwords.SHORTEST,
            maxn=subwords.LONGEST,
            minCount=2,
            epoch=epochs,
            thread=threads,
            verbose=0,
        )
    words = np.array([model.get_word_vector(word) for word in vocabulary])
    grams = model.get_input_matrix()[-buckets:]
    centre = words.mean(axis=0)
    table: NDArray[np.float32] = (np.vstack([words, grams]) - centre) / (words - centre).std()
    return table
