"""The one cross-validation loop. A learner is handed a fold's training rows and nothing else."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.metrics import zero_one_loss

from tirai.errors import TiraiError
from tirai_training.recipes.checkpoints import progress, remember, stamp
from tirai_training.recipes.experiment import Array, Fold, Options, Trial, hold_out
from tirai_training.recipes.metrics import decide

_CURVE_SHARES = (0.25, 0.5)


@dataclass(frozen=True)
class Outcome:
    """One fold's probabilities for its test rows, and its learning curve."""

    scores: Array
    training_accuracy: float
    curve: list[dict[str, float]]
    unlabelled_scores: Array | None
    variants: tuple[tuple[str, Outcome], ...] = ()


def cross_validate(trials: list[Trial], options: Options) -> list[list[Outcome]]:
    """Each trial's outcomes by fold. Folds already in the output folder are not run again."""
    work: list[list[tuple[Path, Trial, Fold]]] = []
    for trial in trials:
        name = stamp(trial, options.seed)
        folds = enumerate(trial.folds)
        work.append([(options.checkpoints / f"{name}-{n}", trial, fold) for n, fold in folds])

    total = sum(map(len, work))
    waiting = [job for jobs in work for job in jobs if not job[0].exists()]
    finished = Parallel(options.jobs, return_as="generator_unordered")(
        delayed(_outcome)(*job, options.seed) for job in waiting
    )
    for _ in progress(finished, "Folds", total, done=total - len(waiting)):
        pass
    return [[_outcome(*job, options.seed) for job in jobs] for jobs in work]


def _outcome(file: Path, trial: Trial, fold: Fold, seed: int) -> Outcome:
    return remember(file, lambda: _run(trial, fold, seed))


def _run(trial: Trial, fold: Fold, seed: int) -> Outcome:
    train, test = fold
    fitted = trial.learner(trial.inputs[train], trial.labels[train], seed)

    def scored(predict: Callable[[Any], Array]) -> Outcome:
        training_scores, scores = predict(trial.inputs[train]), predict(trial.inputs[test])
        curve = list(fitted.history) or [
            *_smaller_fits(trial, fold, seed),
            _errors(trial, fold, training_scores, scores),
        ]
        return Outcome(
            scores,
            float(np.mean(decide(training_scores, trial.labels) == trial.labels[train])),
            curve,
            None if trial.unlabelled is None else predict(trial.unlabelled),
        )

    variants = tuple((name, scored(predict)) for name, predict in fitted.variants.items())
    return replace(scored(fitted.predict), variants=variants)


def _smaller_fits(trial: Trial, fold: Fold, seed: int) -> list[dict[str, float]]:
    """A learner without epochs gets its curve from fits on parts of the training rows."""
    train, test = fold
    points = []
    for share in _CURVE_SHARES:
        part = train[hold_out(trial.labels[train], share, seed)[1]]
        try:
            predict = trial.learner(trial.inputs[part], trial.labels[part], seed).predict
        except TiraiError:
            continue  # Too few rows for this learner: the curve starts later.
        scores = predict(trial.inputs[part]), predict(trial.inputs[test])
        points.append(_errors(trial, (part, test), *scores) | {"share": share})
    return points


def _errors(trial: Trial, fold: Fold, *scores: Array) -> dict[str, float]:
    training, held_out = (
        float(zero_one_loss(trial.labels[rows], decide(part, trial.labels)))
        for rows, part in zip(fold, scores, strict=True)
    )
    return {"share": 1.0, "training": training, "held_out": held_out}
