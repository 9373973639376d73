def test_tidying_with_the_keyboard(index, scenes, visit, tmp_path):
    from playwright.sync_api import expect

    first, second, *_ = scenes.untagged
    table = tmp_path / "more.csv"
    table.write_text(f"file,keywords\n{first},lantern;Tiger Woods\n{second},lantren\n")
    index.index(keywords=table)

    def answer(key, message):
        # A key that comes with the question was meant for the one before.
        page.wait_for_load_state()
        page.wait_for_timeout(800)
        page.keyboard.press(key)
        expect(page.locator("#toast")).to_contain_text(message)

    page = visit(index, "/vocabulary")
    expect(page.locator("#question img")).to_have_count(2)
    answer("y", "“lantren” is now a spelling of “lantern”")
    expect(page.get_by_text("No likely duplicates")).to_be_visible()
    answer("u", "Undone")
    expect(page.locator("#question")).to_contain_text("lantren")
    answer("y", "is now a spelling")
    page.get_by_role("link", name="Say what 1 word is").click()
    answer("p", "The kind of “Tiger Woods” is now person")

    page.get_by_role("link", name="See the tree").click()
    page.get_by_label("Change lantern").click()
    page.get_by_label("Put under").fill("<b>Lights</b>")
    page.keyboard.press("Enter")
    page.get_by_label("The words under <b>Lights</b>").click()
    expect(page.locator("#tree li li")).to_contain_text("also lantren")
    assert index.sql("SELECT count(*) FROM matches WHERE word = '<b>Lights</b>'").rows[0][0] >= 2
