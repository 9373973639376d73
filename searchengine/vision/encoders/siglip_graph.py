"""SigLIP's two towers and its pooling head, as ONNX graphs."""

from collections.abc import Mapping

import numpy as np
from scipy.fft import dct

from searchengine.arrays import Array
from searchengine.vision.encoders.transformer import Affine, Graph, Layer

HEADS = 12
LAYERS = 12
GELU = "FastGelu"
"""SigLIP was trained with the tanh approximation."""


def build_picture_graph(weights: Mapping[str, Array], quantized: bool) -> bytes:
    """Takes each patch's raw pixels, row by row.

    Gives what the pooling head's one learned query attends to, and each patch's value.
    """
    graph = Graph(HEADS, quantized)
    kernel, bias = Affine.named(weights, "vision_model.embeddings.patch_embedding")
    # The convolution as a linear map, with the pixels' scaling to -1..1 folded in.
    kernel = kernel.transpose(0, 2, 3, 1).reshape(len(bias), -1)
    embedding = Affine(kernel / np.float32(127.5), bias - kernel.sum(axis=1))
    positions = weights["vision_model.embeddings.position_embedding.weight"]
    pixels = graph.input("pixels", [1, len(positions), kernel.shape[1]])
    tokens = graph.node("Add", graph.linear(pixels, embedding, exact=True), positions)
    tokens = _layers(graph, tokens, weights, "vision_model")
    tokens = graph.norm(tokens, Affine.named(weights, "vision_model.post_layernorm"))
    stacked = (weights[f"vision_model.head.attention.in_proj_{n}"] for n in ("weight", "bias"))
    query, key, value = map(Affine, *(np.split(each, 3) for each in stacked))
    probe = graph.node("Identity", weights["vision_model.head.probe"] @ query.weight.T + query.bias)
    values = graph.linear(tokens, value)
    return graph.serialized([graph.attend(probe, graph.linear(tokens, key), values), values])


def build_head_graph(weights: Mapping[str, Array]) -> bytes:
    """The rest of the pooling head, for any number of pooled values."""

    def part(name: str) -> Affine:
        return Affine.named(weights, f"vision_model.head.{name}")

    graph, output = Graph(HEADS, quantized=False), part("attention.out_proj")
    width = len(output.bias)
    pooled = graph.linear(graph.input("pooled", [1, "vectors", width]), output)
    (expanded,) = graph.project(pooled, part("layernorm"), part("mlp.fc1"))
    vectors = graph.node("Add", pooled, graph.contract(expanded, part("mlp.fc2"), GELU))
    return graph.serialized([graph.node("MatMul", vectors, _rotation(width))])


def build_text_graph(weights: Mapping[str, Array], quantized: bool) -> bytes:
    """Takes the tokens' embeddings, so that their large table need not be loaded whole."""
    graph = Graph(HEADS, quantized)
    positions = weights["text_model.embeddings.position_embedding.weight"]
    tokens = graph.node("Add", graph.input("embeddings", [1, *positions.shape]), positions)
    tokens = _layers(graph, tokens, weights, "text_model")
    last = graph.node("Gather", tokens, np.array([len(positions) - 1]), axis=1)
    last = graph.norm(last, Affine.named(weights, "text_model.final_layer_norm"))
    head = Affine.named(weights, "text_model.head")
    vector = graph.linear(last, head, exact=True)
    return graph.serialized([graph.node("MatMul", vector, _rotation(len(head.bias)))])


def _layers(graph: Graph, tokens: str, weights: Mapping[str, Array], tower: str) -> str:
    parts = ["layer_norm1", *(f"self_attn.{name}_proj" for name in ("q", "k", "v", "out"))]
    parts += ["layer_norm2", "mlp.fc1", "mlp.fc2"]
    for number in range(LAYERS):
        names = (f"{tower}.encoder.layers.{number}.{part}" for part in parts)
        tokens = graph.layer(tokens, Layer(*(Affine.named(weights, n) for n in names)), GELU)
    return tokens


def _rotation(width: int) -> Array:
    """(width, width): the cosine transform, which changes no product between two vectors.

    A few dimensions are far larger than the rest. Spreading them out cuts the error of rounding a
    vector for storage to a quarter.
    """
    return np.asarray(dct(np.eye(width), norm="ortho"), np.float32)
