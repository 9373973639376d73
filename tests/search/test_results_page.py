import pytest
from lxml import html

from searchengine.web import create_app


@pytest.fixture(scope="module")
def page(shared_index):
    client = create_app(shared_index).test_client()
    return lambda **arguments: html.fromstring(client.get("/search", query_string=arguments).text)


def tiles(page):
    return [int(name.removeprefix("photo-")) for name in page.xpath("//*[@id='grid']/li/@id")]


def labels(page):
    return page.xpath("//*[@class='matches']/*")


def test_when_nothing_matches_the_closest_photos_come_without_labels(page, shared_index):
    query = "sky stars cat horse"
    shown = page(q=query, stacks="open")
    assert shared_index.search(query).total == 0
    assert tiles(shown) == [r.image_id for r in shared_index.searcher.closest(query, 60).results]
    assert tiles(shown) and not labels(shown) and "These are not matches" in shown.text_content()


def test_less_likely_photos_are_all_new(page, shared_index):
    matching = shared_index.searcher.image_ids("cat")
    assert page(q="cat").xpath("//a[contains(@href, 'closest=1')]")
    further = tiles(page(q="cat", closest=1))
    assert further and not set(further) & set(matching)
    assert len(labels(page(q="cat", min_probability=0))) == len(matching)


def test_an_unknown_word_gets_no_shell_command_and_no_far_suggestion(page):
    text = page(q="xylophone").xpath("//main")[0].text_content()
    assert "not a word" in text and "searchengine" not in text and "Did you mean" not in text
