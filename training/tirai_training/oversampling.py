"""The papers' oversamplers, applied to an epoch of our own training."""

import numpy as np
import torch

from tirai.verdict import LABELS
from tirai_training.fitting import Epoch
from tirai_training.network import Network
from tirai_training.ragged import numbered
from tirai_training.recipes.samplers import oversample

_TEXTS_A_STEP = 2048


@torch.no_grad()
def oversampled(epoch: Epoch, name: str, network: Network) -> Epoch:
    """Even out flagged and clean texts. Neighbours are found by their mean word vector."""
    if name == "none":
        return epoch
    rows = [row for row, sentence in enumerate(epoch.sentences) if sentence]
    sentences, targets = [epoch.sentences[row] for row in rows], epoch.targets[rows]
    means = []
    for start in range(0, len(sentences), _TEXTS_A_STEP):
        texts = numbered(sentences[start : start + _TEXTS_A_STEP])
        batch = network.bags(texts.words).batch(texts.sentences, network.table.device)
        inside = torch.arange(batch.tokens.shape[1]).to(batch.lengths) < batch.lengths[:, None]
        vectors = network.embed(batch)[batch.tokens] * inside[..., None]
        means.append((vectors.sum(1) / batch.lengths[:, None]).cpu().numpy())
    flagged = np.nan_to_num(targets[:, : len(LABELS)]).max(axis=1) > 0.5
    return Epoch(sentences, targets, oversample(name, np.concatenate(means), flagged))
