"""Makes a quantized ONNX graph of a BERT's weights, since the model is published for PyTorch."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_LAYERS, _HEADS, _WIDTH = 12, 12, 384
_MAX_WEIGHT = 63  # with more, sums of products overflow on processors that lack VNNI
_ROWS_AT_ONCE = 10_000


def convert(weights: Path, folder: Path) -> None:
    """The table of pieces is most of the model. It stays outside, so that processes share it."""
    with safe_open(weights, "np") as tensors:
        table = tensors.get_slice("embeddings.word_embeddings.weight")
        count = table.get_shape()[0]
        parts = [
            _quantized(table[first : min(count, first + _ROWS_AT_ONCE)], 127)
            for first in range(0, count, _ROWS_AT_ONCE)
        ]
        np.save(folder / "pieces.npy", np.concatenate([rows for rows, _ in parts]))
        np.save(folder / "scales.npy", np.concatenate([scales for _, scales in parts]))
        kind = tensors.get_tensor("embeddings.token_type_embeddings.weight")[0]
        places = tensors.get_tensor("embeddings.position_embeddings.weight")
        np.save(folder / "places.npy", places + kind)
        onnx.save(_Graph(tensors).model(), folder / "layers.onnx")


def _quantized(rows: Any, most: int) -> tuple[Any, Any]:
    scales = np.abs(rows).max(axis=1) / most + np.float32(1e-12)
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


class _Graph:
    """From the embedded pieces of texts of one length, to the mean of each text's outputs."""

    def __init__(self, tensors: Any) -> None:
        self._tensors = tensors
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        state = self._normalized("pieces", "embeddings")
        for layer in range(_LAYERS):
            state = self._layer(state, f"encoder.layer.{layer}")
        mean = self._node("ReduceMean", state, self._constant([1]), keepdims=0)
        graph = helper.make_graph(
            self._nodes,
            "bert",
            [helper.make_tensor_value_info("pieces", TensorProto.FLOAT, ["texts", "n", _WIDTH])],
            [helper.make_tensor_value_info(mean, TensorProto.FLOAT, ["texts", _WIDTH])],
            self._constants,
        )
        operators = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9)

    def _layer(self, state: str, name: str) -> str:
        roles = (f"{name}.attention.self.{role}" for role in ("query", "key", "value"))
        attended = self._node(
            "MultiHeadAttention",
            *self._dense(state, *roles),
            domain="com.microsoft",
            num_heads=_HEADS,
        )
        state = self._added(state, attended, f"{name}.attention.output")
        wide = self._node("Gelu", *self._dense(state, f"{name}.intermediate.dense"))
        return self._added(state, wide, f"{name}.output")

    def _added(self, state: str, change: str, name: str) -> str:
        total = self._node("Add", state, *self._dense(change, f"{name}.dense"))
        return self._normalized(total, name)

    def _normalized(self, rows: str, name: str) -> str:
        parts = (self._tensors.get_tensor(f"{name}.LayerNorm.{p}") for p in ("weight", "bias"))
        return self._node("LayerNormalization", rows, *map(self._constant, parts), epsilon=1e-12)

    def _dense(self, rows: str, *names: str) -> list[str]:
        """Each row has its own scale, so that a text's vector doesn't depend on its batch."""
        peak = self._node("ReduceMax", self._node("Abs", rows), self._constant([-1]))
        step, zero = self._constant(np.float32(1 / 127)), self._constant(np.uint8(128))
        whole = self._node("QuantizeLinear", self._node("Div", rows, peak), step, zero)
        outputs = []
        for name in names:
            weights, scales = _quantized(self._tensors.get_tensor(f"{name}.weight"), _MAX_WEIGHT)
            inputs = whole, self._constant(weights.T), step, self._constant(scales), zero
            product = self._node("MatMulIntegerToFloat", *inputs, domain="com.microsoft")
            bias = self._constant(self._tensors.get_tensor(f"{name}.bias"))
            outputs.append(self._node("Add", self._node("Mul", product, peak), bias))
        return outputs

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name
