"""The transformer teacher: more masked-word training on the comments, then the heads."""

import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForMaskedLM, AutoTokenizer

from tirai.verdict import HEADS
from tirai_training.fitting import Lesson, device, masked_loss, sent
from tirai_training.ragged import Integers, Numbered, Ragged, batches
from tirai_training.teachers import blank_logits

log = logging.getLogger(__name__)

MOST_PIECES = 5  # of a word, so that the longest text fits in 512
MASKED_SHARE = 0.2  # of the pieces
REWORDED_SHARE = 0.25  # of the words
READ_PIECES, MASKED_PIECES, LABELLED_TEXTS = 40_000, 16_000, 192  # a batch
MASKED_RATE, LABELLED_RATE = 2e-4, 6e-5


class Transformer(nn.Module):
    """Reads the student's tokens. Its vocabulary is cut to the pieces that `words` use."""

    def __init__(self, name: str, words: Sequence[str]) -> None:
        super().__init__()
        self._tokenizer = tokenizer = AutoTokenizer.from_pretrained(name)
        whole = AutoModelForMaskedLM.from_pretrained(name)
        self._row = np.arange(len(tokenizer))
        used = np.union1d(tokenizer.all_special_ids, self._spelt(words).values)
        self._row = np.full(len(tokenizer), np.searchsorted(used, tokenizer.unk_token_id))
        self._row[used] = np.arange(len(used))
        self._mask, self._pad = self._row[[tokenizer.mask_token_id, tokenizer.pad_token_id]]

        kept = nn.Embedding.from_pretrained(whole.get_input_embeddings().weight[used], freeze=False)
        decoder = nn.Linear(kept.embedding_dim, len(used))
        decoder.weight = kept.weight
        decoder.bias = nn.Parameter(whole.get_output_embeddings().bias[used])
        whole.set_input_embeddings(kept)
        whole.set_output_embeddings(decoder)
        self.body = whole.base_model
        self.guess = nn.Sequential(*(each for each in whole.children() if each is not self.body))
        self.heads = nn.Linear(kept.embedding_dim, len(HEADS))
        torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every shape of batch
        self.to(device())

    def learn_words(self, texts: Numbered, epochs: int) -> None:
        pieces, rng = self._pieces(texts), np.random.default_rng(0)

        def loss(group: Integers) -> Tensor:
            ids = pieces.take(group).padded(self._pad)
            hidden = (ids != self._pad) & (rng.random(ids.shape) < MASKED_SHARE)
            guesses = self._guesses(np.where(hidden, self._mask, ids))
            return functional.cross_entropy(guesses, sent(ids[hidden]))

        steps = [
            partial(loss, group)
            for epoch in range(epochs)
            for group in batches(pieces.sizes, MASKED_PIECES, epoch, tokens=True)
        ]
        self._descend(steps, MASKED_RATE)

    def learn_labels(self, lessons: Iterable[Lesson]) -> None:
        def loss(pieces: Ragged, targets: NDArray[np.float32], group: Integers) -> Tensor:
            return masked_loss(self(pieces.take(group)), sent(targets[group]))

        steps = []
        for epoch, lesson in enumerate(lessons):
            pieces = self._pieces(lesson.texts)
            groups = batches(pieces.sizes, LABELLED_TEXTS, epoch)
            steps += [partial(loss, pieces, lesson.targets, group) for group in groups]
        self._descend(steps, LABELLED_RATE)

    @torch.no_grad()
    def logits(self, texts: Numbered) -> NDArray[np.float32]:
        self.eval().body.bfloat16()
        pieces, logits = self._pieces(texts), blank_logits(texts)
        groups = batches(pieces.sizes, READ_PIECES, tokens=True)
        scored = torch.cat([self(pieces.take(group)) for group in groups])
        logits[np.concatenate(groups)] = scored.cpu().numpy()
        return logits

    @torch.no_grad()
    def reworded(self, texts: Numbered, vocabulary: Collection[str]) -> list[str]:
        """Each text with some words replaced by others that fit there, opposites among them."""
        self.eval()
        words = [*texts.words, *vocabulary, self._tokenizer.mask_token]
        spelt = self._spelt(words)
        choices = np.flatnonzero(spelt.sizes[:-1] == 1)
        choices = choices[choices >= len(texts.words)]
        columns = sent(spelt.values[spelt.starts[choices]])
        tokens, sizes = texts.sentences.values.copy(), texts.sentences.sizes
        hidden = np.random.default_rng(0).random(len(tokens)) < REWORDED_SHARE
        tokens[hidden] = len(words) - 1
        pieces = self._pieces(Numbered(words, Ragged(tokens, sizes)))
        torch.manual_seed(0)
        for group in batches(pieces.sizes, READ_PIECES, tokens=True):
            guesses = self._guesses(pieces.take(group).padded(self._pad))[:, columns].float()
            drawn = (guesses - torch.empty_like(guesses).exponential_().log()).argmax(1)
            places = texts.sentences.places(group)
            tokens[places[hidden[places]]] = choices[drawn.cpu().numpy()]
        return list(map(" ".join, np.split(np.array(words, object)[tokens], sizes.cumsum()[:-1])))

    def forward(self, pieces: Ragged) -> Tensor:
        ids = pieces.padded(self._pad)
        states = self._states(ids) * sent(ids != self._pad)[..., None]
        logits: Tensor = self.heads(states.sum(1, dtype=torch.float) / sent(pieces.sizes)[:, None])
        return logits

    def _states(self, ids: Integers) -> Tensor:
        with torch.autocast(device().type, torch.bfloat16):
            states: Tensor = self.body(sent(ids), sent(ids != self._pad)).last_hidden_state
        return states

    def _guesses(self, ids: Integers) -> Tensor:
        """For each mask, a logit for every piece."""
        states = self._states(ids).flatten(0, 1)[sent(np.flatnonzero(ids == self._mask))]
        with torch.autocast(device().type, torch.bfloat16):
            guesses: Tensor = self.guess(states)
        return guesses

    def _descend(self, steps: Sequence[Callable[[], Tensor]], rate: float) -> None:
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

    def _spelt(self, words: Sequence[str]) -> Ragged:
        """The pieces of each word."""
        ids = self._tokenizer(list(words), add_special_tokens=False)["input_ids"]
        spelt = Ragged.of(each[:MOST_PIECES] for each in ids)
        return Ragged(self._row[spelt.values], spelt.sizes)

    def _pieces(self, texts: Numbered) -> Ragged:
        """The pieces of each text, between the marks for its start and its end."""
        marks = [self._tokenizer.cls_token, self._tokenizer.sep_token]
        starts, sizes = texts.sentences.starts, texts.sentences.sizes
        places = np.stack([starts, starts + sizes], axis=1).ravel()
        tokens = np.insert(texts.sentences.values + 2, places, np.tile([0, 1], len(sizes)))
        pieces = self._spelt(marks + texts.words).take(tokens)
        return Ragged(
            pieces.values, np.add.reduceat(pieces.sizes, Ragged(tokens, sizes + 2).starts)
        )
