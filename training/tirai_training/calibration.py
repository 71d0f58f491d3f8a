"""Turns the network's outputs into probabilities, and chooses the three sensitivities."""

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from tirai.bundle import Bundle
from tirai.model import Model
from tirai.policy import COLUMN
from tirai.verdict import LABELS
from tirai.words import TextTables
from tirai_training.examples import KINDS, Example, label_array
from tirai_training.export import to_bundle
from tirai_training.mix import Mix
from tirai_training.network import Network

# Real comments set the share of abuse. The other sets add the rarer kinds, and count for less.
COMMENT_WEIGHT, OTHER_WEIGHT = 1.0, 0.15

# The share of harmless development comments that each label may flag.
FALSE_ALARMS = {
    "lenient": {"hate": 0.001, "abusive": 0.002, "gambling": 0.0005},
    "balanced": {"hate": 0.005, "abusive": 0.006, "gambling": 0.001},
    "strict": {"hate": 0.02, "abusive": 0.02, "gambling": 0.003},
}
# The lowest score for `abusive`'s companion head: only `lenient` spares swearing at nobody.
AIMED = {"lenient": 0.5, "balanced": 0.0, "strict": 0.0}
CATEGORY = 0.4


def calibrated(network: Network, tables: TextTables, mix: Mix) -> Bundle:
    """The model file for `network`, whose last layer this changes."""
    others = mix.tweets + mix.sentences
    examples = mix.comments + others
    weights = np.array([COMMENT_WEIGHT] * len(mix.comments) + [OTHER_WEIGHT] * len(others))
    logits = Model(to_bundle(network, tables)).logits(each.text for each in examples)
    _scale(network, logits, examples, weights)
    harmless = [each.text for each in mix.comments if each.labels == KINDS["clean"]]
    return to_bundle(
        network, tables, _thresholds(Model(to_bundle(network, tables)).score(harmless))
    )


@torch.no_grad()
def _scale(
    network: Network,
    logits: NDArray[np.float32],
    examples: list[Example],
    weights: NDArray[np.float64],
) -> None:
    """Platt scaling, folded into the network's last layer."""
    truth = label_array(examples)
    for column in (COLUMN[label] for label in LABELS):
        known = ~np.isnan(truth[:, column])
        fitted = LogisticRegression().fit(
            logits[known, column, None], truth[known, column], weights[known]
        )
        slope, shift = float(fitted.coef_[0, 0]), float(fitted.intercept_[0])
        network.heads.weight[column] *= slope
        network.heads.bias[column] = network.heads.bias[column] * slope + shift


def _thresholds(harmless: NDArray[np.float64]) -> dict[str, dict[str, float]]:
    """From the scores of harmless comments."""
    return {
        sensitivity: {
            label: round(float(np.quantile(harmless[:, COLUMN[label]], 1 - share)), 2)
            for label, share in shares.items()
        }
        | {"aimed": AIMED[sensitivity], "category": CATEGORY}
        for sensitivity, shares in FALSE_ALARMS.items()
    }
