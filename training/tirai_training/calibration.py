"""Turns the network's outputs into probabilities, and sets the three sensitivities."""

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from tirai.bundle import Bundle
from tirai.model import Model
from tirai.policy import COLUMN
from tirai.words import TextTables
from tirai_training.examples import KINDS, Example, label_array
from tirai_training.export import to_bundle
from tirai_training.mix import Mix
from tirai_training.network import Network

# Real comments set the share of abuse. The other sets add the rarer kinds, and count for less.
COMMENT_WEIGHT, OTHER_WEIGHT = 1.0, 0.15

# The logits that each score is made from. The network learns quiet hate from sentences of which
# half are hateful, so it is too sure of that kind; `abusive` tells the two kinds apart.
EVIDENCE = {"hate": ("hate", "abusive"), "abusive": ("abusive",), "gambling": ("gambling",)}

# The lowest calibrated score that gives a label. `balanced` is set where about 1 in 300 harmless
# development comments is flagged. Only `lenient` asks that swearing be `aimed` at somebody.
THRESHOLDS = {
    "lenient": {"hate": 0.75, "abusive": 0.7, "gambling": 0.8, "aimed": 0.5, "category": 0.4},
    "balanced": {"hate": 0.55, "abusive": 0.65, "gambling": 0.4, "aimed": 0.0, "category": 0.4},
    "strict": {"hate": 0.3, "abusive": 0.25, "gambling": 0.15, "aimed": 0.0, "category": 0.4},
}


def calibrated(network: Network, tables: TextTables, mix: Mix) -> Bundle:
    """The model file for `network`, whose last layer this changes."""
    others = mix.tweets + mix.sentences
    examples = mix.comments + others
    weights = np.array([COMMENT_WEIGHT] * len(mix.comments) + [OTHER_WEIGHT] * len(others))
    logits = Model(to_bundle(network, tables)).logits(each.text for each in examples)
    _scale(network, logits, examples, weights)
    return to_bundle(network, tables, THRESHOLDS)


@torch.no_grad()
def _scale(
    network: Network,
    logits: NDArray[np.float32],
    examples: list[Example],
    weights: NDArray[np.float64],
) -> None:
    """Platt scaling, folded into the network's last layer."""
    truth = label_array(examples)
    # An insult degrades its target, so here it counts as hate: left out, hate would seem rarer.
    truth[[each.labels == KINDS["insult"] for each in examples], COLUMN["hate"]] = 1
    weight, bias = network.heads.weight.clone(), network.heads.bias.clone()
    for label, evidence in EVIDENCE.items():
        column, columns = COLUMN[label], [COLUMN[each] for each in evidence]
        known = ~np.isnan(truth[:, column])
        fitted = LogisticRegression().fit(
            logits[known][:, columns], truth[known, column], weights[known]
        )
        slopes = weight.new_tensor(fitted.coef_[0])
        network.heads.weight[column] = slopes @ weight[columns]
        network.heads.bias[column] = slopes @ bias[columns] + float(fitted.intercept_[0])
