import os
import re
import subprocess
import sys
from urllib.request import urlopen

from searchengine import Index


def test_the_demo_composes_indexes_and_serves_without_the_text_model(tmp_path):
    script = "from searchengine import cli, demo; demo.SCENES = 40; cli.main()"
    command = [sys.executable, "-c", script, "demo", "--port", "0", "--index", tmp_path / "demo"]
    machine = os.environ | {"SEARCHENGINE_OPEN_VOCABULARY": ""}
    with subprocess.Popen(command, env=machine, stderr=subprocess.PIPE, text=True) as demo:
        try:
            url = next(m[0] for line in demo.stderr if (m := re.search(r"http://\S+", line)))
            page = urlopen(f"{url}search?q=grass").read().decode()
        finally:
            demo.terminate()
    assert "not real photos" in page and "thumbnail.jpg" in page
    status = Index(tmp_path / "demo").status()
    assert (status.photos, status.settings["open_vocabulary"]) == (40, False)
