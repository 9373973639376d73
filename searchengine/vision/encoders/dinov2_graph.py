"""DINOv2 as an ONNX graph: pixels of any grid of patches in, tokens out."""

from collections.abc import Mapping

import numpy as np

from searchengine.arrays import Array
from searchengine.vision.encoders.lean_transformer import LeanGraph
from searchengine.vision.encoders.transformer import Affine, Graph, Layer

HEAD_WIDTH = 64
SMALL_WIDTH = 384
LAYERS = 12
PIXEL_MEAN = 255 * np.array([0.485, 0.456, 0.406], np.float32)
PIXEL_DEVIATION = 255 * np.array([0.229, 0.224, 0.225], np.float32)


def build_graph(weights: Mapping[str, Array], quantized: bool) -> bytes:
    """Gives each picture's class token and then its patches' tokens."""
    width = len(weights["layernorm.bias"])
    heads = width // HEAD_WIDTH
    graph = LeanGraph(heads) if quantized and width == SMALL_WIDTH else Graph(heads, quantized)
    embedding = _patch_embedding(weights)
    pixels = graph.input("pixels", ["pictures", "patches", embedding.weight.shape[1]])
    positions = graph.input("positions", [1, "patches", width])
    patches = graph.node("Add", graph.linear(pixels, embedding, exact=True), positions)
    first = weights["embeddings.cls_token"] + weights["embeddings.position_embeddings"][:, :1]
    shape = graph.node("Concat", graph.node("Shape", pixels, end=1), np.array([1, width]), axis=0)
    tokens = graph.node("Concat", graph.node("Expand", first, shape), patches, axis=1)
    for number in range(LAYERS):
        tokens = graph.layer(tokens, _layer(weights, f"encoder.layer.{number}"))
    return graph.serialized([graph.norm(tokens, Affine.named(weights, "layernorm"))])


def _patch_embedding(weights: Mapping[str, Array]) -> Affine:
    """The convolution as a linear map of a patch's raw pixels, with their normalisation in it."""
    kernel, bias = Affine.named(weights, "embeddings.patch_embeddings.projection")
    kernel = kernel.transpose(0, 2, 3, 1) / PIXEL_DEVIATION
    return Affine(kernel.reshape(len(bias), -1), bias - (kernel * PIXEL_MEAN).sum(axis=(1, 2, 3)))


def _layer(weights: Mapping[str, Array], prefix: str) -> Layer:
    def part(name: str) -> Affine:
        return Affine.named(weights, f"{prefix}.{name}")

    attention_scale, mlp_scale = (weights[f"{prefix}.layer_scale{n}.lambda1"] for n in (1, 2))
    return Layer(
        attention_norm=part("norm1"),
        query=part("attention.attention.query"),
        key=part("attention.attention.key"),
        value=part("attention.attention.value"),
        attention_output=part("attention.output.dense").scaled(attention_scale),
        mlp_norm=part("norm2"),
        expand=part("mlp.fc1"),
        contract=part("mlp.fc2").scaled(mlp_scale),
    )
