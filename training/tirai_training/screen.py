"""Puts a cheap screen before the LSTM, so that plainly harmless text never reaches it.

The screen is a bag of words fitted to the LSTM's own answers. It sits inside the ONNX graph,
so whatever runs a model file runs it too.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import numpy_helper
from scipy.special import logit
from torch import Tensor, nn
from torch.nn import functional

from tirai.bundle import Bundle
from tirai.encoder import Encoded
from tirai.errors import TiraiError
from tirai.model import Model, windowed
from tirai.verdict import HEADS, LABELS
from tirai_training import export
from tirai_training.examples import in_share
from tirai_training.ragged import batches

log = logging.getLogger(__name__)

WORD_UNITS, TEXT_UNITS = 32, 128
EPOCHS, FEWEST_STEPS, BATCH, RATE = 20, 300, 256, 0.01
MISS_WEIGHT = 10.0  # of stopping a flagged window, against passing a harmless one
LOGITS_WEIGHT = 0.05  # of matching the LSTM's logits, against telling what to pass
HELD_BACK = 0.15
# The share of held-back flagged windows that the cutoff may stop. Unfamiliar text loses more.
LOSSES = {"strict": 0.003, "balanced": 0.001}
HEADROOM = 0.05  # between the highest logit of a stopped window and the lowest threshold

# `Screen.forward`, and the choice. The LSTM's nodes go before the last node of `passing`.
_GRAPH = """
screen () => () {
    shape = Shape(vectors)
    step_count = Gather(shape, zero)
    places = Range(zero, step_count, one)
    counts = Cast<to = 7>(lengths)
    sizes = Unsqueeze(counts, last_two)
    inside = Less(places, sizes)
    mask = Cast<to = 1>(inside)
    real_sizes = Cast<to = 1>(sizes)
    roots = Sqrt(real_sizes)
    shares = Div(mask, roots)

    tokens = Flatten<axis = 2>(vectors)
    token_mixed = Gemm(tokens, word_weight, word_bias)
    token_features = Relu(token_mixed)
    grid = Shape<end = 2>(vectors)
    grid_shape = Concat<axis = 0>(grid, rest)
    words = Reshape(token_features, grid_shape)
    words_by_text = Transpose<perm = [1, 0, 2]>(words)
    sums = MatMul(shares, words_by_text)
    bag = Flatten(sums)

    bag_mixed = Gemm(bag, text_weight, text_bias)
    bag_features = Relu(bag_mixed)
    guesses = Gemm(bag_features, guess_weight, guess_bias)
    low_logits = Min(guesses, ceilings)
    suspicion = MatMul(bag_features, gate_weight)
    passes = Greater(suspicion, cutoff)
    found = NonZero(passes)
    found_count = Size(found)
    any_found = Cast<to = 9>(found_count)
    logits = If(any_found) <
        then_branch = passing () => (float[texts, heads] merged) {
            chosen = Squeeze(found, first)
            chosen_vectors = Gather<axis = 1>(vectors, chosen)
            chosen_lengths = Gather(lengths, chosen)
            chosen_rows = Transpose(found)
            merged = ScatterND(low_logits, chosen_rows, chosen_logits)
        },
        else_branch = stopping () => (float[texts, heads] kept) {
            kept = Identity(low_logits)
        }
    >
}
"""
_CONSTANTS = {"zero": 0, "one": 1, "first": [0], "rest": [-1], "last_two": [1, 2]}


class Screen(nn.Module):
    """Gives each window a suspicion, which decides whether it passes, and a guess at its logits."""

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.word = nn.Linear(dimensions, WORD_UNITS)
        self.text = nn.Linear(WORD_UNITS, TEXT_UNITS)
        self.gate = nn.Linear(TEXT_UNITS, 1)
        self.guess = nn.Linear(TEXT_UNITS, len(HEADS))

    def forward(self, vectors: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        inside = torch.arange(len(vectors))[:, None] < lengths
        bag = (self.word(vectors).relu() * inside[..., None]).sum(0) / lengths[:, None].sqrt()
        features = self.text(bag).relu()
        return self.gate(features)[:, 0], self.guess(features)


@dataclass
class _Windows:
    """The windows of some texts, and the LSTM's logits for them."""

    encoded: Encoded
    starts: NDArray[np.intp]
    lengths: NDArray[np.intp]
    logits: NDArray[np.float32]

    @classmethod
    def of(cls, texts: Sequence[str], bundle: Bundle) -> _Windows:
        model = Model(bundle)
        encoded = model.encoder.encode(texts)
        starts, lengths, _ = windowed(encoded.lengths, bundle.manifest["windows"])
        starts, lengths = starts[lengths > 0], lengths[lengths > 0]
        return cls(encoded, starts, lengths, model.window_logits(encoded, starts, lengths))

    def inputs(self, batch: NDArray[np.intp]) -> tuple[Tensor, Tensor]:
        vectors = self.encoded.padded(self.starts[batch], int(self.lengths[batch].max()))
        return torch.from_numpy(vectors), torch.from_numpy(self.lengths[batch])

    def margins(self, thresholds: NDArray[np.float32]) -> NDArray[np.float32]:
        """How far each window is over the nearest threshold: negative if it gets no label."""
        margins: NDArray[np.float32] = (self.logits[:, : len(LABELS)] - thresholds).max(axis=1)
        return margins


