"""Builds the ONNX graph of a transformer encoder from a publisher's weights.

Vision and text transformers differ only in how tokens go in and vectors come out, so a model's
own module spells out its two ends and leaves the layers between to `Graph.layer`. Values are
named by strings, and tokens have the shape (batch, tokens, width).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from searchengine.arrays import Array

RUNTIME_DOMAIN = "com.microsoft"
"""ONNX Runtime's own fused operators."""

MAX_WEIGHT = 63
"""Seven bits: with eight, the 16-bit sums of processors without VNNI would saturate."""


class Affine(NamedTuple):
    """A linear map with a weight of (outputs, inputs), or a layer norm's scale and shift."""

    weight: Array
    bias: Array

    @classmethod
    def named(cls, weights: Mapping[str, Array], name: str) -> "Affine":
        return cls(weights[f"{name}.weight"], weights[f"{name}.bias"])

    def scaled(self, factors: Array) -> "Affine":
        """The same map with each output multiplied by its factor."""
        return Affine(self.weight * factors[:, None], self.bias * factors)

    def in_int8(self) -> tuple[Array, Array]:
        """The weight as (inputs, outputs) whole numbers, and each output's step."""
        steps = np.maximum(np.abs(self.weight).max(axis=1), 1e-12) / MAX_WEIGHT
        return np.round(self.weight.T / steps).astype(np.int8), steps


@dataclass(frozen=True)
class Layer:
    """The weights of one pre-norm layer."""

    attention_norm: Affine
    query: Affine
    key: Affine
    value: Affine
    attention_output: Affine
    mlp_norm: Affine
    expand: Affine
    contract: Affine


class Graph:
    """Collects nodes in the order that they run. With `quantized`, linear maps run in int8."""

    OPSET, IR_VERSION = 17, 8
    """Old enough for every GPU provider."""

    def __init__(self, heads: int, quantized: bool) -> None:
        self._heads = heads
        self._quantized = quantized
        self._inputs: list[Any] = []
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def input(self, name: str, shape: Sequence[int | str], dtype: type = np.float32) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        """Adds any operator with one output. Arrays among its inputs become constants."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def linear(self, tokens: str, affine: Affine, exact: bool = False) -> str:
        """With `exact`, it stays in float32 in a quantized graph too."""
        if exact or not self._quantized:
            return self.node("Add", self.node("MatMul", tokens, affine.weight.T), affine.bias)
        whole, steps = affine.in_int8()
        return self.node(
            "DynamicQuantizeMatMul", tokens, whole, steps, "", affine.bias, domain=RUNTIME_DOMAIN
        )

    def norm(self, tokens: str, affine: Affine) -> str:
        return self.node("LayerNormalization", tokens, *affine, epsilon=1e-6)

    def project(self, tokens: str, norm: Affine, *maps: Affine) -> list[str]:
        """Each linear map of the normed tokens."""
        normed = self.norm(tokens, norm)
        return [self.linear(normed, each) for each in maps]

    def attend(self, queries: str, keys: str, values: str) -> str:
        return self.node(
            "MultiHeadAttention",
            queries,
            keys,
            values,
            num_heads=self._heads,
            domain=RUNTIME_DOMAIN,
        )

    def contract(self, expanded: str, contract: Affine, gelu: str = "Gelu") -> str:
        """An MLP's second half. `gelu` is "Gelu", or "FastGelu" for the tanh approximation."""
        hidden = self.node(gelu, expanded, domain=RUNTIME_DOMAIN)
        if not self._quantized:
            return self.linear(hidden, contract)
        # A few tokens would take up all of int8's range, so each is scaled by its largest value
        # (GELU is never below -0.17). For 4% more time, DINOv2-base's cosine with float32 goes
        # from 0.17 to 0.99.
        scale = self.node("Max", self.node("ReduceMax", hidden, axes=[-1]), np.array(0.2, "f"))
        unbiased = Affine(contract.weight, np.zeros_like(contract.bias))
        scaled = self.linear(self.node("Div", hidden, scale), unbiased)
        return self.node("Add", self.node("Mul", scaled, scale), contract.bias)

    def layer(self, tokens: str, layer: Layer, gelu: str = "Gelu") -> str:
        parts = self.project(tokens, layer.attention_norm, layer.query, layer.key, layer.value)
        tokens = self.node("Add", tokens, self.linear(self.attend(*parts), layer.attention_output))
        (expanded,) = self.project(tokens, layer.mlp_norm, layer.expand)
        return self.node("Add", tokens, self.contract(expanded, layer.contract, gelu))

    def serialized(self, outputs: Sequence[str]) -> bytes:
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self._nodes, "encoder", self._inputs, results, self._constants)
        opsets = [helper.make_opsetid("", self.OPSET), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=self.IR_VERSION)
        return bytes(model.SerializeToString())

    def _constant(self, array: Array) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name
