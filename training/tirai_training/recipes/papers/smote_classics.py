"""Sutikman, Sutanto and Widodo: TF-IDF and four classifiers, with and without SMOTE, ten folds.

The paper seems to oversample before it cuts the folds, which puts blends of test tweets among the
training rows. That runs here beside the sound way, to show what the leak is worth.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from tirai_training.recipes import datasets
from tirai_training.recipes.classic import fit_features, fit_texts, tfidf
from tirai_training.recipes.experiment import Array, Fitted, Options, Plan, Trial, stratified_folds
from tirai_training.recipes.preprocessing import preprocessor
from tirai_training.recipes.samplers import oversample

CLASSIFIERS = {
    "logistic regression": LogisticRegression,
    "decision tree": DecisionTreeClassifier,
    "gradient boosting": GradientBoostingClassifier,
    "random forest": RandomForestClassifier,
}
NONE, INSIDE, BEFORE = "no SMOTE", "inside the folds", "before the folds (leaks)"
# The paper's other figures are drawn in charts only.
_WITH_SMOTE = {"accuracy": 91.43, "precision": 88.83, "recall": 93.99, "f1": 97.10}
PUBLISHED = {
    ("logistic regression", NONE): {"accuracy": 79.30, "precision": 45.33, "f1": 92.70},
    ("logistic regression", INSIDE): _WITH_SMOTE,
    ("logistic regression", BEFORE): _WITH_SMOTE,
    ("random forest", NONE): {"recall": 91.75},
    ("random forest", INSIDE): {"recall": 96.17},
    ("random forest", BEFORE): {"recall": 96.17},
}


def plan(options: Options) -> Plan:
    data = datasets.load(options, datasets.alfina)
    texts = data.prepared(preprocessor("smote-classics"))

    everything = tfidf(texts).transform(texts)
    leak = oversample("smote", everything, data.hate, options.seed)
    ways: dict[str, tuple[Callable[..., Fitted], str, Any, Array]] = {
        NONE: (fit_texts, "none", texts, data.hate),
        INSIDE: (fit_texts, "smote", texts, data.hate),
        BEFORE: (fit_features, "none", leak.apply(everything), data.hate[leak.first]),
    }
    trials = [
        Trial(
            {"classifier": name, "SMOTE": way},
            partial(learner, classifier=classifier, oversampler=oversampler),
            inputs,
            labels,
            stratified_folds(labels, 10, options),
            PUBLISHED.get((name, way), {}),
            data.stand_ins,
        )
        for name, classifier in CLASSIFIERS.items()
        for way, (learner, oversampler, inputs, labels) in ways.items()
    ]
    facts = {"rows": len(texts), "rows_with_hate": int(data.hate.sum())}
    return Plan(trials, ("accuracy", "precision", "recall", "f1", "auc"), facts)
