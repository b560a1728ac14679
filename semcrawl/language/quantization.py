"""Makes a quantized model's answer for a text independent of the others in its batch."""

from pathlib import Path

import numpy as np
import onnx
from onnx.helper import make_node
from onnx.numpy_helper import from_array

_KEEP_THE_SCALE = ("MatMulInteger", "Cast")


def scale_by_row(path: Path) -> None:
    """The model quantizes all of a batch with one scale. Give each word piece its own."""
    model = onnx.load(path)
    graph = model.graph
    graph.initializer.append(from_array(np.array(1 / 127, np.float32), "row_step"))
    graph.initializer.append(from_array(np.array(128, np.uint8), "row_zero"))
    nodes: list[onnx.NodeProto] = []
    peaks: dict[str, str] = {}  # a value whose rows are yet to be scaled back, to their peaks
    for node in [onnx.NodeProto.FromString(each.SerializeToString()) for each in graph.node]:
        name = node.output[0]
        if node.op_type == "DynamicQuantizeLinear":
            peaks[name] = f"{name}_peak"
            nodes += _quantize_rows(node.input[0], peaks[name], *node.output)
            continue
        nodes.append(node)
        if peak := peaks.get(node.input[0] if node.input else ""):
            if node.op_type in _KEEP_THE_SCALE:
                peaks[name] = peak
            else:
                node.output[0] = f"{name}_unscaled"
                nodes.append(make_node("Mul", [node.output[0], peak], [name]))
    del graph.node[:]
    graph.node.extend(nodes)
    onnx.save(model, path)


def _quantize_rows(
    rows: str, peak: str, quantized: str, scale: str, zero: str
) -> list[onnx.NodeProto]:
    return [
        make_node("Abs", [rows], [f"{quantized}_size"]),
        make_node("ReduceMax", [f"{quantized}_size"], [peak], axes=[-1]),
        make_node("Div", [rows, peak], [f"{quantized}_share"]),
        make_node("QuantizeLinear", [f"{quantized}_share", "row_step", "row_zero"], [quantized]),
        make_node("Identity", ["row_step"], [scale]),
        make_node("Identity", ["row_zero"], [zero]),
    ]
