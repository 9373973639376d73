"""The results page's own controls."""

import re
import shutil

from playwright.sync_api import expect

from searchengine import Index


def test_the_slider_outlasts_an_edit_and_keeps_the_selection(shared_index, visit):
    page = visit(shared_index, "/search?q=cat")
    page.locator(".pick").first.check()
    page.locator("#confidence").fill("0.9")
    expect(page.get_by_role("link", name="Reset")).to_be_visible()
    expect(page.locator(".pick:checked")).to_have_count(1)

    page.locator("#q").fill("sky -hor")
    count = shared_index.search("sky -horse", min_probability=0.9).total
    expect(page.locator("#completions li")).to_have_text(f"horse{count} photos")
    page.locator("#completions li").click()
    expect(page.locator("h1")).to_have_text(f"{count} photos")
    expect(page.locator("#confidence")).to_have_value("0.9")


def test_a_facet_and_a_stacked_photo_keep_their_place(scenes, tmp_path, visit):
    (photos := tmp_path / "photos").mkdir()
    for name, source in {"a": 1, "a copy": 1, "b": 2, "c": 3, "d": 4}.items():
        shutil.copy(scenes.folder / f"{source:03}.jpg", photos / f"{name}.jpg")
    rows = [
        "file,rights",
        "a.jpg,ours",
        "a copy.jpg,ours",
        "b.jpg,ours",
        "c.jpg,lent",
        "d.jpg,lent",
    ]
    (tmp_path / "records.csv").write_text("\n".join(rows))
    index = Index(tmp_path / "index")
    index.index(photos, tmp_path / "records.csv", workers=1)

    page = visit(index, "/photos?sort=name")
    page.locator("summary", has_text="rights").click()
    page.get_by_role("link", name="ours 3").click()
    expect(page.locator("h1")).to_have_text("3 photos")
    expect(page).to_have_url(re.compile("sort=name"))

    behind = page.locator("[data-behind] .frame")
    page.locator("[data-stack]").click()
    behind.click()
    page.wait_for_url(re.compile(r"/photos/\d"))
    page.go_back(wait_until="commit")
    expect(behind).to_be_visible()
    behind.click()
    page.locator("a[href*='#open-']").click()
    expect(behind).to_be_visible()
