"""Getting DINOv2's weights, and the graphs that are built from them."""

import socket
from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
from encoder_references import CAT, EVERY, REFERENCES
from PIL import Image
from skimage import data
from threadpoolctl import threadpool_limits

from searchengine.arrays import unit
from searchengine.errors import SearchEngineError
from searchengine.progress import Progress
from searchengine.vision import checkpoints
from searchengine.vision.encoders.dinov2 import CHECKPOINTS, Dinov2, prepare
from searchengine.vision.encoders.transformer import Affine, Graph
from searchengine.vision.settings import DEFAULT

SMALL = replace(DEFAULT, patches=96)
COFFEE = Image.fromarray(data.coffee()).resize((168, 112))


@pytest.fixture(scope="module")
def weights():
    return CHECKPOINTS[SMALL.encoder].fetch("model.safetensors", None, Progress())


@pytest.fixture(scope="module")
def usual():
    return Dinov2(SMALL)


@pytest.fixture(scope="module")
def as_on_a_gpu():
    """The graph and batches that a GPU would get, run on the CPU."""
    return Dinov2(replace(SMALL, precision="float32"))


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "user_cache_path", lambda _: tmp_path / "cache")


def test_int8_stays_close_to_float32(usual, as_on_a_gpu):
    (quick,), (exact,) = usual.encode([CAT]), as_on_a_gpu.encode([CAT])
    assert quick.patches.shape == (8, 12, 384)
    assert unit(quick.photo) @ unit(exact.photo) > 0.98
    assert (unit(quick.patches) * unit(exact.patches)).sum(axis=-1).mean() > 0.97


def test_tokens_do_not_depend_on_how_many_threads_numpy_has():
    # Workers have one thread, while `annotate` and the server have them all.
    pictures = [Image.fromarray(data.astronaut()).rotate(n).resize((300, 200)) for n in range(12)]

    def tokens(threads):
        with threadpool_limits(threads):
            encoded = Dinov2(DEFAULT).encode(pictures)
        return [each.patches for each in encoded]

    assert np.array_equal(tokens(1), tokens(2))


def test_one_huge_token_does_not_drown_the_others_in_int8():
    random = np.random.default_rng(0)
    shapes = (64, 16), (16, 64)
    maps = [Affine(random.normal(size=s).astype("f"), np.zeros(s[0], "f")) for s in shapes]
    maps[0].weight[:, 0] = 0
    maps[0].weight[0] = np.eye(16)[0] * 10_000
    tokens = random.normal(size=(1, 10, 16)).astype("f")
    tokens[0, :, 0] = 3 * np.eye(10)[0] - 1

    def outputs(quantized):
        graph = Graph(1, quantized)
        expanded = graph.linear(graph.input("tokens", [1, 10, 16]), maps[0])
        model = graph.serialized([graph.contract(expanded, maps[1])])
        return unit(onnxruntime.InferenceSession(model).run(None, {"tokens": tokens})[0])

    assert (outputs(True) * outputs(False)).sum(axis=-1).min() > 0.99


def test_a_batch_of_mixed_shapes_gives_each_picture_its_own_tokens(as_on_a_gpu):
    pictures = [CAT, CAT.rotate(90, expand=True), COFFEE]
    for picture, tokens in zip(pictures, as_on_a_gpu.encode(pictures), strict=True):
        (alone,) = as_on_a_gpu.encode([picture])
        np.testing.assert_allclose(tokens.patches, alone.patches, atol=1e-3)


def test_a_gpu_is_preferred_where_one_is_offered_and_loads(monkeypatch):
    offered = ["AzureExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: offered)
    monkeypatch.setattr(checkpoints, "_loads", lambda provider: True)
    monkeypatch.setattr(checkpoints, "best_provider", checkpoints.best_provider.__wrapped__)
    assert checkpoints.device() == "CPU"
    offered.append("CUDAExecutionProvider")
    assert checkpoints.device() == "CUDA"


def test_the_graph_equals_the_publishers_implementation(as_on_a_gpu):
    (ours,) = as_on_a_gpu.encode([CAT])
    tokens = np.vstack([ours.photo, *ours.patches])[::EVERY]
    np.testing.assert_allclose(tokens, np.load(REFERENCES)["dinov2"], atol=0.02)


def test_a_model_folder_stands_in_for_the_download(usual, weights, empty_cache, tmp_path):
    (tmp_path / "model.safetensors").symlink_to(weights)
    (local,) = Dinov2(SMALL, tmp_path).encode([CAT])
    assert np.array_equal(local.photo, usual.encode([CAT])[0].photo)


def test_a_model_folder_without_the_right_weights_is_refused(empty_cache, tmp_path):
    with pytest.raises(SearchEngineError, match=r"has no model\.safetensors: copy it"):
        prepare(SMALL, tmp_path, Progress())
    (tmp_path / "model.safetensors").write_bytes(b"half a download")
    with pytest.raises(SearchEngineError, match="is damaged or is not facebook/dinov2-small"):
        prepare(SMALL, tmp_path, Progress())


def test_without_a_network_the_error_says_what_to_do(monkeypatch):
    def unreachable(*_, **__):
        raise OSError("Network is unreachable")

    monkeypatch.setattr(socket, "getaddrinfo", unreachable)
    monkeypatch.setattr(socket.socket, "connect", unreachable)
    monkeypatch.setattr(socket.socket, "send", unreachable)
    monkeypatch.setattr("time.sleep", lambda _: None)
    never_fetched = replace(CHECKPOINTS[SMALL.encoder], revision="0" * 40)
    with pytest.raises(SearchEngineError, match=r"connect to the internet once.*--model-folder"):
        never_fetched.weights(None, Progress())


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_model_that_does_not_load_on_the_gpu_is_not_run_on_the_cpu_unsaid(monkeypatch):
    graph, _ = prepare(SMALL, None, Progress())
    monkeypatch.setattr(checkpoints, "best_provider", lambda: "CUDAExecutionProvider")
    with pytest.raises(SearchEngineError, match="could not load the model on CUDA"):
        checkpoints.open_session(graph)
