"""The real command in a process of its own, alone and behind the nginx site of the manual."""

import http.client
import io
import json
import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import time
import zipfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

import pytest
from archive import PASSWORD, PUBLIC, client_of
from werkzeug.datastructures import Authorization

from searchengine.web.authentication import GUESSES_A_MINUTE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The service runs on Linux.")

MANUAL = (Path(__file__).parents[2] / "docs" / "service.md").read_text()
NAME = "photos.example.org"


def from_manual(language, replacements):
    text = re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]
    for documented, here in replacements.items():
        assert documented in text
        text = text.replace(documented, str(here))
    return text


def program(name):
    found = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    return found or pytest.skip(f"Install {name} to run this test.")


@contextmanager
def serving(index, *options):
    command = [sys.executable, "-m", "searchengine", "serve", "--index", index.path, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, int(re.search(r":(\d+)/", process.stderr.readline())[1])
        finally:
            process.kill()


@contextmanager
def nginx(folder, upstream):
    """Gives its port."""
    subprocess.run(
        [program("openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt",
         "ec_paramgen_curve:prime256v1", "-nodes", "-subj", f"/CN={NAME}", "-addext",
         "subjectAltName=IP:127.0.0.1", "-keyout", "privkey.pem", "-out", "fullchain.pem"],
        cwd=folder, check=True, capture_output=True,
    )  # fmt: skip
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site = from_manual(
        "nginx",
        {"443": f"127.0.0.1:{port}", ":8000": f":{upstream}", "/etc/ssl/searchengine": folder},
    )
    spools = "".join(
        f"{kind}_temp_path {folder}/{kind};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    settings = folder / "nginx.conf"
    settings.write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f"http {{ access_log off; {spools} {site} }}"
    )
    with subprocess.Popen([program("nginx"), "-e", "stderr", "-c", settings]) as process:
        try:
            while not (folder / "pid").exists():
                assert process.poll() is None
                time.sleep(0.05)
            yield port
        finally:
            process.terminate()


def test_the_documented_unit_and_nginx_site_serve_a_team(archive, tmp_path):
    program("nginx")
    log = tmp_path / "log"
    unit = from_manual("ini", {"8000": 0, "--log -": f"--log {log}", "\\\n": ""})
    options = re.search(r"serve /srv/photos (.*)", unit)[1].split()
    with serving(archive.index, *options) as (_, upstream), nginx(tmp_path, upstream) as port:
        trust = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
        origin = f"{NAME}:{port}"

        def ask(source, method, path, body=None, **headers):
            connection = http.client.HTTPSConnection(
                "127.0.0.1", port, context=trust, source_address=(source, 0)
            )
            headers = {name.replace("_", "-"): value for name, value in headers.items()}
            with closing(connection):
                own = {"Host": origin, "Origin": f"https://{origin}"}
                connection.request(method, path, body, own | headers)
                reply = connection.getresponse()
                return reply.status, reply.headers, reply.read()

        def sign_in(source, password, **headers):
            form = urlencode({"name": "cataloguer1", "password": password})
            kind = "application/x-www-form-urlencoded"
            return ask(source, "POST", "/sign-in", form, Content_Type=kind, **headers)

        def post(path, **body):
            sent = {"Cookie": cookie, "Content_Type": "application/json"}
            status, _, content = ask("127.0.0.2", "POST", path, json.dumps(body), **sent)
            assert status == 201
            return json.loads(content)

        assert json.loads(ask("127.0.0.2", "GET", "/health")[2]) == {"status": "ok"}
        cookie, *attributes = sign_in("127.0.0.2", PASSWORD)[1]["Set-Cookie"].split("; ")
        assert "Secure" in attributes
        batch = post("/api/corrections", action="confirm", word="lantern", image_ids=[1])["batch"]
        assert archive.index.corrections.in_force()[0]["author"] == "cataloguer1"

        chosen = post("/api/selections", name="Request\n1", image_ids=[1, 2])["id"]
        link = post(f"/api/selections/{chosen}/links", originals=True)
        assert link["url"] == f"https://{origin}/shared/{link['token']}"
        content = ask("127.0.0.3", "GET", f"/shared/{link['token']}/originals.zip")[2]
        with zipfile.ZipFile(io.BytesIO(content)) as zipped:
            assert zipped.testzip() is None and len(zipped.namelist()) == 3

        mistyped = ask("127.0.0.3", "GET", f"/shared/{link['token']}/", Accept="text/html")
        assert ask("127.0.0.3", "GET", mistyped[1]["Location"])[0] == 200

        for n in range(GUESSES_A_MINUTE):
            assert sign_in("127.0.0.3", "a typo", X_Forwarded_For=f"192.0.2.{n}")[0] == 403
        assert (sign_in("127.0.0.3", PASSWORD)[0], sign_in("127.0.0.4", PASSWORD)[0]) == (429, 303)

    logged = log.read_text()
    assert f'change 127.0.0.2 "cataloguer1" correction {batch}' in logged
    assert 'request 127.0.0.3 "-" GET /shared/-/originals.zip 200' in logged
    assert all(re.match(r"\S+ (request|change) ", line) for line in logged.splitlines())
    for secret in (PASSWORD, "a typo", link["token"], cookie.partition("=")[2]):
        assert secret not in logged


def test_health_says_when_the_index_cannot_be_read(app, archive):
    archive.index.folder.pointer.write_text("{")
    client = app.test_client()
    health, search = client.get("/health"), client.get("/api/search")
    assert (health.status_code, health.json) == (503, {"status": "failing"})
    for reply in (search, client_of(app, "viewer1").get("/api/search")):
        assert reply.status_code == 503 and str(archive.index.path) not in reply.text


@pytest.mark.parametrize("watches", [False, True])
def test_sigterm_lets_a_request_finish_and_exits_cleanly(archive, watches):
    folder = [f"{archive.root}/vault", "--workers", "1"] if watches else []
    with serving(archive.index, "--port", "0", "--public", PUBLIC, *folder) as (process, port):
        assert process.stderr.readline() == "Visitors see 24 photos.\n"
        body = json.dumps({"action": "done", "image_ids": [1]}).encode()
        credentials = Authorization("basic", {"username": "admin1", "password": PASSWORD})
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", "/health")
            connection.getresponse().read()
            headers = {"Authorization": credentials.to_header(), "Content-Length": len(body)}
            headers["Content-Type"] = "application/json"
            connection.request("POST", "/api/corrections", body[:5], headers)
            process.send_signal(signal.SIGTERM)
            with suppress(ConnectionError):
                while True:
                    socket.create_connection(("127.0.0.1", port)).close()
                    time.sleep(0.05)
            connection.send(body[5:])
            assert connection.getresponse().status == 201
        assert process.wait() == 0 and "Traceback" not in process.stderr.read()
    assert len(archive.index.corrections.in_force()) == 1
