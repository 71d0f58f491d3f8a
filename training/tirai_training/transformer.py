"""The transformer teacher: more masked-word training on the comments, then the heads."""

import logging
import random
from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from tirai.verdict import HEADS
from tirai_training.fitting import batches, device, masked_loss
from tirai_training.teachers import TAUGHT, Draw, Sentences

log = logging.getLogger(__name__)

LONGEST = 128  # pieces
MASKED_SHARE = 0.2


class Transformer(nn.Module):
    """Reads the student's tokens. Its vocabulary is cut to the pieces that `sentences` use."""

    def __init__(self, name: str, sentences: Sentences) -> None:
        super().__init__()
        self._tokenizer = AutoTokenizer.from_pretrained(name)
        self.body = AutoModel.from_pretrained(name)
        special = self._tokenizer.all_special_ids
        used = np.union1d(special, np.concatenate(self._pieces(sentences)))
        self._row = np.full(len(self._tokenizer), self._tokenizer.unk_token_id)
        self._row[used] = np.arange(len(used))
        kept = self.body.get_input_embeddings().weight.detach()[used]
        self.body.set_input_embeddings(nn.Embedding.from_pretrained(kept, freeze=False))
        width = kept.shape[1]
        self.guess = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.LayerNorm(width))
        self.guess_bias = nn.Parameter(torch.zeros(len(used)))
        self.heads = nn.Linear(width, len(HEADS))
        torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every shape of batch
        self.to(device())

    def learn_words(self, sentences: Sentences, epochs: int) -> None:
        pieces, rng = self._pieces(sentences), random.Random(0)
        groups = [group for _ in range(epochs) for group in self._groups(pieces, 1024, rng)]
        self._descend([lambda g=g: self._word_loss(*self._padded(pieces, g)) for g in groups], 5e-4)

    def learn_labels(self, draw: Draw, epochs: int, seed: int) -> None:
        rng, steps = random.Random(seed), []
        for _ in range(epochs):
            sentences, targets, _ = draw(rng)
            pieces = self._pieces(sentences)
            for group in self._groups(pieces, 128, rng):
                wanted = torch.from_numpy(targets[group]).to(device())
                padded = self._padded(pieces, group)
                steps.append(lambda p=padded, w=wanted: masked_loss(self(*p), w))
        self._descend(steps, 1.2e-4)

    @torch.no_grad()
    def logits(self, sentences: Sentences) -> NDArray[np.float32]:
        self.eval()
        pieces = self._pieces(sentences)
        logits = np.zeros((len(pieces), len(TAUGHT)), np.float32)
        for group in self._groups(pieces, 1024, random.Random(0)):
            logits[group] = self(*self._padded(pieces, group))[:, : len(TAUGHT)].cpu().numpy()
        return logits

    def forward(self, ids: Tensor, inside: Tensor) -> Tensor:
        states = self._states(ids, inside) * inside[..., None]
        logits: Tensor = self.heads(states.sum(1) / inside.sum(1, keepdim=True))
        return logits

    def _states(self, ids: Tensor, inside: Tensor) -> Tensor:
        with torch.autocast(ids.device.type, torch.bfloat16):
            states: Tensor = self.body(input_ids=ids, attention_mask=inside).last_hidden_state
        return states.float()

    def _word_loss(self, ids: Tensor, inside: Tensor) -> Tensor:
        hidden = inside & (torch.rand(ids.shape, device=ids.device) < MASKED_SHARE)
        masked = ids.masked_fill(hidden, int(self._row[self._tokenizer.mask_token_id]))
        guesses = self.guess(self._states(masked, inside)[hidden])
        with torch.autocast(ids.device.type, torch.bfloat16):
            words = self.body.get_input_embeddings().weight
            return functional.cross_entropy(guesses @ words.T + self.guess_bias, ids[hidden])

    def _descend(self, steps: Sequence[Callable[..., Tensor]], rate: float) -> None:
        self.train()
        optimiser = torch.optim.AdamW(self.parameters(), fused=True)
        for number, step in enumerate(steps):
            progress = (number + 1) / len(steps)
            optimiser.param_groups[0]["lr"] = rate * min(progress / 0.06, 1 - progress)
            optimiser.zero_grad()
            loss = step()
            loss.backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimiser.step()
            if number % 500 == 0:
                log.info("Step %d of %d: loss %.3f", number, len(steps), loss.item())

    def _pieces(self, sentences: Sentences) -> list[list[int]]:
        texts = list(map(" ".join, sentences))
        pieces: list[list[int]] = self._tokenizer(
            texts, truncation=True, max_length=LONGEST, return_attention_mask=False
        )["input_ids"]
        return pieces

    def _groups(self, pieces: list[list[int]], size: int, rng: random.Random) -> list[list[int]]:
        return batches(list(map(len, pieces)), size, rng)

    def _padded(self, pieces: list[list[int]], group: list[int]) -> tuple[Tensor, Tensor]:
        lengths = np.array([len(pieces[row]) for row in group])
        inside = np.arange(-(-lengths.max() // 8) * 8) < lengths[:, None]
        ids = np.full(inside.shape, self._tokenizer.pad_token_id)
        ids[inside] = np.concatenate([pieces[row] for row in group])
        return torch.from_numpy(self._row[ids]).to(device()), torch.from_numpy(inside).to(device())
