"""Frozen fastText vectors: published ones, or ones learnt from text outside the experiment."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import fasttext
import numpy as np
from joblib import cpu_count

from tirai_training.recipes import datasets, pretrained
from tirai_training.recipes.checkpoints import progress, remember, stamp
from tirai_training.recipes.experiment import Array, Options, StandIn
from tirai_training.recipes.sequences import MOST_WORDS, Sequences, vocabulary

PUBLISHED = "facebook/fasttext-id-vectors"
FROM_CORPORA = "corpora"
SIZE, QUICK_SIZE = 300, 48


class FastText:
    """Gives every word a vector, seen or not, from its character n-grams."""

    def __init__(self, model: Any, name: str) -> None:
        self._model, self.name = model, name
        self._centre: Array = np.zeros(1, np.float32)
        self._spread = np.float32(1)

    @classmethod
    def open(cls, name: str) -> FastText:
        """`name` is a .bin file, or a hub repository that holds model.bin."""
        if Path(name).is_file() or name.endswith(".bin"):
            return cls(fasttext.load_model(name), Path(name).name)
        from huggingface_hub import hf_hub_download

        return cls(fasttext.load_model(hf_hub_download(name, "model.bin")), name)

    @classmethod
    def learn(
        cls, data: datasets.Dataset, step: Callable[[str], str], quick: bool, size: int = 0
    ) -> FastText:
        """Skip-gram vectors from corpus text that is not in `data`, preprocessed by `step`."""
        texts = datasets.outside_texts(data, quick)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "texts.txt")
            lines = map(step, progress(texts, "Text for word vectors"))
            file.write_text("\n".join(lines), encoding="utf-8")
            # One thread gives the same vectors every time.
            small = {"epoch": 5, "t": 0.001, "bucket": 20_000, "thread": 1, "verbose": 0}
            full = {"epoch": 5, "bucket": 200_000, "thread": cpu_count(), "verbose": 1}
            size = size or (QUICK_SIZE if quick else SIZE)
            model = fasttext.train_unsupervised(str(file), dim=size, **(small if quick else full))
        learnt = cls(model, f"fastText vectors learnt from {len(texts):,} other corpus texts")
        # Vectors from so little text all point one way, until their mean is taken off.
        known = learnt.words(model.words)
        learnt._centre, learnt._spread = known.mean(axis=0), (known - known.mean(axis=0)).std()
        return learnt

    def words(self, words: Sequence[str]) -> Array:
        vectors = [self._model.get_word_vector(word) for word in words]
        table = np.array(vectors, np.float32).reshape(len(words), self._model.get_dimension())
        return (table - self._centre) / self._spread

    def sequences(self, texts: Sequence[str] | Array) -> Sequences:
        """A look-up in frozen vectors: nothing is learnt from `texts`."""
        words = vocabulary(texts)
        return Sequences.of_words(texts, words, self.words(list(words)), MOST_WORDS)


def choose(data: datasets.Dataset, step: Callable[[str], str], options: Options) -> FastText:
    """The user's choice, the paper's vectors, or else our own. A quick run stays offline."""
    found = None
    if options.vectors != FROM_CORPORA:
        defaults = [] if options.quick else [PUBLISHED]
        found = pretrained.load(FastText.open, options.vectors, *defaults)
    return found or FastText.learn(data, step, options.quick)


def embed(
    data: datasets.Dataset, step: Callable[[str], str], options: Options
) -> tuple[Sequences, tuple[StandIn, ...]]:
    """The preprocessed texts as vectors. They are kept, so that a resumed run has the same."""
    texts = data.prepared(step)

    def compute() -> tuple[Sequences, str]:
        vectors = choose(data, step, options)
        return vectors.sequences(texts), vectors.name

    file = options.checkpoints / stamp("vectors", texts, options.vectors, options.quick)
    sequences, name = remember(file, compute)
    return sequences, () if name == PUBLISHED else (StandIn(PUBLISHED, name),)
