"""Everything fitted sees training rows only, and a run resumes."""

from dataclasses import replace
from functools import partial
from importlib import import_module

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from tirai_training.recipes import RECIPES, datasets, metrics
from tirai_training.recipes.classic import fit_texts
from tirai_training.recipes.experiment import Fitted, Options, Trial, stratified_folds
from tirai_training.recipes.sequences import Sequences
from tirai_training.recipes.validation import cross_validate

LABELS = np.arange(40) % 2
seen = []


def spy(rows, labels, seed, stop_after=None):
    if len(seen) == stop_after:
        raise KeyboardInterrupt
    seen.append(set(rows))
    return Fitted(lambda rows: rows % 2 * 1.0, [{"epoch": 1}])


@pytest.fixture
def options(tmp_path):
    seen.clear()
    return Options(tmp_path)


@pytest.fixture
def trial(options):
    return Trial({}, spy, np.arange(40), LABELS, stratified_folds(LABELS, 4, options))


def test_a_learner_gets_the_training_rows_alone(trial, options):
    cross_validate([trial], options)
    assert seen == [set(range(40)) - set(test) for _, test in trial.folds]


def test_an_interrupted_run_does_only_the_folds_left(trial, options):
    trial = replace(trial, learner=partial(spy, stop_after=3))
    with pytest.raises(KeyboardInterrupt):
        cross_validate([trial], options)
    seen.clear()
    assert len(cross_validate([trial], options)[0]) == 4
    assert seen == [set(trial.folds[3][0])]


def test_other_labels_or_another_seed_start_afresh(trial, options):
    cross_validate([trial], options)
    cross_validate([replace(trial, labels=1 - LABELS)], options)
    cross_validate([trial], replace(options, seed=1))
    assert len(seen) == 12


def test_a_word_of_the_test_rows_alone_has_no_weight():
    texts = datasets.as_array(["bagus sekali", "dasar goblok"] * 20)
    predict = fit_texts(texts, LABELS, 0, classifier=LogisticRegression).predict
    plain, longer = predict(["dasar goblok", "dasar goblok bangsat"])
    assert plain == longer > 0.5


def spoiled(trial, rows):
    """The trial with other inputs and labels in `rows`."""
    labels = trial.labels.copy()
    labels[rows] = labels[rows] == 0
    if isinstance(trial.inputs, Sequences):
        inputs = replace(trial.inputs, ids=trial.inputs.ids.copy())
        inputs.ids[rows] = 1
    else:
        inputs = trial.inputs.copy()
        inputs[rows] = "bocor"
    return replace(trial, inputs=inputs, labels=labels)


@pytest.mark.parametrize(
    ("name", "rows"), list(zip(RECIPES, [(12, 13, 14), (1,), (0,), (0,), (3,)], strict=True))
)
def test_no_recipe_learns_from_its_test_rows(name, rows, quick_run, options):
    """Spoiling all but three test rows leaves the scores of those three as they were."""
    recipe = import_module(f"tirai_training.recipes.papers.{name.replace('-', '_')}")
    options = replace(options, output=quick_run(name), quick=True)
    trials = recipe.plan(options).trials
    for trial in (trials[row] for row in rows):
        pair = [trial, spoiled(trial, trial.folds[0][1][3:])]
        (before,), (after,) = cross_validate(pair, options)
        assert after.scores[:3] == pytest.approx(before.scores[:3], abs=1e-4)
        assert after.scores[3:] != pytest.approx(before.scores[3:], abs=1e-4)


def test_vectors_are_learnt_from_no_text_of_the_experiment(corpora):
    first, second = datasets.outside_texts(datasets.Dataset(np.array([]), {}), quick=True)[:2]
    data = datasets.Dataset(datasets.as_array([f"RT USER {first.upper()}!"]), {})
    assert datasets.outside_texts(data, quick=True)[0] == second


def test_metrics_by_hand():
    found = metrics.measure(np.array([1, 1, 1, 0]), np.array([0.9, 0.2, 0.1, 0.15]))
    assert [round(found[n]) for n in ("accuracy", "precision", "recall", "f1")] == [50, 100, 33, 50]
    found = metrics.measure(np.array([[1, 0], [0, 0]]), np.array([[0.9, 0.8], [0.1, 0.1]]))
    assert (found["accuracy"], found["exact_match"], found["f1_hate"]) == (75, 50, 100)
    found = metrics.measure(np.arange(4), np.eye(4)[[0, 1, 2, 2]])
    assert (found["accuracy"], found["accuracy_by_class"]) == (75, 87.5)
