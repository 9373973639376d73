"""The kind of numbers that an encoder's graph runs in."""

from searchengine.vision.checkpoints import CPU, best_provider
from searchengine.vision.settings import Precision


def best_precision() -> Precision:
    """int8 is over twice as quick on a CPU, and slower on a GPU."""
    return "int8" if best_provider() == CPU else "float32"
