"""What the student learns from: how often each text is drawn, and the teachers' soft labels."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from tirai.verdict import HEADS, LABELS
from tirai_training import written
from tirai_training.examples import Example

PASSAGE_WORDS = 50
NEIGHBOURS = 12
QUOTE_COPIES = 12
OWN_SHARE = 0.3  # of a corpus's label in the student's target; the rest is the teachers'
DETAILED_FROM = 0.2  # the score under which "aimed" and the details of hate mean nothing


class Treatment(NamedTuple):
    """What sets the texts of one source apart from other comments."""

    teacher: float | None = None  # how often a teacher draws one
    student: float | None = None
    own_share: float = OWN_SHARE
    parent: int = 1  # how often copies are made from one
    vocabulary: int = 1  # how often its words count towards the vocabulary


_TREATMENTS = {
    # A masked or shortened word is read as its commonest match, and it is more often rude.
    "ibrohim2019": Treatment(3, 8, parent=12, vocabulary=4),
    "written": Treatment(1.5, 2, own_share=1, parent=3),
    "mentions": Treatment(0.5, 1, own_share=1),
    "planted": Treatment(0.5, 2, own_share=1, vocabulary=0),
    "fragment": Treatment(0.7, 3, own_share=1, vocabulary=0),
}
_USUAL = Treatment()


def treatment(example: Example) -> Treatment:
    return _TREATMENTS.get(example.source, _USUAL)


def weighted(examples: Sequence[Example]) -> list[Example]:
    """For the teachers: the examples that have labels worth learning from."""
    return [replace(each, weight=weight) for each in examples if (weight := _weight(each))]


def _weight(example: Example) -> float:
    if weight := treatment(example).teacher:
        return weight * _copies(example)
    if example.labels.get("gambling") == 1 or "abusive" not in example.labels:
        return 0.3 if example.source.startswith("judol-") and example.labels else 0
    return 1


def _copies(example: Example) -> int:
    return QUOTE_COPIES if example.source == "written" and written.QUOTE in example.text else 1


def scaled(examples: list[Example], size: int) -> list[Example]:
    """The same examples, with weights changed in place so that a draw has about `size` texts."""
    factor = size / sum(example.weight for example in examples)
    for example in examples:
        example.weight *= factor
    return examples


def filled(examples: Sequence[Example], copies: int) -> Iterator[Example]:
    """A sentence with slots becomes `copies` sentences with names."""
    rng = random.Random(0)
    for example in examples:
        if example.source == "written" and "{" in example.text:
            yield from (written.filled(example, rng) for _ in range(copies * _copies(example)))
        else:
            yield example


def passages(examples: Sequence[Example]) -> list[Example]:
    """The mix for the teachers to label: slots filled, and long unlabelled texts cut up."""
    texts: list[Example] = []
    for example in filled(examples, 2):
        if "abusive" in example.labels or len(words := example.text.split()) <= PASSAGE_WORDS:
            texts.append(example)
        else:
            starts = range(0, len(words), PASSAGE_WORDS)
            parts = (" ".join(words[start : start + PASSAGE_WORDS]) for start in starts)
            texts += [Example(part, example.source) for part in parts]
    return texts


def parents(texts: Sequence[Example]) -> list[str]:
    """The texts of which to make copies: tweets and our own sentences most, adverts not at all."""
    return [
        each.text
        for each in texts
        if each.labels.get("gambling") != 1
        for _ in range(treatment(each).parent)
    ]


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
            words = words[(start := rng.randrange(len(words))) : start + rng.randint(1, 10)]
        else:
            words = words[: rng.randint(1, len(words))] + other[rng.randrange(len(other)) :]
        yield " ".join(words)


def taught(texts: Sequence[Example], logits: NDArray[np.float32]) -> list[Example]:
    """For the student: each text with the teachers' labels. The plain cases are drawn less."""
    examples = []
    for example, row in zip(texts, map(np.ndarray.tolist, expit(logits)), strict=True):
        hate, abusive, gambling = row[: len(LABELS)]
        labels = dict(zip(HEADS, row, strict=True))
        if hate <= DETAILED_FROM:
            known = (*LABELS, "aimed") if abusive > DETAILED_FROM else LABELS
            labels = {head: labels[head] for head in known}
        share = treatment(example).own_share
        for head, own in example.labels.items():
            labels[head] = share * own + (1 - share) * labels.get(head, own)
        weight = treatment(example).student
        if example.source == "copy":
            weight = 1 if 0.02 < max(hate, abusive, gambling) < 0.98 else 0.3
        elif weight is None:
            weight = 3 if "abusive" in example.labels or max(hate, abusive) > 0.02 else 1
        examples.append(Example(example.text, example.source, labels, weight))
    return examples
