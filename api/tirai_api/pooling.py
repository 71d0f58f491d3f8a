"""Small requests that arrive together share one run of the network."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue

import numpy as np
from numpy.typing import NDArray

from tirai.model import Model

Scores = NDArray[np.float64]

# A larger request gains nothing from company, and would keep the small ones waiting.
_SMALL_CHARACTERS = 20_000


class PooledModel(Model):
    """The same scores as `model`. No call waits for company: it joins those that wait already."""

    def __init__(self, model: Model) -> None:
        vars(self).update(vars(model))
        self._waiting: SimpleQueue[tuple[list[str], Future[Scores | None]]] = SimpleQueue()
        self._thread = ThreadPoolExecutor(1, "model")

    def score(self, texts: Iterable[str]) -> Scores:
        texts = list(texts)
        if sum(map(len, texts)) <= _SMALL_CHARACTERS:
            answer: Future[Scores | None] = Future()
            self._waiting.put((texts, answer))
            self._thread.submit(self._score_waiting)
            if (scores := answer.result()) is not None:
                return scores
        return super().score(texts)

    def _score_waiting(self) -> None:
        calls = [self._waiting.get() for _ in range(self._waiting.qsize())]
        if not calls:
            return
        try:
            scores = super().score([text for texts, _ in calls for text in texts])
        except Exception:
            # Each caller tries alone, so that only the one at fault fails.
            for _, answer in calls:
                answer.set_result(None)
            return
        for texts, answer in calls:
            answer.set_result(scores[: len(texts)])
            scores = scores[len(texts) :]
