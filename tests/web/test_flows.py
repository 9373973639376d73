"""A cataloguer's work in a real browser: with a slow server, reloads and Back."""

import shutil

import pytest
from tabs import ChromiumTab, wait_until

from searchengine import Index
from searchengine.web.training import Pace

in_both = pytest.mark.parametrize("tab", ["chromium", "firefox"], indirect=True)

BACKLOG = "/catalogue?q=is:untagged"


@pytest.fixture
def server(serve, index):
    return serve(index)


def found(index, query):
    return [hit.image_id for hit in index.search(query, 1000).results]


def keywords(index, image_id):
    query = "SELECT word FROM keywords JOIN words USING (word_id) WHERE image_id = ?"
    return {row["word"] for row in index.snapshot.rows(query, [image_id])}


def steps(index):
    return len({row["batch"] for row in index.corrections.in_force()})


def on_screen(tab, other_than=None):
    """The id of the photo that the cataloguing screen shows, once there has been time to see it."""
    image_id = tab.until(
        "(frame => frame?.checkVisibility() && "
        f"frame.dataset.image !== '{other_than}' && frame.dataset.image)"
        "(document.querySelector('#frame'))"
    )
    tab.glance()
    return int(image_id)


def ticked(tab):
    return set(tab.texts(".keywording label:has(:checked) .word, #own label:has(:checked)"))


def type_words(tab, text):
    tab.type(text)
    tab.press("Enter")
    tab.until("document.querySelector('#typed').value === ''")
    tab.glance()


@in_both
def test_photos_are_keyworded_copied_and_undone_by_key(tab, server, index):
    tab.open(server.url + "/")
    tab.follow(".backlog .primary")
    first = on_screen(tab)
    tab.see("#tally", "0 done · 36 left")
    likeliest = tab.texts("#offered .word")[0]
    assert likeliest in ticked(tab)
    tab.press("1")
    type_words(tab, "horses")
    tab.type("moutain")
    tab.press("Enter")
    tab.see(".readings", "“moutain” is not a word here yet")
    tab.glance()
    assert "moutain" not in ticked(tab)
    tab.press("Enter")
    tab.see("#own", "moutain")
    tab.glance()
    chosen = ticked(tab)
    assert {"horse", "moutain"} <= chosen
    tab.press("Enter")
    second = on_screen(tab, other_than=first)
    tab.press(".")
    tab.glance()
    tab.press("Enter")
    on_screen(tab, other_than=second)
    tab.see("#saving", "Saved")
    assert found(index, "is:done") == [first, second]
    assert keywords(index, first) == chosen <= keywords(index, second)

    tab.press("Control+z")
    tab.see("#tally", "1 done · 35 left")
    assert on_screen(tab) == second and chosen <= ticked(tab)
    assert found(index, "is:done") == [first] and keywords(index, second) == set()


@in_both
def test_the_screen_keeps_its_place_through_a_reload_and_back(tab, server, index):
    tab.open(server.url + BACKLOG)
    skipped = on_screen(tab)
    tab.press("ArrowRight")
    saved = on_screen(tab, other_than=skipped)
    tab.press("Enter")
    third = on_screen(tab, other_than=saved)
    tab.see("#saving", "Saved")
    type_words(tab, "bricks, cat")
    words = ticked(tab)

    tab.reload()
    assert on_screen(tab) == third and ticked(tab) == words
    # Firefox caches no page that is left during a request, so that may take a few tries.
    for word in ("lantern", "anchor", "kite", "ladder", "barrel"):
        tab.glance()
        tab.follow("#name")
        index.corrections.confirm(third, word)
        was_cached = tab.back()
        tab.see("#own", word)
        words.add(word)
        assert on_screen(tab) == third and ticked(tab) == words
        if was_cached:
            break
    assert was_cached, "The page cache is off."
    tab.press("Control+z")
    assert on_screen(tab, other_than=third) == saved and found(index, "is:done") == []
    tab.press("ArrowLeft")
    assert on_screen(tab, other_than=saved) == skipped


