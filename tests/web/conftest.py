import shutil
import threading

import pytest
from waitress.server import create_server

from searchengine.web import create_app


@pytest.fixture(scope="session")
def reader(shared_index):
    """A client of the shared index. Only for tests that read."""
    return create_app(shared_index).test_client()


@pytest.fixture
def client(index):
    return create_app(index).test_client()


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("No Chromium or Chrome on PATH; install one to run the browser tests.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens an address of an index in the browser. Any console error fails the test."""
    errors, opened = [], []

    def open_page(index, address, **options):
        server = create_server(create_app(index), host="127.0.0.1", port=0)
        threading.Thread(target=server.run, daemon=True).start()
        page = browser.new_page(base_url=f"http://127.0.0.1:{server.effective_port}", **options)
        page.on("console", lambda said: said.type == "error" and errors.append(said.text))
        page.on("pageerror", errors.append)
        opened.append((page, server))
        page.goto(address)
        return page

    yield open_page
    for page, server in opened:
        page.close()
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(server.close)
    assert errors == []
