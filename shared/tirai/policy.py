"""The one place where scores become labels."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from tirai.verdict import CATEGORIES, HEADS, LABELS, LEVELS, TARGETS, Detail, Verdict

DECIMALS = 4
COLUMN = {head: column for column, head in enumerate(HEADS)}


def to_scores(logits: NDArray[np.float32]) -> NDArray[np.float64]:
    """The sigmoid, rounded as verdicts show it, so that a shown score explains its label."""
    return (0.5 + 0.5 * np.tanh(logits.astype(np.float64) / 2)).round(DECIMALS)


def label_matrix(scores: NDArray[np.float64], thresholds: Mapping[str, float]) -> NDArray[np.bool_]:
    """A row a comment and a column for each of `LABELS`: whether the label is given."""
    given = scores[:, : len(LABELS)] >= [thresholds[label] for label in LABELS]
    given[:, COLUMN["abusive"]] &= scores[:, COLUMN["aimed"]] >= thresholds["aimed"]
    return given


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Verdicts form no cycles, yet thousands of new ones set off walks of the caller's heap."""
    if running := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


def judge(scores: NDArray[np.float64], thresholds: Mapping[str, float]) -> list[Verdict]:
    """A verdict for each row of scores, under the thresholds of one sensitivity."""
    with _collector_paused():
        verdicts = [
            Verdict(False, [], {"hate": hate, "abusive": abusive, "gambling": gambling})
            for hate, abusive, gambling in zip(*scores[:, : len(LABELS)].T.tolist(), strict=True)
        ]
    given = label_matrix(scores, thresholds)
    rows = np.flatnonzero(given.any(axis=1))
    for row, has, own in zip(
        rows.tolist(), given[rows].tolist(), scores[rows].tolist(), strict=True
    ):
        verdict = verdicts[row]
        verdict.flagged = True
        verdict.labels = [label for label, present in zip(LABELS, has, strict=True) if present]
        if "hate" in verdict.labels:
            verdict.detail = describe(own, thresholds)
    return verdicts


def describe(scores: Sequence[float], thresholds: Mapping[str, float]) -> Detail:
    """The target, categories and level in one row of scores. A tie goes to the earlier name."""
    score = dict(zip(HEADS, scores, strict=True))
    categories = [name for name in CATEGORIES if score[name] >= thresholds["category"]]
    return {
        "target": max(TARGETS, key=score.__getitem__),
        "categories": categories or [max(CATEGORIES, key=score.__getitem__)],
        "level": max(LEVELS, key=score.__getitem__),
    }