def test_the_screen_goes_on_while_the_server_is_slow_and_saves_each_photo_once(tab, server, index):
    tab.open(server.url + BACKLOG)
    shown = [on_screen(tab)]
    server.answers_to_lose = 1
    with server.slow():
        for _ in range(2):
            # The second key comes before the next photo can have been seen.
            tab.evaluate(
                "[1, 2].forEach(() => document.body.dispatchEvent("
                "new KeyboardEvent('keydown', {key: 'Enter', bubbles: true})))"
            )
            shown.append(on_screen(tab, other_than=shown[-1]))
        tab.click("[data-command=save]", times=2)
        shown.append(on_screen(tab, other_than=shown[-1]))
        tab.see("#saving", "Saving")
        tab.reload()
    assert on_screen(tab) == shown[3]
    tab.see("#tally", "3 done · 33 left")
    assert found(index, "is:done") == shown[:3] and steps(index) == 3


def test_a_burst_is_done_as_one_and_the_last_photo_can_be_undone(tab, serve, scenes, tmp_path):
    folder = tmp_path / "photos"
    folder.mkdir()
    for name, source in {"a1": "001", "a2": "001", "b": "002"}.items():
        shutil.copy(scenes.folder / f"{source}.jpg", folder / f"{name}.jpg")
    index = Index(tmp_path / "index")
    index.index(folder, workers=1)
    tab.open(serve(index).url + BACKLOG)
    first = on_screen(tab)
    tab.see("#burst", "all 2 photos")
    tab.type("kite")
    tab.press("Enter")
    tab.see(".readings", "is not a word here yet")
    tab.click(".readings [role=option]")
    tab.see("#own", "kite")
    tab.press("Enter")
    last = on_screen(tab, other_than=first)
    tab.press("Enter")
    tab.see("#finished", "3 photos done")
    tab.see("#saving", "Saved")
    assert len(found(index, "kite -is:suggested")) >= 2 and len(found(index, "is:done")) == 3
    tab.press("Control+z")
    assert on_screen(tab) == last and len(found(index, "is:done")) == 2


@in_both
def test_a_spot_check_survives_slow_saves_a_reload_and_an_undo_at_its_end(tab, server, index):
    tab.open(server.url + "/spot-check?word=cat")
    asked = tab.evaluate("[...document.querySelectorAll('.frame')].map(a => +a.dataset.image)")
    assert set(asked) <= set(found(index, "cat is:suggested")) and len(asked) > 3
    tab.open(f"{server.url}/spot-check?word=cat&photos={'-'.join(map(str, asked[:4]))}")

    def answer(key, then):
        tab.glance()
        tab.press(key)
        tab.see("#review", then)

    tab.glance()
    with server.slow():
        tab.press("y", "n")
        wait_until(lambda: server.changes)
    tab.see("#review output", "2 of 4")
    answer("s", "3 of 4")
    tab.reload()
    answer("n", "4 of 4")
    answer("n", "1 of 3 were right")
    tab.reload()
    answer("u", "4 of 4")
    answer("y", "2 of 3 were right")
    answers = [(row["action"], row["image_id"]) for row in index.corrections.in_force()]
    assert answers == [("confirm", asked[3]), ("reject", asked[2]), ("confirm", asked[0])]


@in_both
def test_a_words_suggestions_are_accepted_but_for_those_unticked(tab, server, index):
    wrong, *right = found(index, "cat is:suggested")
    tab.open(server.url + "/suggestions?word=cat&limit=3")
    tab.click(".tile .frame")
    tab.reload()
    tab.see("#accept", "Accept 2, reject 1")
    tab.glance()
    tab.glance()
    tab.click("#accept [value=all]", times=2)
    tab.see("h1", "No suggestions")
    assert set(right) <= set(found(index, "cat -is:suggested")) and wrong not in found(index, "cat")
    assert steps(index) == 1
    tab.press("u")
    tab.see("h1", "Which of these")
    assert found(index, "cat is:suggested") == [wrong, *right]


