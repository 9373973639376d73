import shutil
import threading
from contextlib import ExitStack, closing, contextmanager

import pytest
from tabs import ChromiumTab, firefox_tab
from waitress.server import create_server
from werkzeug import Response

from searchengine.web import create_app


@pytest.fixture(scope="session")
def reader(shared_index):
    """A client of the shared index. Only for tests that read."""
    return create_app(shared_index).test_client()


@pytest.fixture
def client(index):
    return create_app(index).test_client()


def _program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    return path or pytest.skip(f"No {names[0]} on PATH; install it to run its browser tests.")


@pytest.fixture(scope="module")
def browser():
    path = _program("chromium", "chromium-browser", "google-chrome", "chrome")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, ignore_default_args=["--disable-back-forward-cache"]
        )


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with firefox_tab(_program("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


class Server:
    """An app on a port of its own. It can be slow to answer a change, or lose the answer."""

    def __init__(self, index):
        self.app = create_app(index)
        self.changes = 0
        self.answers_to_lose = 0
        self._is_quick = threading.Event()
        self._is_quick.set()
        self._server = create_server(self._answer, host="127.0.0.1", port=0, threads=8)
        self.url = f"http://127.0.0.1:{self._server.effective_port}"
        threading.Thread(target=self._server.run, daemon=True).start()

    @contextmanager
    def slow(self):
        """Until it ends, a change is made but not answered."""
        self._is_quick.clear()
        try:
            yield
        finally:
            self._is_quick.set()

    def close(self):
        self._server.task_dispatcher.shutdown()
        self._server.trigger.pull_trigger(self._server.close)

    def _answer(self, environ, start_response):
        path, method = environ["PATH_INFO"], environ["REQUEST_METHOD"]
        if method == "GET" or not path.startswith(("/api/corrections", "/api/suggestions")):
            return self.app(environ, start_response)
        answer = Response.from_app(self.app, environ, buffered=True)
        self.changes += 1
        self._is_quick.wait()
        if self.answers_to_lose:
            self.answers_to_lose -= 1
            answer = Response("Bad gateway", 502)
        return answer(environ, start_response)


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda index: servers.enter_context(closing(Server(index)))


@pytest.fixture
def visit(browser, serve):
    """Opens an address of an index in the browser. Any console error fails the test."""
    errors, opened = [], []

    def open_page(index, address, **options):
        page = browser.new_page(base_url=serve(index).url, **options)
        page.on("console", lambda said: said.type == "error" and errors.append(said.text))
        page.on("pageerror", errors.append)
        opened.append(page)
        page.goto(address)
        return page

    yield open_page
    for page in opened:
        page.close()
    assert errors == []


@pytest.fixture
def tab(request, serve):
    """A tab of Chromium, or of the browser that the test is parametrized with."""
    if getattr(request, "param", "chromium") == "firefox":
        tab = request.getfixturevalue("firefox")
        yield tab
        tab.open("about:blank")
        return
    page, errors = request.getfixturevalue("browser").new_page(), []
    page.on("pageerror", errors.append)
    page.on("dialog", lambda dialog: dialog.accept())
    yield ChromiumTab(page)
    page.close()
    assert errors == []
