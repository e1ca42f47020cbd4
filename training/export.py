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
    """Scales each block of each row alone: one scale a tensor lets DeBERTa's outliers drown the rest."""
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in weights:
            continue
        name = node.input[1]
        matrix = numpy_helper.to_array(weights[name]).T
        rows, columns = matrix.shape
        if rows < SIZE:  # The heads are small, and stay exact.
            continue
        values, scales = to_int8(matrix.reshape(rows, -1, BLOCK))
        weights[name].CopyFrom(numpy_helper.from_array((values.astype(int) + 128).astype(np.uint8), name))
        graph.initializer.append(numpy_helper.from_array(scales.ravel(), f"{name}.scales"))
        shape = {"K": columns, "N": rows, "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
        inputs = [*node.input, f"{name}.scales"]
        node.CopyFrom(helper.make_node("MatMulNBits", inputs, node.output, domain="com.microsoft", **shape))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def to_int8(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scales = (np.abs(values).max(-1, keepdims=True) / 127).clip(1e-12).astype(np.float32)
    return np.round(values / scales).astype(np.int8), scales


def export_words(words: Tensor, retrieval: dict[str, Tensor], path: Path) -> None:
    values, scales = to_int8(words.numpy())
    np.savez(
        path, words=values, scales=scales, **{k: v.numpy().astype(np.float16) for k, v in retrieval.items()}
    )
