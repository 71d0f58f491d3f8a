"""A loaded model: scores comments with ONNX Runtime."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from tirai.bundle import SHIPPED, Bundle, Windows
from tirai.encoder import Encoded, Encoder
from tirai.errors import TiraiError
from tirai.explain import explained
from tirai.policy import judge, to_scores
from tirai.verdict import HEADS, SENSITIVITIES, Sensitivity, Verdict

BLOCK = 8192  # comments encoded at a time
BATCH_TOKENS = 4096  # tokens a run of the network: more, and its buffers leave the CPU's cache
EMPTY_LOGIT = -20.0  # for a comment without a token


class Model:
    """Thread-safe. Each call runs on the calling thread alone."""

    def __init__(self, bundle: Bundle) -> None:
        self.name = bundle.manifest["name"]
        self.thresholds = bundle.manifest["thresholds"]
        self.encoder = Encoder(bundle)
        self._windows = bundle.manifest["windows"]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        self._network = onnxruntime.InferenceSession(
            bundle.network, options, providers=["CPUExecutionProvider"]
        )

    def classify(
        self, texts: Iterable[str], sensitivity: Sensitivity = "balanced", *, explain: bool = False
    ) -> list[Verdict]:
        """Judge each comment, in order."""
        if sensitivity not in SENSITIVITIES:
            raise TiraiError(
                f"Unknown sensitivity {sensitivity!r}: choose {', '.join(SENSITIVITIES)}."
            )
        thresholds = self.thresholds[sensitivity]
        verdicts: list[Verdict] = []
        for block in _blocks(texts):
            judged = judge(self.score(block), thresholds)
            verdicts += explained(block, judged, self.logits, thresholds) if explain else judged
        return verdicts

    def score(self, texts: Iterable[str]) -> NDArray[np.float64]:
        """A row a comment and a column for each of `HEADS`, from 0 to 1."""
        return to_scores(self.logits(texts))

    def logits(self, texts: Iterable[str]) -> NDArray[np.float32]:
        """`score` before the sigmoid."""
        blocks = [self._block_logits(self.encoder.encode(block)) for block in _blocks(texts)]
        return np.concatenate(blocks) if blocks else np.empty((0, len(HEADS)), np.float32)

    def _block_logits(self, encoded: Encoded) -> NDArray[np.float32]:
        lengths = encoded.lengths
        if lengths.max() <= self._windows["size"]:
            return self.window_logits(encoded, lengths.cumsum() - lengths, lengths)
        starts, lengths, counts = windowed(lengths, self._windows)
        logits = self.window_logits(encoded, starts, lengths)
        penalties = (self._windows["penalty"] * np.log(counts)).astype(np.float32)
        return np.maximum.reduceat(logits, counts.cumsum() - counts) - penalties[:, None]

    def window_logits(
        self, encoded: Encoded, starts: NDArray[np.intp], lengths: NDArray[np.intp]
    ) -> NDArray[np.float32]:
        """Run the network on batches of like length. It never reads past a row's own length."""
        logits = np.full((len(lengths), len(HEADS)), EMPTY_LOGIT, np.float32)
        order = np.argsort(-lengths)[: np.count_nonzero(lengths)]
        while len(order):
            longest = int(lengths[order[0]])
            batch, order = order[: BATCH_TOKENS // longest], order[BATCH_TOKENS // longest :]
            inputs = {
                "vectors": encoded.padded(starts[batch], longest),
                "lengths": lengths[batch].astype(np.int32),
            }
            logits[batch] = self._network.run(["logits"], inputs)[0]
        return logits


def windowed(
    lengths: NDArray[np.intp], windows: Windows
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """The start and the length of every window, and how many windows each comment has.

    Every window of a long comment is full: the last one ends where the comment does.
    """
    size, stride = windows["size"], windows["stride"]
    excess = np.maximum(lengths - size, 0)
    counts = 1 + -(-excess // stride)
    owner = np.repeat(np.arange(len(lengths)), counts)
    places = np.arange(len(owner)) - (counts.cumsum() - counts)[owner]
    starts = (lengths.cumsum() - lengths)[owner] + np.minimum(places * stride, excess[owner])
    return starts, np.minimum(lengths, size)[owner], counts


def _blocks(texts: Iterable[str]) -> Iterator[Sequence[str]]:
    if isinstance(texts, str):
        raise TypeError("Expected a list of comments, not one string: wrap it in a list.")
    remaining, done = iter(texts), 0
    while block := list(islice(remaining, BLOCK)):
        for position, text in enumerate(block, done):
            if not isinstance(text, str):
                raise TypeError(f"Comment {position} is {type(text).__name__}, not a string.")
        yield block
        done += len(block)


def model_path(path: str | Path | None = None) -> Path:
    """`path`, else TIRAI_MODEL, else the shipped model."""
    chosen = path or os.environ.get("TIRAI_MODEL")
    return Path(chosen).expanduser() if chosen else SHIPPED


def load_model(path: str | Path | None = None) -> Model:
    """The model at `model_path(path)`, read once a process."""
    return _load(model_path(path))


@lru_cache(maxsize=4)
def _load(path: Path) -> Model:
    return Model(Bundle.read(path))
