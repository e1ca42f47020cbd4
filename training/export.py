"""Writes the network as ONNX with 8-bit weights, and its word vectors beside it."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor

from training.network import SIZE, Network

BLOCK = 128


def export_network(network: Network, path: Path) -> None:
    network.eval().settle()
    written = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (torch.zeros(1, 9, SIZE), torch.zeros(1, 9, dtype=torch.long)),
            written,
            input_names=["words", "marks"],
            output_names=["logits"],
            dynamic_axes={name: {1: "tokens"} for name in ("words", "marks", "logits")},
            opset_version=20,
            dynamo=False,
        )
    model = onnx.load_from_string(written.getvalue())
    _quantise(model)
    onnx.save(model, path)


def _quantise(model: onnx.ModelProto) -> None:
    """Stores each large matrix in 8 bits, a scale to a block. The runtime widens them once, as it loads.

    Integer arithmetic would round differently on each processor, and is slower on those without VNNI.
    """
    graph = model.graph
    multiplied = {node.input[1] for node in graph.node if node.op_type == "MatMul"}
    for tensor in [tensor for tensor in graph.initializer if tensor.name in multiplied]:
        name, matrix = tensor.name, numpy_helper.to_array(tensor)
        columns = matrix.shape[1]
        if columns < SIZE:  # The heads are small, and stay exact.
            continue
        values, scales = to_int8(matrix.reshape(-1, BLOCK, columns).mT)
        parts = {f"{name}.values": values.mT.reshape(matrix.shape), f"{name}.scales": scales[..., 0]}
        graph.initializer.remove(tensor)
        graph.initializer.extend(numpy_helper.from_array(array, part) for part, array in parts.items())
        graph.node.insert(0, helper.make_node("DequantizeLinear", parts, [name], axis=0, block_size=BLOCK))
    model.opset_import[0].version = 21  # The first with blocks, and one past what PyTorch's exporter writes.


def to_int8(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scales = (np.abs(values).max(-1, keepdims=True) / 127).clip(1e-12).astype(np.float32)
    return np.round(values / scales).astype(np.int8), scales


def export_words(words: Tensor, retrieval: dict[str, Tensor], path: Path) -> None:
    values, scales = to_int8(words.numpy())
    np.savez(
        path, words=values, scales=scales, **{k: v.numpy().astype(np.float16) for k, v in retrieval.items()}
    )
