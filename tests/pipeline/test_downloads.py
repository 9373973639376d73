"""A run whose text model cannot be had, from a stand-in for the model hub on loopback."""

import errno
import os
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from scenes import make_scenes

from searchengine import Index, SearchEngineError
from searchengine.progress import Progress
from searchengine.vision import checkpoints
from searchengine.vision.encoders import dinov2, siglip


class Hub(BaseHTTPRequestHandler):
    """Describes any file, and then sends only its first byte."""

    def do_HEAD(self):
        self.server.headers.append(self.headers)
        self.server.may_answer.wait()
        self.send_response(200)
        self.send_header("X-Repo-Commit", siglip.CHECKPOINT.revision)
        self.send_header("ETag", '"weights"')
        self.send_header("Content-Length", "1000000")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"\0")

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.headers, server.may_answer = [], threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.may_answer.set()
        server.shutdown()


@pytest.fixture
def start_run(shared_index, tmp_path):
    """Starts `index` on a machine that has only the first pass's model."""
    built = dinov2.CHECKPOINTS["dinov2-small"].cached("any").parent
    (models := tmp_path / "cache" / "searchengine" / "models").mkdir(parents=True)
    (models / built.name).symlink_to(built)
    few = make_scenes(tmp_path, count=6, keyworded=6)

    def start(port):
        machine = {
            "HF_ENDPOINT": f"http://127.0.0.1:{port}",
            "HF_HOME": str(tmp_path / "hub"),
            "HF_TOKEN": "hf_private",
            "HF_HUB_ETAG_TIMEOUT": "120",
            "NO_PROXY": "127.0.0.1",
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
            "SEARCHENGINE_OPEN_VOCABULARY": "",
        }
        arguments = [few.folder, "--keywords", few.table, "--index", tmp_path / "index"]
        command = [sys.executable, "-m", "searchengine", "index", *arguments]
        return subprocess.Popen(command, env=os.environ | machine, stderr=-1, text=True)

    return start


def is_searchable(index):
    with suppress(SearchEngineError):
        return index.search("is:tagged").total == 6
    return False


def went_without_it(run, index):
    said = run.communicate(timeout=120)[1]
    assert run.returncode == 0 and "Traceback" not in said
    assert "text model is not available" in said and "connect to the internet" in said
    assert is_searchable(index) and index.snapshot.manifest.text_model is None
    assert any("text model" in problem for problem in index.status().problems)
    assert index.status().settings["open_vocabulary"], "the next run tries again"


def test_a_refused_download_costs_only_the_text_model(start_run, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        went_without_it(start_run(closed.getsockname()[1]), Index(tmp_path / "index"))


def test_search_waits_for_no_download_that_hangs_and_then_breaks_off(start_run, hub, tmp_path):
    run, index = start_run(hub.server_port), Index(tmp_path / "index")
    while not is_searchable(index):
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(0.3)
    assert run.poll() is None
    hub.may_answer.set()
    went_without_it(run, index)
    assert hub.headers and not any("Authorization" in each for each in hub.headers)


def test_a_full_disk_is_not_taken_for_a_missing_network(monkeypatch):
    def write_to_full_disk(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr("huggingface_hub.hf_hub_download", write_to_full_disk)
    with pytest.raises(SearchEngineError, match=r"is full\): free 1,535 MB"):
        siglip.CHECKPOINT.fetch("absent.bin", None, Progress())


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_gpu_that_is_offered_but_does_not_load_is_not_claimed(monkeypatch):
    offered = ["CUDAExecutionProvider", checkpoints.CPU]
    if offered[0] in checkpoints.onnxruntime.get_available_providers():
        pytest.skip("this build may really load it")
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: offered)
    assert checkpoints.best_provider.__wrapped__() == checkpoints.CPU


def test_running_a_model_leaves_no_device_id_or_event(tmp_path):
    script = "from searchengine.vision import checkpoints as c; assert c._loads(c.CPU)"
    home = {name: str(tmp_path) for name in ("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "TMPDIR")}
    # A bare environment, since this process has the switch set already.
    inherited = {name: os.environ[name] for name in {"PATH", "PYTHONPATH"} & os.environ.keys()}
    subprocess.run([sys.executable, "-c", script], env=inherited | home, check=True)
    assert not list(tmp_path.iterdir())
