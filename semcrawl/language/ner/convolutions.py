"""The recognizer's four convolutions as a quantized ONNX graph, built at set-up."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx.numpy_helper import from_array

from semcrawl.language.ner.network import CONVOLUTIONS, WIDTH

_MAX_WEIGHT = 63  # with 8 bits, sums overflow on processors that lack VNNI
_ONNXRUNTIME = "com.microsoft"  # the domain of its own operators
_INDEXES = {"margins": [1, 0, 1, 0], "thirds": [WIDTH] * 3, "0": [0], "2": [2], "-2": [-2]}


def write_convolutions(weights: Mapping[str, Any], path: Path) -> None:
    """The graph takes `rows0`, with a row for each token, and gives as many."""
    constants = {name: np.array(value, np.int64) for name, value in _INDEXES.items()}
    constants["end"], nodes = np.array([np.iinfo(np.int64).max]), []
    for number in range(1, CONVOLUTIONS + 1):
        matrix = weights[f"maxout{number}.W"].transpose(2, 1, 0).reshape(3 * WIDTH, -1)
        scales = np.abs(matrix).max(axis=0) / _MAX_WEIGHT
        constants |= {
            f"matrix{number}": np.rint(matrix / scales).astype(np.int8),
            f"scales{number}": scales,
            f"bias{number}": weights[f"maxout{number}.b"].T.ravel(),
            f"gain{number}": weights[f"layernorm{number}.G"],
            f"shift{number}": weights[f"layernorm{number}.b"],
        }
        nodes += _layer(number)
    first, last = (
        make_tensor_value_info(f"rows{number}", onnx.TensorProto.FLOAT, [None, WIDTH])
        for number in (0, CONVOLUTIONS)
    )
    tensors = [from_array(value, name) for name, value in constants.items()]
    graph = make_graph(nodes, "convolutions", [first], [last], tensors)
    operators = [make_opsetid("", 17), make_opsetid(_ONNXRUNTIME, 1)]
    onnx.save(make_model(graph, opset_imports=operators, ir_version=8), path)


def _layer(n: int) -> list[onnx.NodeProto]:
    """Adds to each row the greatest of three maps of it and its two neighbours, normalised."""
    rows, maps = f"rows{n - 1}", [f"map{n}{piece}" for piece in "abc"]
    linear = [f"window{n}", f"matrix{n}", f"scales{n}", "", f"bias{n}"]
    return [
        make_node("Pad", [rows, "margins"], [f"padded{n}"]),
        make_node("Slice", [f"padded{n}", "0", "-2"], [f"before{n}"]),
        make_node("Slice", [f"padded{n}", "2", "end"], [f"after{n}"]),
        make_node("Concat", [f"before{n}", rows, f"after{n}"], [f"window{n}"], axis=1),
        make_node("DynamicQuantizeMatMul", linear, [f"maps{n}"], domain=_ONNXRUNTIME),
        make_node("Split", [f"maps{n}", "thirds"], maps, axis=1),
        make_node("Max", maps, [f"best{n}"]),
        make_node("LayerNormalization", [f"best{n}", f"gain{n}", f"shift{n}"], [f"gained{n}"]),
        make_node("Add", [rows, f"gained{n}"], [f"rows{n}"]),
    ]
