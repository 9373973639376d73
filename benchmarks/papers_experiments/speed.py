"""Our segmentation and EM beside scikit-image's and NLTK's, each on one core and in turns."""

import time
from collections.abc import Callable, Mapping
from statistics import median

import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

from searchengine.collection.tables.tokens import read_tokens
from searchengine.lexicon.em import Bitext, fit_table
from searchengine.vision.analyser import Analyser
from searchengine.vision.classic.normalized_cuts import SUPERPIXELS
from searchengine.vision.settings import THESIS

from .bench import Bench, print_table

PHOTOS = 20
ITERATIONS = 50
ROUNDS = 3


def segmentation(bench: Bench) -> None:
    """Ours also computes the 30 features and the outlines."""
    from skimage.graph import cut_normalized, rag_mean_color
    from skimage.segmentation import slic

    paths = sorted((bench.data / "corel5k" / "images").iterdir())[:PHOTOS]
    images = [Image.open(path).convert("RGB") for path in paths]
    analyser = Analyser(THESIS)

    def theirs() -> None:
        for pixels in map(np.asarray, images):
            superpixels = slic(pixels, SUPERPIXELS, compactness=30)
            cut_normalized(
                superpixels, rag_mean_color(pixels, superpixels, mode="similarity"), rng=0
            )

    title = f"Segmenting {PHOTOS} Corel photos from {SUPERPIXELS} superpixels"
    _compare(title, {"scikit-image": theirs, "ours": lambda: list(map(analyser.analyse, images))})


def em(bench: Bench) -> None:
    """NLTK always adds a NULL blob to each photo, which the papers do not; ours runs both ways."""
    from nltk.translate import AlignedSent, IBMModel1

    rows = read_tokens(bench.data / "tokens" / "corel5k" / "train.csv")
    numbers: dict[str, int] = {}
    words = [[numbers.setdefault(w.text, len(numbers)) for w in row.keywords] for row in rows]
    blobs = [list(row.blobs) for row in rows]
    null = max(map(max, blobs)) + 1
    plain = Bitext.from_lists(blobs, words)
    with_null = Bitext.from_lists([[null, *row] for row in blobs], words)
    sentences = list(map(AlignedSent, words, blobs))
    jobs = {
        "NLTK": lambda: IBMModel1(sentences, ITERATIONS),
        "ours": lambda: fit_table(plain, ITERATIONS),
        "ours, with NLTK's NULL blob": lambda: fit_table(with_null, ITERATIONS, start="uniform"),
    }
    _compare(f"{ITERATIONS} iterations of EM on the ECCV tokens", jobs)


def _compare(title: str, jobs: Mapping[str, Callable[[], object]]) -> None:
    """The first job is the one to beat."""

    def seconds(job: Callable[[], object]) -> float:
        started = time.process_time()
        job()
        return time.process_time() - started

    with threadpool_limits(1):
        rounds = [list(map(seconds, jobs.values())) for _ in range(ROUNDS)]
    times = list(map(median, zip(*rounds, strict=True)))
    rows = [[name, f"{t:.2f}", f"{times[0] / t:.1f}"] for name, t in zip(jobs, times, strict=True)]
    print_table(title, ["", "CPU seconds", "speed"], rows)
