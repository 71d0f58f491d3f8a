"""Models from the Hugging Face hub or a folder: BERT encoders and translators."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch

from tirai.errors import TiraiError
from tirai_training.fitting import device
from tirai_training.recipes.checkpoints import progress, remember, stamp
from tirai_training.recipes.experiment import Array
from tirai_training.recipes.sequences import Sequences

MOST_TOKENS = 80
_BATCH = 64


def load[T](loader: Callable[[str], T], chosen: str | None, *defaults: str) -> T | None:
    """The model that the user chose, which must load; or the first default that does, if any."""
    for name in [chosen] if chosen else defaults:
        try:
            return loader(name)
        except (OSError, ValueError) as error:
            reason = f"Cannot load {name}: {str(error).strip().splitlines()[0]}"
            if chosen:
                raise TiraiError(reason) from error
            print(f"{reason}\nA stand-in takes its place, and is named.", file=sys.stderr)
    return None


def _in_batches[T](
    work: Callable[[list[str]], list[T]], texts: Sequence[str], title: str, folder: Path
) -> list[T]:
    """`work` on each distinct text, in batches of similar length that are kept in `folder`."""
    distinct = sorted(set(texts), key=lambda text: (len(text), text))
    done: dict[str, T] = {}
    for start in progress(range(0, len(distinct), _BATCH), title):
        batch = distinct[start : start + _BATCH]
        results = remember(folder / stamp(title, batch), lambda: work(batch))  # noqa: B023
        done.update(zip(batch, results, strict=True))
    return [done[text] for text in texts]


class Bert:
    """A frozen encoder's last layer."""

    def __init__(self, name: str, checkpoints: Path) -> None:
        from transformers import AutoModel, AutoTokenizer

        self.name = name
        self._folder = checkpoints / stamp(name)
        self._model = AutoModel.from_pretrained(name).to(device()).eval()
        self._tokenizer = AutoTokenizer.from_pretrained(name)
        # Half precision is several times faster where the processor has it, and slower elsewhere.
        if device().type == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16"):
            self._model.to(torch.bfloat16)

    def sequences(self, texts: Sequence[str]) -> Sequences:
        """A vector for each token of each text, in its context."""
        tokens = _in_batches(self._encode, texts, "Encoding texts", self._folder)
        ends = np.cumsum([len(vectors) for vectors in tokens]) + 1
        rows = [range(end - len(vectors), end) for end, vectors in zip(ends, tokens, strict=True)]
        return Sequences.of(rows, np.concatenate(tokens), MOST_TOKENS)

    def words(self, words: Sequence[str]) -> Array:
        """Each word alone, as the mean of its tokens."""
        tokens = _in_batches(self._encode, words, "Encoding words", self._folder)
        return np.array([vectors.mean(axis=0, dtype=np.float32) for vectors in tokens])

    @torch.no_grad()
    def _encode(self, texts: list[str]) -> list[Array]:
        batch = self._tokenizer(
            texts, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt"
        ).to(device())
        states = self._model(**batch).last_hidden_state.half()
        masks = batch["attention_mask"].bool()
        return [vectors[mask].cpu().numpy() for vectors, mask in zip(states, masks, strict=True)]


class Translator:
    """A sequence-to-sequence model, decoded greedily."""

    def __init__(self, name: str, checkpoints: Path) -> None:
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        self.name = name
        self._folder = checkpoints / stamp(name)
        self._model = AutoModelForSeq2SeqLM.from_pretrained(name).to(device()).eval()
        self._tokenizer = AutoTokenizer.from_pretrained(name)

    def __call__(self, texts: Sequence[str]) -> list[str]:
        return _in_batches(self._translate, texts, "Translating", self._folder)

    def _translate(self, texts: list[str]) -> list[str]:
        batch = self._tokenizer(
            texts, padding=True, truncation=True, max_length=2 * MOST_TOKENS, return_tensors="pt"
        ).to(device())
        longest = 2 * batch["input_ids"].shape[1] + 8
        tokens = self._model.generate(**batch, max_length=longest, num_beams=1, do_sample=False)
        return list(self._tokenizer.batch_decode(tokens, skip_special_tokens=True))


def back_translate(texts: Sequence[str], there: Translator, back: Translator) -> list[str]:
    """Each text after its round trip, or as it was if it is blank or nothing comes back."""
    returned = back(there(texts))
    return [(old.strip() and new.strip()) or old for old, new in zip(texts, returned, strict=True)]