def screened(bundle: Bundle, texts: Sequence[str]) -> Bundle:
    """`bundle`, calibrated and without a screen, with one fitted to its scores for `texts`."""
    lstm = onnx.load_from_string(bundle.network)
    thresholds = {
        name: logit([each[label] for label in LABELS]).astype(np.float32)
        for name, each in bundle.manifest["thresholds"].items()
    }
    lowest = np.min(list(thresholds.values()), axis=0)
    parts: dict[bool, list[str]] = {False: [], True: []}
    for text in texts:
        parts[in_share(text, HELD_BACK)].append(text)
    learnt, held = _Windows.of(parts[False], bundle), _Windows.of(parts[True], bundle)
    flagged = {name: held.margins(thresholds[name]) >= 0 for name in LOSSES}
    if not all(each.any() for each in flagged.values()):
        raise TiraiError("Too few of the texts are flagged to set a screen's cutoff by.")

    screen = _fitted(learnt, lowest)
    suspicions = _suspicions(screen, held)
    cutoff = min(float(np.quantile(suspicions[flagged[n]], loss)) for n, loss in LOSSES.items())
    log.info("The screen passes %.1f%% of held-back windows", 100 * np.mean(suspicions > cutoff))

    graph = _joined(screen, cutoff, lowest - HEADROOM, lstm).SerializeToString()
    manifest = bundle.manifest.copy()
    manifest["name"] = export.model_name(graph)
    return replace(bundle, manifest=manifest, network=graph)


def _fitted(windows: _Windows, thresholds: NDArray[np.float32]) -> Screen:
    torch.manual_seed(0)
    screen = Screen(windows.encoded.table.shape[1])
    logits = torch.from_numpy(windows.logits)
    wanted = torch.from_numpy(2 * windows.margins(thresholds)).sigmoid()
    epochs = max(EPOCHS, FEWEST_STEPS * BATCH // len(logits))
    steps = [batch for epoch in range(epochs) for batch in batches(windows.lengths, BATCH, epoch)]
    optimiser = torch.optim.AdamW(screen.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, len(steps), pct_start=0.1)
    for batch in steps:
        suspicions, guesses = screen(*windows.inputs(batch))
        loss = functional.binary_cross_entropy_with_logits(
            suspicions, wanted[batch], pos_weight=torch.tensor(MISS_WEIGHT)
        ) + LOGITS_WEIGHT * functional.smooth_l1_loss(guesses, logits[batch])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    return screen.requires_grad_(False)


def _suspicions(screen: Screen, windows: _Windows) -> NDArray[np.float32]:
    suspicions = np.empty(len(windows.lengths), np.float32)
    for batch in batches(windows.lengths, BATCH):
        suspicions[batch] = screen(*windows.inputs(batch))[0].numpy()
    return suspicions


def _joined(
    screen: Screen, cutoff: float, ceilings: NDArray[np.float32], lstm: onnx.ModelProto
) -> onnx.ModelProto:
    """The LSTM's weights stay in the outer graph, where `export.to_network` looks for them."""
    weights = {name.replace(".", "_"): each.numpy().T for name, each in screen.state_dict().items()}
    weights["gate_weight"] = weights["gate_weight"][:, 0]
    weights["cutoff"] = cutoff - weights.pop("gate_bias")
    weights["ceilings"] = np.pad(ceilings, (0, len(HEADS) - len(LABELS)), constant_values=np.inf)
    weights |= {name: np.array(value, np.int64) for name, value in _CONSTANTS.items()}

    graph = onnx.parser.parse_graph(_GRAPH)
    passing = graph.node[-1].attribute[0].g
    inner = onnx.compose.add_prefix_graph(lstm.graph, "chosen_", rename_initializers=False)
    for node in inner.node:
        passing.node.insert(len(passing.node) - 1, node)
    graph.input.extend(lstm.graph.input)
    graph.output.extend(lstm.graph.output)
    graph.initializer.extend(lstm.graph.initializer)
    graph.initializer.extend(numpy_helper.from_array(each, name) for name, each in weights.items())
    return onnx.helper.make_model(
        graph, opset_imports=lstm.opset_import, ir_version=lstm.ir_version
    )
