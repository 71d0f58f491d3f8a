"""Scores one fold, in percent, for two classes, several classes or several labels."""

import numpy as np
from sklearn import metrics

from tirai_training.recipes.experiment import Array


def decide(scores: Array, labels: Array) -> Array:
    """Probabilities as predictions shaped like `labels`."""
    if scores.ndim > labels.ndim:
        return np.asarray(scores.argmax(axis=1))
    return (scores >= 0.5).astype(int)


def measure(labels: Array, scores: Array) -> dict[str, float]:
    """Precision, recall and F1 are of hate, the mean over classes, or pooled over labels."""
    predicted = decide(scores, labels)
    found = {"accuracy": np.mean(predicted == labels)}
    if scores.ndim == 1:
        average = "binary"
        found["f1_not_hate"] = metrics.f1_score(labels, predicted, pos_label=0, zero_division=0)
    elif labels.ndim == 1:
        average = "macro"
        one_hot = np.eye(scores.shape[1])
        found["accuracy_by_class"] = np.mean(one_hot[predicted] == one_hot[labels])
    else:
        average = "micro"
        found["exact_match"] = metrics.accuracy_score(labels, predicted)
        found["f1_hate"] = metrics.f1_score(labels[:, 0], predicted[:, 0], zero_division=0)
    found["precision"], found["recall"], found["f1"], _ = metrics.precision_recall_fscore_support(
        labels, predicted, average=average, zero_division=0
    )
    found["auc"] = metrics.roc_auc_score(*_pooled(labels, scores))
    return {name: 100 * float(value) for name, value in found.items()}


def confusion(labels: Array, scores: Array) -> list[list[int]]:
    """Rows are true classes and columns predicted ones; or, a row a label: TN, FP, FN, TP."""
    predicted = decide(scores, labels)
    if labels.ndim == 2:
        counts = metrics.multilabel_confusion_matrix(labels, predicted).reshape(-1, 4)
    else:
        classes = np.arange(2 if scores.ndim == 1 else scores.shape[1])
        counts = metrics.confusion_matrix(labels, predicted, labels=classes)
    return list(counts.tolist())


def roc(labels: Array, scores: Array) -> list[float]:
    """The true positive rate at false positive rates of 0, 1, ..., 100%."""
    false, true, _ = metrics.roc_curve(*_pooled(labels, scores))
    return list(np.interp(np.linspace(0, 1, 101), false, true).round(4).tolist())


def _pooled(labels: Array, scores: Array) -> tuple[Array, Array]:
    if scores.ndim > labels.ndim:
        labels = np.eye(scores.shape[1], dtype=int)[labels]
    return labels.ravel(), scores.ravel()
