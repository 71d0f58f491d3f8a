"""Teachers: larger models that learn from the same mix, then label every text for the student."""

import numpy as np
import torch
from numpy.typing import NDArray

from tirai.model import EMPTY_LOGIT
from tirai.verdict import HEADS
from tirai_training.network import Network
from tirai_training.ragged import Numbered, batches

TOKENS_A_STEP = 50_000


def blank_logits(texts: Numbered) -> NDArray[np.float32]:
    return np.full((len(texts.sentences.sizes), len(HEADS)), EMPTY_LOGIT, np.float32)


@torch.no_grad()
def bilstm_logits(network: Network, texts: Numbered) -> NDArray[np.float32]:
    bags, logits = network.bags(texts.words), blank_logits(texts)
    for group in batches(texts.sentences.sizes, TOKENS_A_STEP, tokens=True):
        batch = bags.batch(texts.sentences.take(group), network.table.device)
        logits[group] = network(network.embed(batch)[batch.tokens], batch.lengths).cpu().numpy()
    return logits
