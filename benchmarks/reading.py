"""What it costs to find and read photos before any model sees them. It makes its own files.

python benchmarks/reading.py [--files 100000] [--megapixels 500]
"""

import argparse
import io
import math
import os
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from PIL import Image

from searchengine.collection.folders import scan
from searchengine.collection.images.decoding import decode
from searchengine.collection.photos import inspect
from searchengine.collection.sidecars import FoundFile

SHORT_SIDE = 200
LARGE: dict[str, dict[str, object]] = {
    "baseline.jpg": {},
    "progressive.jpg": {"interlace": True},
    "scan.png": {"compression": 1},
    "scan.tif": {"compression": "deflate", "level": 1},
}


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def side_by_side(first: Callable[[], object], second: Callable[[], object], runs: int) -> str:
    pairs = [(cpu_seconds(first), cpu_seconds(second)) for _ in range(runs)]
    ours, least = (statistics.median(times) * 1000 for times in zip(*pairs, strict=True))
    return f"{ours:,.1f} ms against {least:,.1f} ms ({ours / least:.2f}x)"


def read(path: Path) -> None:
    """Tags, fingerprint, pixels and thumbnail, as the indexer gets them."""
    facts = inspect(bytes(path.parent), FoundFile(os.fsencode(path.name), ""))
    decode(bytes(path), SHORT_SIDE, facts.orientation).save(io.BytesIO(), "JPEG", quality=80)


def draft_decode(path: Path) -> None:
    with Image.open(path) as image:
        image.draft("RGB", (SHORT_SIDE, SHORT_SIDE))
        image.load()


def time_reading(folder: Path) -> None:
    random = np.random.default_rng(0)
    for size in ((640, 427), (4000, 3000)):
        colours = Image.fromarray(random.integers(20, 235, (30, 40, 3), np.uint8)).resize(size)
        grain = random.integers(0, 14, (size[1], size[0], 1), np.uint8)
        Image.fromarray(np.asarray(colours) + grain).save(path := folder / "a.jpg", quality=92)
        times = side_by_side(partial(read, path), partial(draft_decode, path), runs=21)
        megabytes = path.stat().st_size / 1e6
        print(f"Reading {size[0]}x{size[1]} ({megabytes:.2f} MB) against decoding alone: {times}")


def time_walking(folder: Path, files: int) -> None:
    for number in range(files):
        (path := folder / f"{number // 200}/{number}.jpg").parent.mkdir(exist_ok=True)
        path.touch()

    def stat_all() -> list[os.stat_result]:
        return [os.stat(f"{top}/{name}") for top, _, names in os.walk(folder) for name in names]

    times = side_by_side(partial(scan, bytes(folder)), stat_all, runs=3)
    print(f"Walking {files:,} files against os.walk and stat: {times}")


def write_large(path: Path, megapixels: int) -> None:
    import pyvips

    height = math.isqrt(megapixels * 500_000)
    tile = pyvips.Image.xyz(256, 256).bandjoin(128).cast("uchar").copy_memory()
    picture = tile.embed(0, 0, 2 * height + 2, height + 1, extend="repeat")
    picture.copy(interpretation="srgb").write_to_file(str(path), **LARGE[path.name])


def read_large(path: Path) -> str:
    seconds = cpu_seconds(partial(read, path))
    return f"{seconds:.1f} s, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB"


def measure_large(folder: Path, megapixels: int) -> None:
    with ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1) as fresh:
        for name in LARGE:
            fresh.submit(write_large, folder / name, megapixels).result()
            cost = fresh.submit(read_large, folder / name).result()
            print(f"Reading {name} of {megapixels} megapixels: {cost} at the peak")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--megapixels", type=int, default=500)
    arguments = parser.parse_args()
    for measure in (
        time_reading,
        partial(time_walking, files=arguments.files),
        partial(measure_large, megapixels=arguments.megapixels),
    ):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder))


if __name__ == "__main__":
    main()
