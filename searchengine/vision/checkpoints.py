"""Fetches a publisher's weights once, and keeps the graphs built from them."""

import errno
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import onnxruntime
from platformdirs import user_cache_path

from searchengine.arrays import Array
from searchengine.atomic import replacing
from searchengine.errors import SearchEngineError
from searchengine.progress import Progress
from searchengine.vision.settings import REVISION

CPU = "CPUExecutionProvider"
GPU_PROVIDERS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "DmlExecutionProvider")

_WEIGHTS = "model.safetensors"
_MEGABYTE = 1_000_000
_FULL = (errno.ENOSPC, errno.EDQUOT)


@dataclass(frozen=True)
class Checkpoint:
    """A model on Hugging Face, at the revision that we measured."""

    repository: str
    revision: str
    megabytes: int
    sha256: str
    """Of its weights. Others would give vectors that mean nothing beside the stored ones."""

    def weights(self, model_folder: Path | None, progress: Progress) -> dict[str, Array]:
        from safetensors.numpy import load_file

        path = self.fetch(_WEIGHTS, model_folder, progress)
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != self.sha256:
                raise SearchEngineError(
                    f"{path} is damaged or is not {self.repository}: "
                    f"replace it with the file from {self.address}."
                )
        return load_file(path)

    def fetch(self, name: str, model_folder: Path | None, progress: Progress) -> Path:
        """One of the model's files, from the user's folder if they named one."""
        if model_folder is None:
            return self._download(name, progress)
        for folder in (model_folder / self.repository.partition("/")[2], model_folder):
            if (folder / name).is_file():
                return folder / name
        raise SearchEngineError(
            f"The model folder {model_folder} has no {name}: copy it there from {self.address}."
        )

    @property
    def address(self) -> str:
        return f"https://huggingface.co/{self.repository}"

    def cached(self, name: str) -> Path:
        """Where a file built from these weights is kept."""
        model = f"{self.repository.replace('/', '--')}-{self.revision[:8]}-{REVISION}"
        return user_cache_path("searchengine") / "models" / model / name

    def _download(self, name: str, progress: Progress) -> Path:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        held = try_to_load_from_cache(self.repository, name, revision=self.revision)
        if isinstance(held, str):
            return Path(held)
        if name == _WEIGHTS:
            progress.say(f"Downloading {self.repository} ({self.megabytes:,} MB), once.")
        try:
            # The models are public, so the user's token stays on this machine.
            options: dict[str, Any] = {"token": False, "tqdm_class": _meter(progress)}
            path = hf_hub_download(self.repository, name, revision=self.revision, **options)
        except Exception as error:  # Its transports share no base class.
            raise SearchEngineError(self._why_not(name, error)) from error
        progress.start("Preparing the model")
        return Path(path)

    def _why_not(self, name: str, error: Exception) -> str:
        from huggingface_hub.constants import HF_HUB_CACHE

        if is_full := "No space left" in str(error) or getattr(error, "errno", 0) in _FULL:
            remedy = f"free {self.megabytes:,} MB there"
        else:
            remedy = "connect to the internet once"
        cause = f"the disk of {HF_HUB_CACHE} is full" if is_full else type(error).__name__
        return (
            f"Could not download {self.repository} ({cause}): {remedy}, or copy {name} from "
            f"{self.address} into a folder and name it with --model-folder."
        )


def _meter(progress: Progress) -> type:
    """A progress bar for the hub's client, which reports megabytes to `progress`."""
    from tqdm import tqdm

    class Meter(tqdm):  # type: ignore[misc]
        def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, disable=True)
            progress.start("Downloading (MB)", total and total // _MEGABYTE)
            self.update(initial)

        def update(self, n: int = 1) -> None:
            progress.advance((self.n + n) // _MEGABYTE - self.n // _MEGABYTE)
            self.n += n

    return Meter


def build_once(path: Path, build: Callable[[], bytes]) -> None:
    """The file appears whole or not at all, however many processes build it at once."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(build())


@cache
def best_provider() -> str:
    """ONNX Runtime offers a GPU's provider even where its driver is missing, so each is tried."""
    offered = onnxruntime.get_available_providers()
    return next((each for each in GPU_PROVIDERS if each in offered and _loads(each)), CPU)


def _loads(provider: str) -> bool:
    from searchengine.vision.encoders.transformer import Graph

    graph = Graph(heads=1, quantized=False)
    trivial = graph.serialized([graph.node("Relu", graph.input("x", [1]))])
    session = onnxruntime.InferenceSession(trivial, providers=[provider, CPU])
    return provider in session.get_providers()


def device() -> str:
    """What the encoders run on: "CPU", or a GPU's provider such as "CUDA"."""
    return best_provider().removesuffix("ExecutionProvider")


def open_session(graph: Path, threads: int = 1) -> Any:
    """One single-threaded session a core indexes faster than one session on all cores."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    # Threads that spin between calls would hold the cores that the rest of a search needs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    providers = list(dict.fromkeys([best_provider(), CPU]))
    session = onnxruntime.InferenceSession(graph, options, providers=providers)
    if providers[0] not in session.get_providers():
        # On the CPU its float32 would take twice as long, under a summary that names the GPU.
        raise SearchEngineError(
            f"ONNX Runtime could not load the model on {device()}, perhaps for lack of memory "
            "there: use fewer --workers, or install `onnxruntime` in place of its GPU package."
        )
    return session
