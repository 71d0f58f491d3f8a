"""What the student learns from: how often each text is drawn, and the teachers' soft labels."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from tirai.verdict import LABELS
from tirai_training import written
from tirai_training.examples import Example
from tirai_training.teachers import TAUGHT

PASSAGE_WORDS = 50
NEIGHBOURS = 12
QUOTE_COPIES = 20
OWN_SHARE = 0.3  # of a corpus's label in the student's target; the rest is the teachers'


def weighted(examples: Sequence[Example]) -> list[Example]:
    """The examples that have labels worth learning from, weighted as in `Augmenter.draw`."""
    return [replace(each, weight=weight) for each in examples if (weight := _weight(each))]


def _weight(example: Example) -> float:
    if example.source == "written":
        return QUOTE_COPIES if written.QUOTE in example.text else 2
    if example.source == "mentions":
        return 0.6
    if example.source == "ibrohim2019":
        return 2
    if example.labels.get("gambling") == 1 or "abusive" not in example.labels:
        return 0.3 if example.source.startswith("judol-") else 0
    return 1


def filled(examples: Sequence[Example], copies: int) -> Iterator[Example]:
    """A sentence with slots becomes `copies` sentences with names."""
    rng = random.Random(0)
    for example in examples:
        if example.source == "written" and "{" in example.text:
            count = QUOTE_COPIES * copies if written.QUOTE in example.text else copies
            yield from (written.filled(example, rng) for _ in range(count))
        else:
            yield example


def passages(examples: Sequence[Example]) -> list[Example]:
    """The mix for the teachers to label: slots filled, and long unlabelled texts cut up."""
    texts: list[Example] = []
    for example in filled(examples, 3):
        if "abusive" in example.labels or len(words := example.text.split()) <= PASSAGE_WORDS:
            texts.append(example)
        else:
            starts = range(0, len(words), PASSAGE_WORDS)
            parts = (" ".join(words[start : start + PASSAGE_WORDS]) for start in starts)
            texts += [Example(part, example.source) for part in parts]
    return texts


def neighbours(words: Sequence[str], vectors: NDArray[np.float32]) -> dict[str, list[str]]:
    """For each word, the others whose vectors lie nearest."""
    search = NearestNeighbors(n_neighbors=NEIGHBOURS).fit(normalize(vectors))
    rows = search.kneighbors(return_distance=False).tolist()
    return {word: [words[row] for row in near] for word, near in zip(words, rows, strict=True)}


def mutants(
    parents: Sequence[list[str]], near: Mapping[str, list[str]], count: int
) -> Iterator[str]:
    """Reworded, cut and spliced copies, on which the teachers show what matters to them."""
    rng = random.Random(0)
    for _ in range(count):
        words, other, way = rng.choice(parents), rng.choice(parents), rng.random()
        if way < 0.55:
            words = [rng.choice(near[w]) if w in near and rng.random() < 0.3 else w for w in words]
        elif way < 0.7:
            words = [word for word in words if rng.random() < 0.75]
        elif way < 0.85:
            words = words[(start := rng.randrange(len(words))) : start + rng.randint(2, 12)]
        else:
            words = words[: rng.randint(1, len(words))] + other[rng.randrange(len(other)) :]
        yield " ".join(words)


def taught(texts: Sequence[Example], logits: NDArray[np.float32]) -> list[Example]:
    """Each text with the teachers' labels filled in. The plain cases are drawn less."""
    examples = []
    for example, row in zip(texts, expit(logits).tolist(), strict=True):
        soft = dict(zip(TAUGHT, row, strict=True))
        share = 1 if example.source in ("written", "mentions") else OWN_SHARE
        labels = soft | {
            head: share * own + (1 - share) * soft.get(head, own)
            for head, own in example.labels.items()
        }
        if "aimed" not in example.labels and labels["abusive"] < 0.2:
            del labels["aimed"]
        if example.source == "written":
            weight = 1.0
        elif example.source == "ibrohim2019":
            weight = 4.0
        elif example.source == "mutant":
            weight = 1.0 if 0.05 < soft["hate"] < 0.95 else 0.15
        else:
            weight = _weight(example) or (1 if max(soft[each] for each in LABELS) > 0.05 else 0.2)
        examples.append(Example(example.text, example.source, labels, weight))
    return examples
