import zipfile

import pytest
from archive import PASSWORD, PUBLIC, shared_archive

from searchengine.web.server import listen


@pytest.fixture
def open_page(browser, tmp_path_factory, tmp_path):
    """Each page has cookies of its own. Any script error fails the test."""
    index = shared_archive(tmp_path_factory).copy(tmp_path).index
    server, pages, errors = listen(index, port=0, public=PUBLIC), [], []

    def open_page(address):
        pages.append(page := browser.new_page(base_url=server.url))
        page.on("pageerror", errors.append)
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        return page

    with server.running():
        yield open_page
        for page in pages:
            page.close()
    assert errors == []


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()


def test_a_picture_request_from_signing_in_to_withdrawing_its_link(open_page):
    from playwright.sync_api import expect

    page = open_page("/")
    page.locator("#q").press_sequentially("ca")
    page.get_by_role("option", name="cat").click()
    page.wait_for_url("**/search?q=cat")
    page.get_by_role("link", name="Sign in").click()
    sign_in(page, "cataloguer1")
    page.locator(".pick").first.check()
    page.get_by_role("button", name="Add to a selection").click()
    page.get_by_label("Name of a new selection").fill("<b>Cats</b>")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("“<b>Cats</b>” has 1 photo")

    page.goto("/search?q=open_0001+OR+open_0003")
    page.get_by_role("button", name="Add all").click()
    page.get_by_role("button", name="<b>Cats</b>").click()
    page.locator("#toast").get_by_role("button", name="Open").click()
    page.get_by_role("button", name="Take out open_0001").click()
    expect(page.locator(".prints li")).to_have_count(2)
    page.get_by_role("button", name="Make a link").click()
    # The second half of a double click lands on the button that has taken its place.
    page.get_by_role("button", name="Withdraw").dispatch_event("click", {"detail": 2})

    client = open_page(page.get_by_label("The link").input_value())
    with client.expect_download() as download:
        client.get_by_role("link", name="Previews").click()
    with zipfile.ZipFile(download.value.path()) as zipped:
        assert len(zipped.namelist()) == 3
    page.get_by_role("button", name="Withdraw").click()
    expect(page.locator("#toast")).to_contain_text("withdrawn")
    client.reload()
    expect(client.locator("main")).to_contain_text("was withdrawn")


def test_an_admin_adds_changes_and_removes_an_account_and_signs_out(open_page):
    from playwright.sync_api import expect

    page = open_page("/accounts")
    sign_in(page, "admin1")
    page.get_by_label("Name", exact=True).fill("viewer3")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_label("Role of viewer3").select_option("cataloguer")
    expect(page.locator("#toast")).to_contain_text("role is changed")
    expect(page.get_by_label("Role of viewer3")).to_have_value("cataloguer")
    page.get_by_role("row", name="viewer3").get_by_role("button", name="Remove").click()
    expect(page.get_by_label("Role of viewer3")).to_have_count(0)
    page.get_by_label("Your account").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()