def test_a_selection_outlasts_escape_and_the_slider_and_can_be_all_results(tab, server, index):
    tab.open(server.url + "/search?q=cat&stacks=open&limit=5")
    tab.press("ArrowRight", "x", "a")
    tab.until("document.activeElement.id === 'selection-word'")
    tab.press("Escape")
    tab.evaluate(
        "(slider => { slider.value = 0; slider.dispatchEvent(new Event('change')); })"
        "(document.querySelector('#confidence'))"
    )
    tab.see("h1", "120 photos")
    tab.see("#selection output", "1 photo")
    tab.click("[data-select=all]")
    tab.see("#selection output", "All 120 photos")
    tab.click("#selection [value=done]", times=2)
    tab.see("#toast", "Marked 120 photos done")
    assert len(found(index, "is:done")) == 120 and steps(index) == 1


def test_the_photo_page_saves_once_undoes_by_key_and_steps_back(tab, server, index):
    first, second, *_ = found(index, "cat is:suggested")
    tab.open(f"{server.url}/photos/{first}?q=cat+is:suggested&n=0")
    tab.press("a")
    tab.type("bricks, horse")
    with server.slow():
        tab.press("Enter")
        wait_until(lambda: server.changes)
        tab.press("Enter")
    tab.see(".said .correction", "horse")
    assert steps(index) == 1 and keywords(index, first) == {"bricks", "horse"}
    tab.press("u")
    tab.see("#toast", "Undone")
    tab.until("!document.querySelector('.said .correction')")
    assert keywords(index, first) == set()

    tab.click("#reject-cat", times=2)
    tab.see(".said .rejection", "cat")
    tab.follow("#tools [rel=next]")
    assert tab.evaluate("location.pathname") == f"/photos/{second}"
    tab.follow("#tools [rel=prev]")
    assert tab.evaluate("location.pathname") == f"/photos/{first}" and steps(index) == 1


def test_the_audit_is_answered_and_undone_by_key(tab, serve, scenes, index, tmp_path):
    name = next(name for name, words in scenes.words.items() if "cat" not in words)
    (tmp_path / "more.csv").write_text(f"file,keywords\n{name},cat\n")
    index.index(keywords=tmp_path / "more.csv", workers=1)
    tab.open(serve(index).url + "/audit?kind=wrong")
    tab.see(".doubt:focus", name)
    image_id = int(tab.evaluate("document.activeElement.dataset.image"))
    tab.glance()
    tab.press("n")
    tab.see(".doubt .reject", "Removed")
    assert "cat" not in keywords(index, image_id)
    tab.press("u")
    tab.see("#toast", "Undone")
    assert "cat" in keywords(index, image_id)


def test_the_server_learns_by_itself_and_says_so(tab, server, index):
    trainer = server.app.extensions["searchengine"].trainer
    tab.open(server.url + "/progress")
    index.corrections.confirm(found(index, "horse"), "pony")
    changes = index.corrections.unlearned()
    trainer.follow(index, Pace(poll_seconds=0.05, pause_seconds=0.1))
    try:
        wait_until(lambda: trainer.learning().learned_at or trainer.error())
        tab.see(".learned", f"The model has learned from {changes} changes")
    finally:
        trainer.stop()
    assert (
        index.corrections.unlearned() == 0
        and index.searcher.vocabulary.exactly("pony")[0].predicted
    )


def test_on_a_phone_the_photo_stays_in_view_and_labels_are_whole(visit, shared_index):
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
    page = visit(shared_index, "/search?q=bricks+is:suggested", **phone)
    cut = "labels => labels.filter(each => each.scrollWidth > each.clientWidth).length"
    assert page.locator(".match .text").count() and not page.locator(".match .text").evaluate_all(
        cut
    )
    page.locator(".tile .frame").first.tap()
    tab = ChromiumTab(page)
    tab.see(".regions .named")
    page.locator(".region summary").last.tap()
    tab.see("#frame .spotlight")
    photo = page.locator("#frame").bounding_box()
    assert photo["y"] > 0 and photo["y"] + photo["height"] < 640
    for address in (BACKLOG, "/progress", "/suggestions?word=cat", "/corrections", "/status"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
