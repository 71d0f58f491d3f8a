"""What a recipe hands to the cross-validation loop."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold, train_test_split

Array = NDArray[Any]
Fold = tuple[Array, Array]
BINARY = ("not hate", "hate")


@dataclass(frozen=True)
class Options:
    """The choices of `tirai reproduce`. A model left as None is the paper's own."""

    output: Path
    quick: bool = False
    seed: int = 0
    jobs: int = 1
    data: Path | None = None
    column: str | None = None
    label: str | None = None
    vectors: str | None = None
    encoder: str | None = None
    translators: str | None = None
    kateglo: bool = False

    @property
    def checkpoints(self) -> Path:
        return self.output / "checkpoints"


@dataclass(frozen=True)
class StandIn:
    """The paper has `wanted`; this run has `used`."""

    wanted: str
    used: str


@dataclass(frozen=True)
class Fitted:
    """`predict` gives probabilities. `history` has a dict of losses an epoch, if it has epochs.

    `variants` are other predictors from the same training. Each gets a row of its own.
    """

    predict: Callable[[Any], Array]
    history: Sequence[dict[str, float]] = ()
    variants: Mapping[str, Callable[[Any], Array]] = field(default_factory=dict)


# Given the training rows' inputs, their labels and a seed, and nothing else.
Learner = Callable[[Any, Array, int], Fitted]


@dataclass(frozen=True)
class Trial:
    """One row of the table.

    `inputs` is anything that an array of row numbers can index. `labels` has a class a row, or a
    0/1 column a label. `unlabelled` inputs are classified and counted after each fold.
    """

    setting: dict[str, Any]
    learner: Learner
    inputs: Any
    labels: Array
    folds: list[Fold]
    published: dict[str, float] = field(default_factory=dict)
    stand_ins: Sequence[StandIn] = ()
    classes: Sequence[str] = BINARY
    unlabelled: Any = None


@dataclass(frozen=True)
class Plan:
    """`metrics` are the table's columns. `facts` are reported as they are."""

    trials: list[Trial]
    metrics: Sequence[str]
    facts: dict[str, Any]


def stratified_folds(labels: Array, count: int, options: Options) -> list[Fold]:
    """`count` folds, or the first of them in a quick run."""
    folds = StratifiedKFold(count, shuffle=True, random_state=options.seed).split(labels, labels)
    return list(folds)[: 1 if options.quick else count]


def hold_out(labels: Array, share: float, seed: int) -> Fold:
    """Row numbers to keep and to hold out, stratified by class or by the first label."""
    classes = labels if labels.ndim == 1 else labels[:, 0]
    counts = np.unique(classes, return_counts=True)[1]
    size = max(round(share * len(labels)), len(counts))
    kept, held = train_test_split(
        np.arange(len(labels)),
        test_size=size,
        stratify=classes if counts.min() > 1 else None,
        random_state=seed,
    )
    return kept, held
