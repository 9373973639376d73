"""Repeats the experiments of the ECCV paper and the thesis, and prints docs/papers.md's tables.

    python benchmarks/papers.py DATA [EXPERIMENT...] [--work DIR]

DATA holds corel5k/, msrc/ and tokens/. Indexes are kept in --work, so a second run analyses no
photo again. Every figure of quality comes from `Index.index`, `train` and `evaluate`.
"""

import argparse
import tempfile
from pathlib import Path

from papers_experiments import eccv, pixels, refinements, speed, ten_sets
from papers_experiments.bench import Bench

EXPERIMENTS = {
    "ten-sets": ten_sets.ten_sets,
    "starts": refinements.starts,
    "refusing": refinements.refusing,
    "merging": refinements.merging,
    "eccv": eccv.eccv,
    "corel": pixels.corel,
    "features": pixels.features,
    "labelled": pixels.labelled,
    "segmentation-speed": speed.segmentation,
    "em-speed": speed.em,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("experiments", nargs="*", help=f"default: all of {', '.join(EXPERIMENTS)}")
    parser.add_argument("--work", type=Path, help="where to keep the indexes")
    parser.add_argument("--workers", type=int, help="cores to use")
    arguments = parser.parse_args()
    for name in set(arguments.experiments) - EXPERIMENTS.keys():
        parser.error(f"there is no experiment {name!r}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.data, arguments.work or Path(scratch), arguments.workers)
        for name in arguments.experiments or EXPERIMENTS:
            EXPERIMENTS[name](bench)


if __name__ == "__main__":
    main()
