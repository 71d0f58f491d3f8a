"""XLM-R base as a hate classifier, run as fast as plain torch allows on a CPU."""

import random
import time
from collections.abc import Sequence
from typing import Any

import torch
import transformers
from tqdm import tqdm

NAME = "FacebookAI/xlm-roberta-base"
EPOCHS = 3
BATCH = 32


class Xlmr:
    def __init__(self) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.manual_seed(0)
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(NAME)
        self.model: Any = transformers.AutoModelForSequenceClassification.from_pretrained(NAME)
        self.bf16 = self._seconds(True) < self._seconds(False)

    def fine_tune(self, texts: Sequence[str], labels: Sequence[int]) -> None:
        """All layers learn, except the word embeddings."""
        self.model.train()
        self.model.get_input_embeddings().requires_grad_(False)
        learning = [weight for weight in self.model.parameters() if weight.requires_grad]
        optimiser = torch.optim.AdamW(learning, lr=3e-5, fused=True)
        batches = self._batches(texts)
        steps = EPOCHS * len(batches)
        schedule = transformers.get_linear_schedule_with_warmup(optimiser, steps // 10, steps)
        shuffled = random.Random(0).sample
        order = [batch for _ in range(EPOCHS) for batch in shuffled(batches, len(batches))]
        for rows, inputs in tqdm(order, "Fine-tuning", mininterval=10):
            with torch.autocast("cpu", enabled=self.bf16):
                loss = self.model(**inputs, labels=torch.tensor([labels[n] for n in rows])).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(learning, 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()

    def choose_precision(self) -> None:
        """bfloat16, on a CPU where that is the faster."""
        self.model.eval().to(torch.bfloat16 if self.bf16 else torch.float32)

    @torch.inference_mode()
    def classify(self, texts: Sequence[str]) -> list[bool]:
        found = torch.zeros(len(texts), dtype=torch.bool)
        for rows, inputs in self._batches(texts):
            found[rows] = self.model(**inputs).logits.argmax(1) == 1
        return found.tolist()

    def _batches(self, texts: Sequence[str]) -> list[tuple[list[int], Any]]:
        """Texts of like length go together, so that little is padding."""
        ids = self.tokenizer(list(texts), truncation=True, max_length=128)["input_ids"]
        order = sorted(range(len(ids)), key=lambda n: len(ids[n]))
        groups = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
        pad = self.tokenizer.pad
        return [(g, pad({"input_ids": [ids[n] for n in g]}, return_tensors="pt")) for g in groups]

    @staticmethod
    def _seconds(bf16: bool) -> float:
        matrix = torch.ones(768, 768, dtype=torch.bfloat16 if bf16 else torch.float32)
        torch.mm(matrix, matrix)
        began = time.process_time()
        torch.mm(matrix, matrix)
        return time.process_time() - began
