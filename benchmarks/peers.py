"""What the peers' networks cost to index with: float32 on ONNX Runtime, as rclip and Immich run it.

The weights are random, which costs the same. JPEGs are draft-decoded while the batch before runs,
in batches of 8 on all cores. SigLIP's pooling head, 1% of its work, is left out.

    python benchmarks/peers.py FOLDER
"""

import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from PIL import Image, ImageOps

from searchengine.arrays import Array
from searchengine.vision.encoders.transformer import Affine, Graph, Layer

WIDTH, HEADS, LAYERS, OUTPUTS, BATCH = 768, 12, 12, 512, 8


class Peer(NamedTuple):
    grid: int
    patch: int
    class_tokens: int


CLIP = Peer(grid=8, patch=32, class_tokens=1)
"""ViT-B/32 at 256 px."""
SIGLIP = Peer(grid=14, patch=16, class_tokens=0)
"""B/16 at 224 px."""


def random_network(peer: Peer) -> bytes:
    random = np.random.default_rng(0)

    def noise(*shape: int) -> Array:
        return 0.02 * random.standard_normal(shape, dtype=np.float32)

    def linear(outputs: int = WIDTH, inputs: int = WIDTH) -> Affine:
        return Affine(noise(outputs, inputs), noise(outputs))

    norm = Affine(np.ones(WIDTH, np.float32), np.zeros(WIDTH, np.float32))
    graph = Graph(HEADS, quantized=False)
    patches = graph.input("patches", ["batch", peer.grid**2, 3 * peer.patch**2])
    tokens = graph.linear(patches, linear(inputs=3 * peer.patch**2))
    # A class token is an empty first row plus its position vector.
    tokens = graph.node("Pad", tokens, np.array([0, peer.class_tokens, 0, 0, 0, 0]))
    tokens = graph.norm(
        graph.node("Add", tokens, noise(peer.class_tokens + peer.grid**2, WIDTH)), norm
    )
    for _ in range(LAYERS):
        attention = (linear() for _ in range(4))
        mlp = linear(outputs=4 * WIDTH), linear(inputs=4 * WIDTH)
        tokens = graph.layer(tokens, Layer(norm, *attention, norm, *mlp))
    first = graph.node("Gather", tokens, np.array(0), axis=1)
    return graph.serialized([graph.linear(graph.norm(first, norm), linear(outputs=OUTPUTS))])


def read_patches(peer: Peer, path: Path) -> Array:
    side = peer.grid * peer.patch
    with Image.open(path) as image:
        image.draft("RGB", (side, side))
        square = ImageOps.fit(image.convert("RGB"), (side, side))
    pixels = np.asarray(square, np.float32) / 127.5 - 1
    return (
        pixels.reshape(peer.grid, peer.patch, peer.grid, peer.patch, 3)
        .swapaxes(1, 2)
        .reshape(peer.grid**2, -1)
    )


def photos_a_second(peer: Peer, paths: Sequence[Path]) -> float:
    """Decoded and encoded. Loading the model is not counted."""
    session = onnxruntime.InferenceSession(random_network(peer), providers=["CPUExecutionProvider"])
    batches = [paths[start : start + BATCH] for start in range(0, len(paths), BATCH)]
    started = time.perf_counter()
    with ThreadPoolExecutor(BATCH) as decoders:
        decoding = decoders.map(partial(read_patches, peer), batches[0])
        for following in [*batches[1:], []]:
            patches = np.stack(list(decoding))
            decoding = decoders.map(partial(read_patches, peer), following)
            session.run(None, {"patches": patches})
    return len(paths) / (time.perf_counter() - started)


if __name__ == "__main__":
    photos = sorted(Path(sys.argv[1]).rglob("*.jpg"))
    for name, peer in (("CLIP", CLIP), ("SigLIP", SIGLIP)):
        print(f"{name}: {photos_a_second(peer, photos):.1f} photos/s on {len(photos)} photos")
