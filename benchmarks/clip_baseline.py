"""What CLIP search costs to index: ViT-B/32 in float32 on ONNX Runtime, as rclip and Immich run it.

The weights are random, which costs the same. JPEGs are draft-decoded at 256 px while the batch
before runs, in batches of 8 on all cores.

    python benchmarks/clip_baseline.py FOLDER
"""

import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image, ImageOps

from searchengine.arrays import Array
from searchengine.vision.encoders.transformer import Affine, Graph, Layer

SIDE, PATCH, WIDTH, HEADS, LAYERS, OUTPUTS, BATCH = 256, 32, 768, 12, 12, 512, 8
GRID = SIDE // PATCH


def random_clip() -> bytes:
    random = np.random.default_rng(0)

    def noise(*shape: int) -> Array:
        return 0.02 * random.standard_normal(shape, dtype=np.float32)

    def linear(outputs: int = WIDTH, inputs: int = WIDTH) -> Affine:
        return Affine(noise(outputs, inputs), noise(outputs))

    norm = Affine(np.ones(WIDTH, np.float32), np.zeros(WIDTH, np.float32))
    graph = Graph(HEADS, quantized=False)
    patches = graph.input("patches", ["batch", GRID**2, 3 * PATCH**2])
    tokens = graph.linear(patches, linear(inputs=3 * PATCH**2))
    # The class token is an empty first row plus its position vector.
    tokens = graph.node("Pad", tokens, np.array([0, 1, 0, 0, 0, 0]))
    tokens = graph.norm(graph.node("Add", tokens, noise(1 + GRID**2, WIDTH)), norm)
    for _ in range(LAYERS):
        attention = (linear() for _ in range(4))
        mlp = linear(outputs=4 * WIDTH), linear(inputs=4 * WIDTH)
        tokens = graph.layer(tokens, Layer(norm, *attention, norm, *mlp))
    first = graph.node("Gather", tokens, np.array(0), axis=1)
    return graph.serialized([graph.linear(graph.norm(first, norm), linear(outputs=OUTPUTS))])


def read_patches(path: Path) -> Array:
    with Image.open(path) as image:
        image.draft("RGB", (SIDE, SIDE))
        square = ImageOps.fit(image.convert("RGB"), (SIDE, SIDE))
    pixels = np.asarray(square, np.float32) / 127.5 - 1
    return pixels.reshape(GRID, PATCH, GRID, PATCH, 3).swapaxes(1, 2).reshape(GRID**2, -1)


def clip_seconds(paths: Sequence[Path]) -> float:
    """Time to decode and encode the photos. Loading the model is not counted."""
    session = onnxruntime.InferenceSession(random_clip(), providers=["CPUExecutionProvider"])
    batches = [paths[start : start + BATCH] for start in range(0, len(paths), BATCH)]
    started = time.perf_counter()
    with ThreadPoolExecutor(BATCH) as decoders:
        decoding = decoders.map(read_patches, batches[0])
        for following in [*batches[1:], []]:
            patches = np.stack(list(decoding))
            decoding = decoders.map(read_patches, following)
            session.run(None, {"patches": patches})
    return time.perf_counter() - started


if __name__ == "__main__":
    photos = sorted(Path(sys.argv[1]).rglob("*.jpg"))
    print(f"{len(photos) / clip_seconds(photos):.1f} photos/s on {len(photos)} photos")
