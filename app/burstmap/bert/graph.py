"""Writes a BERT's layers as ONNX graphs whose matrix products are in int8.

The usual dynamic quantisation takes one scale from the whole batch, so that a text's result depends on its
neighbours. Here every token has a scale of its own, which is also more exact.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Weights = Mapping[str, NDArray[np.float32]]

# Processors without VNNI add two products of a byte and a weight in 16 bits, which overflows past this.
WEIGHT_LIMIT = 64


class Graph:
    """From float `input` to float `output`, both shaped (texts, tokens, width)."""

    def __init__(self, weights: Weights, epsilon: float) -> None:
        self.weights, self.epsilon = weights, epsilon
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add an operation and give its result's name. An input that is no name is a constant."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        result = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def constant(self, value: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def normalise(self, rows: str, name: str) -> str:
        scale, shift = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.node("LayerNormalization", rows, scale, shift, epsilon=self.epsilon)

    def quantise(self, rows: str) -> tuple[str, str]:
        """Bytes around 128, and each row's scale as a column."""
        peak = self.node("ReduceMax", self.node("Abs", rows), [1])
        scale = self.node("Mul", self.node("Add", peak, np.float32(1e-9)), np.float32(1 / 127))
        scaled = self.node("Div", rows, scale)
        return self.node("QuantizeLinear", scaled, np.float32(1), np.uint8(128)), scale

    def dense(self, quantised: tuple[str, str], name: str) -> str:
        rows, row_scale = quantised
        matrix = self.weights[f"{name}.weight"].T
        scale = np.maximum(np.abs(matrix).max(axis=0), 1e-9) / WEIGHT_LIMIT
        small = np.rint(matrix / scale).astype(np.int8)
        product = self.node(
            "MatMulIntegerToFloat", rows, small, np.float32(1), scale, np.uint8(128), domain="com.microsoft"
        )
        return self.node("Add", self.node("Mul", product, row_scale), self.weights[f"{name}.bias"])

    def serialise(self, result: str) -> bytes:
        ends = [
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in ("input", "output")
        ]
        nodes = [*self.nodes, helper.make_node("Identity", [result], ["output"])]
        graph = helper.make_graph(nodes, "layer", ends[0], ends[1], self.constants)
        operators = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=operators, ir_version=9).SerializeToString())


def layer_graph(weights: Weights, config: Mapping[str, Any], layer: int) -> bytes:
    """One layer. The first takes the sum of word and position vectors, before its normalisation."""
    width, heads = config["hidden_size"], config["num_attention_heads"]
    name = f"encoder.layer.{layer}"
    graph = Graph(weights, config.get("layer_norm_eps", 1e-12))
    shape = graph.node("Shape", "input")
    rows = graph.node("Reshape", "input", [-1, width])
    if layer == 0:
        rows = graph.normalise(rows, "embeddings.LayerNorm")

    quantised = graph.quantise(rows)
    query, key, value = (
        graph.node("Reshape", graph.dense(quantised, f"{name}.attention.self.{part}"), shape)
        for part in ("query", "key", "value")
    )
    scale = 1 / math.sqrt(width // heads)
    mixed = graph.node(
        "MultiHeadAttention", query, key, value, num_heads=heads, scale=scale, domain="com.microsoft"
    )
    mixed = graph.node("Reshape", mixed, [-1, width])
    mixed = graph.dense(graph.quantise(mixed), f"{name}.attention.output.dense")
    rows = graph.normalise(graph.node("Add", rows, mixed), f"{name}.attention.output.LayerNorm")

    wide = graph.node("Gelu", graph.dense(graph.quantise(rows), f"{name}.intermediate.dense"))
    narrow = graph.dense(graph.quantise(wide), f"{name}.output.dense")
    rows = graph.normalise(graph.node("Add", rows, narrow), f"{name}.output.LayerNorm")
    return graph.serialise(graph.node("Reshape", rows, shape))
