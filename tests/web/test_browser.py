import re
import shutil

from playwright.sync_api import expect

from searchengine import Index


def image_ids(index, query):
    return [hit.image_id for hit in index.search(query, 1000).results]


def test_a_search_is_completed_lit_narrowed_and_loosened(visit, shared_index):
    page = visit(shared_index, "/")
    page.keyboard.press("/")
    page.keyboard.type("hor")
    horses = len(image_ids(shared_index, "horse"))
    expect(page.get_by_role("option")).to_have_text(f"horse{horses} photos")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".tile")).to_have_count(horses)
    expect(page.locator(".match").first).to_contain_text("Keyword from a table")
    expect(page.locator(".match").last).to_contain_text(re.compile(r"model:\s+horse\s+\d+%"))

    page.locator(".tile").first.hover()
    expect(page.locator(".tile .spotlight .edge")).to_be_visible()
    page.get_by_label("Confidence").fill("0")
    expect(page.locator("h1")).to_have_text("120 photos")
    expect(page).to_have_url(re.compile("min_probability=0"))
    page.get_by_text("Reset").click()
    page.locator("#related .adds").first.click()
    expect(page.locator(".reading li")).to_have_count(2)


def test_the_grid_is_justified_and_loads_as_you_scroll(visit, shared_index):
    page = visit(shared_index, "/photos", viewport={"width": 900, "height": 500})
    expect(page.locator(".tile")).to_have_count(60)
    boxes = page.locator(".tile:visible").evaluate_all(
        "tiles => tiles.map(tile => tile.getBoundingClientRect().toJSON())"
    )
    row = [box for box in boxes if box["top"] == boxes[0]["top"]]
    assert max(box["height"] for box in row) - min(box["height"] for box in row) < 1
    assert abs(900 - row[-1]["right"] - row[0]["left"]) < 1
    page.keyboard.press("End")
    expect(page.locator(".tile")).to_have_count(120)
    page.reload()
    expect(page.locator(".tile")).to_have_count(120)


def test_regions_are_drawn_named_and_corrected_on_the_photo_page(visit, index):
    first, second, *_ = image_ids(index, "grass is:untagged")
    page = visit(index, f"/photos/{first}?q=grass+is:untagged")
    label, frame = page.locator(".label", has_text="grass"), page.locator("#frame").bounding_box()
    expect(page.locator(".label:visible")).to_have_text(["grass"])
    assert label.bounding_box()["y"] > frame["y"] + frame["height"] / 2
    label.click()
    expect(page.locator("#frame .spotlight")).to_be_visible()
    page.locator(".region[open] input").fill("meadow")
    page.keyboard.press("Enter")
    page.get_by_role("option", name="meadow make a new word").click()
    expect(page.locator(".label", has_text="meadow")).to_be_visible()
    assert image_ids(index, "meadow:bottom") == [first]

    page.get_by_label("Reject grass").click()
    expect(page.locator(".said .rejection")).to_contain_text("grass")
    assert first not in image_ids(index, "grass")
    page.keyboard.press("u")
    expect(page.locator(".said .rejection")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile(f"/photos/{second}\\?"))


def test_a_selection_is_corrected_by_keyboard(visit, index):
    cats = image_ids(index, "cat")
    page = visit(index, "/search?q=cat&stacks=open")
    for key in ("ArrowRight", "x", "ArrowRight", "x"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Reject").click()
    expect(page.locator("h1")).to_have_text(f"{len(cats) - 2} photos")
    assert image_ids(index, "cat") == cats[2:]


def test_the_dashboard_shows_the_held_out_figures_and_leads_to_words(visit, shared_index):
    page = visit(shared_index, "/dashboard", color_scheme="dark")
    scores = shared_index.status().scores
    expect(page.locator(".heading")).to_contain_text(f"{scores['photos']} held-out photos")
    for figures in (scores, *scores["baselines"].values()):
        expect(page.locator("#baselines")).to_contain_text(f"{figures['f1']:.3f}")
    expect(page.locator("#scatter a")).to_have_count(scores["words"])
    page.get_by_role("link", name="Word", exact=True).click()
    expect(page.locator("#words tbody th").first).to_have_text("bricks")
    page.locator("#scatter a circle").last.dispatch_event("click")
    expect(page.locator(".crop img").first).to_be_visible()


def test_the_console_shows_thumbnails_and_fits_a_phone(visit, shared_index):
    page = visit(shared_index, "/sql", viewport={"width": 360, "height": 700})
    page.get_by_label("SQL query").fill("SELECT image_id, path FROM images LIMIT 3")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#answer img")).to_have_count(3)
    for address in (page.url, "/dashboard", "/photos/1"):
        if address != page.url:
            page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_first_results_appear_by_themselves_and_an_upload_finds_its_like(
    visit, shared_index, scenes, tmp_path
):
    page = visit(Index(tmp_path / "index"), "/")
    expect(page.locator("h1")).to_have_text("No photos yet")
    shutil.copytree(shared_index.path, tmp_path / "copy").rename(tmp_path / "index")
    expect(page.locator(".covers")).to_contain_text("horse")
    page.locator("#upload input").set_input_files(scenes.folder / "007.jpg")
    expect(page.locator(".tile img").first).to_have_attribute("alt", "007.jpg")
