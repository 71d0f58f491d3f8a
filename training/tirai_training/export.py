"""Between the torch network and the model file."""

import hashlib
from collections.abc import Mapping

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from tirai.bundle import FORMAT, Bundle, Manifest, Windows
from tirai.verdict import HEADS, SENSITIVITIES
from tirai.words import TextTables
from tirai_training.network import Network

LICENCE = "CC-BY-NC-SA-4.0"
WINDOWS = Windows(size=48, stride=40, penalty=0.5)
EVEN_ODDS = dict.fromkeys(("hate", "abusive", "gambling", "category"), 0.5) | {"aimed": 0.0}

_ONNX_GATES, _TORCH_GATES = [0, 3, 1, 2], [0, 2, 3, 1]  # torch has i, f, g, o; ONNX i, o, f, g
_LSTM = {"W": ["weight_ih_l0"], "R": ["weight_hh_l0"], "B": ["bias_ih_l0", "bias_hh_l0"]}
_DIRECTIONS = ("rightward", "leftward")
_DENSE = ("hidden.weight", "hidden.bias", "heads.weight", "heads.bias")


def to_bundle(
    network: Network,
    tables: TextTables,
    thresholds: Mapping[str, Mapping[str, float]] | None = None,
) -> Bundle:
    """Word vectors become int8 with a fixed scale a row; the network stays float32."""
    table = network.whole_table()
    graph = to_onnx(network).SerializeToString()
    manifest = Manifest(
        format=FORMAT,
        name=model_name(graph),
        licence=LICENCE,
        heads=list(HEADS),
        dimensions=table.shape[1],
        buckets=len(table) - network.known,
        windows=WINDOWS,
        thresholds={
            name: dict(thresholds[name] if thresholds else EVEN_ODDS) for name in SENSITIVITIES
        },
        text=tables,
    )
    return Bundle(manifest, *quantised(table), graph)


def model_name(graph: bytes) -> str:
    return f"tirai-bilstm-{hashlib.sha256(graph).hexdigest()[:8]}"


def quantised(table: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """The rows as int8, and a scale for each."""
    scales = np.maximum(np.abs(table).max(axis=1, keepdims=True), 1e-8) / 127
    return np.rint(table / scales).astype(np.int8), scales


def to_network(bundle: Bundle) -> Network:
    """A network that can be trained further. A screen is left behind."""
    initialisers = onnx.load_from_string(bundle.network).graph.initializer
    arrays = {each.name: numpy_helper.to_array(each) for each in initialisers}
    state = {name: arrays[name] for name in _DENSE}
    for name, parts in _LSTM.items():
        for direction, joined in zip(_DIRECTIONS, arrays[name], strict=True):
            for part, array in zip(parts, np.split(joined, len(parts)), strict=True):
                state[f"{direction}.{part}"] = _reordered(array, _TORCH_GATES)
    table = (bundle.vectors * bundle.scales).astype(np.float32)
    network = Network(table, bundle.manifest["text"]["vocabulary"], arrays["R"].shape[2])
    network.load_state_dict({name: torch.tensor(array) for name, array in state.items()})
    return network


def _reordered(array: NDArray[np.float32], gates: list[int]) -> NDArray[np.float32]:
    return np.concatenate([np.split(array, 4)[gate] for gate in gates])


def to_onnx(network: Network) -> onnx.ModelProto:
    """The network without its table: from `vectors` and `lengths` to `logits`."""
    state = {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
    arrays = {name: state[name] for name in _DENSE} | {"flat": np.array([0, -1])}
    for name, parts in _LSTM.items():
        arrays[name] = np.stack(
            [
                np.concatenate([_reordered(state[f"{side}.{part}"], _ONNX_GATES) for part in parts])
                for side in _DIRECTIONS
            ]
        )
    node, value = helper.make_node, helper.make_tensor_value_info
    nodes = [
        node(
            "LSTM",
            ["vectors", "W", "R", "B", "lengths"],
            ["states"],
            direction="bidirectional",
            hidden_size=network.rightward.hidden_size,
        ),
        node("ReduceMax", ["states"], ["highest"], axes=[0], keepdims=0),
        node("Transpose", ["highest"], ["by_text"], perm=[1, 0, 2]),
        node("Reshape", ["by_text", "flat"], ["joined"]),
        node("Relu", ["joined"], ["pooled"]),
        node("Gemm", ["pooled", *_DENSE[:2]], ["mixed"], transB=1),
        node("Relu", ["mixed"], ["features"]),
        node("Gemm", ["features", *_DENSE[2:]], ["logits"], transB=1),
    ]
    graph = helper.make_graph(
        nodes,
        "tirai",
        [
            value("vectors", TensorProto.FLOAT, ["steps", "texts", network.table.shape[1]]),
            value("lengths", TensorProto.INT32, ["texts"]),
        ],
        [value("logits", TensorProto.FLOAT, ["texts", len(HEADS)])],
        [numpy_helper.from_array(array, name) for name, array in arrays.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
