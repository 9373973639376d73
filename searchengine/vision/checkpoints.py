"""Fetches a publisher's weights once, and keeps the graphs built from them."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnxruntime
from platformdirs import user_cache_path

from searchengine.arrays import Array
from searchengine.errors import SearchEngineError
from searchengine.progress import Progress
from searchengine.vision.settings import REVISION

CPU = "CPUExecutionProvider"
GPU_PROVIDERS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "DmlExecutionProvider")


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

        path = self.fetch("model.safetensors", model_folder, progress)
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
        progress.say(f"Downloading {name} of {self.repository} ({self.megabytes} MB in all), once.")
        try:
            return Path(hf_hub_download(self.repository, name, revision=self.revision))
        except Exception as error:  # Its transports share no base class.
            raise SearchEngineError(
                f"Could not download {self.repository} ({type(error).__name__}): connect to the "
                f"internet once, or copy {name} from {self.address} into a folder and name it "
                "with --model-folder."
            ) from error


def build_once(path: Path, build: Callable[[], bytes]) -> None:
    """The file appears whole or not at all, however many processes build it at once."""
    if path.exists():
        return
    content = build()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        with open(Path(folder) / path.name, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(file.name, path)


def best_provider() -> str:
    offered = onnxruntime.get_available_providers()
    return next((provider for provider in GPU_PROVIDERS if provider in offered), CPU)


def device() -> str:
    """What the encoders run on: "CPU", or a GPU's provider such as "CUDA"."""
    return best_provider().removesuffix("ExecutionProvider")


def open_session(graph: Path, threads: int = 1) -> Any:
    """One single-threaded session a core indexes faster than one session on all cores."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    providers = list(dict.fromkeys([best_provider(), CPU]))
    return onnxruntime.InferenceSession(graph, options, providers=providers)
