"""The pages as the server sends them. What needs their scripts is in test_browser.py."""

import csv
import io
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from PIL import Image
from scenes import save_scene

from searchengine import Index
from searchengine.search.review import share_interval
from searchengine.vision.outlines import outline_mask
from searchengine.vision.shapes import Shape, masks_of
from searchengine.web import create_app

HOSTILE = "<script>\"'=1 & /../{{7*7}}"


def page(client, address, **arguments):
    reply = client.get(address, query_string=arguments or None, follow_redirects=True)
    assert reply.status_code == 200, address
    return html.fromstring(reply.text)


def words_of(element):
    return " ".join(element.text_content().split())


def follow_links(client, *starts):
    """Opens one address of each form that pages lead to, and returns the pages by address."""
    waiting, forms, pages = list(starts), set(), {}
    while waiting:
        address = waiting.pop(0)
        path, _, query = address.partition("#")[0].partition("?")
        names = frozenset(pair.partition("=")[0] for pair in query.split("&"))
        form = (path.translate(dict.fromkeys(b"0123456789")), names)
        if (
            not path
            or "sql" in names
            or len(names) > 2
            or (form in forms and address not in starts)
        ):
            continue
        forms.add(form)
        with client.get(address.partition("#")[0], follow_redirects=True) as reply:
            assert reply.status_code == 200, address
            if reply.mimetype == "text/html" and address not in pages:
                pages[address] = html.fromstring(reply.text)
                waiting += pages[address].xpath("//@href | //@src")
    return pages


def test_every_link_leads_somewhere_and_every_control_has_a_name(reader):
    pages = follow_links(reader, "/")
    reached = {address.split("?")[0].split("/")[1] for address in pages}
    assert {"search", "photos", "word", "blobs", "review", "spot-check", "sql"} <= reached
    assert {"catalogue", "progress", "suggestions", "audit", "dashboard"} <= reached
    nameless = (
        "//img[not(@alt)] | (//a | //button)[not(normalize-space() or img or @aria-label"
        " or @aria-labelledby)] | (//input | //select | //textarea)[not(@type='hidden'"
        " or @aria-label or ancestor::label or @id = //label/@for)]"
    )
    for address, each in pages.items():
        assert len(each.xpath("//h1")) == 1 and not each.xpath(nameless), address


def test_an_index_without_pixels_has_all_its_pages(tmp_path):
    rows = [f"{n},{n % 3 + 1} {n % 5 + 4},{'abc'[n % 3]}a;{'defgh'[n % 5]}o\n" for n in range(60)]
    rows.append("60,1 4,\n")
    (tmp_path / "tokens.csv").write_text("image,blobs,keywords\n" + "".join(rows))
    index = Index(tmp_path / "index")
    index.index(tokens=tmp_path / "tokens.csv", recipe="thesis")
    client = create_app(index).test_client()
    pages = follow_links(client, "/")
    reached = {address.split("?")[0].split("/")[1] for address in pages}
    assert "blobs" in reached and not reached & {"review", "spot-check", "catalogue", "audit"}
    assert client.get("/review?word=aa").status_code == 400
    for address, each in pages.items():
        tiles = [tile for name in ("tile", "thumb", "crop") for tile in each.find_class(name)]
        assert all(map(words_of, tiles)) and "% of the photo" not in words_of(each), address
    assert client.get("/photos/1/large.jpg").status_code == 404
    # The thesis's scores are not calibrated, so none is shown as a percentage.
    guesses = page(client, "/search?q=aa&min_probability=0").find_class("guessed")
    assert guesses and not any("%" in words_of(guess) for guess in guesses)


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    """Three photos without keywords, two of them copies, and a broken file. All are oddly named."""
    folder = tmp_path_factory.mktemp("odd") / "photos"
    for n in (1, 2):
        save_scene(folder / f"{n} <b>é'&.jpg", n)
    shutil.copy(folder / "1 <b>é'&.jpg", folder / "copy.jpg")
    (folder / "<b>broken.jpg").write_text("no pixels")
    index = Index(folder.parent / "index")
    index.index(folder, workers=1, open_vocabulary=False)
    return index, folder, create_app(index).test_client()


def test_without_words_the_photos_come_first_and_copies_stack(odd):
    _, _, client = odd
    pages = follow_links(client, "/")
    assert len(pages["/"].find_class("tile")) == 3
    assert len(pages["/"].xpath("//li[@data-behind][@hidden]")) == 1
    assert "<b>broken.jpg" in words_of(pages["/status"])
    assert not any(each.xpath("//b[contains(., '.jpg')]") for each in pages.values())


def test_a_file_that_is_no_longer_the_photo_is_not_served(odd):
    index, folder, client = odd
    path = folder / "2 <b>é'&.jpg"
    ((image_id,),) = index.sql("SELECT image_id FROM images WHERE path = ?", [str(path)]).rows
    with client.get(f"/photos/{image_id}/original") as reply:
        assert reply.data == path.read_bytes()
    index.corrections.confirm(image_id, "lantern")
    path.write_text("something private")
    assert client.get(f"/photos/{image_id}/original").status_code == 404
    assert Image.open(io.BytesIO(client.get(f"/photos/{image_id}/large.jpg").data)).width > 100

    path.unlink()
    index.index(workers=1)
    assert str(path) in words_of(page(client, "/corrections?gone=1"))


def test_a_keyword_stays_text_everywhere(client, index):
    index.corrections.confirm(1, HOSTILE)
    for address in ("/", "/photos/1", "/words", "/corrections"):
        each = page(client, address)
        assert HOSTILE in words_of(each) and not each.xpath("//script[not(@src)]")
    (link,) = page(client, "/photos/1").xpath("//a[. = $word]/@href", word=HOSTILE)
    assert len(page(client, link).find_class("tile")) == 1
    assert HOSTILE in words_of(page(client, "/word", word=HOSTILE).find(".//h1"))

    index.corrections.confirm(1, "=1+1")
    rows = csv.DictReader(io.StringIO(client.get("/words.csv").data.decode("utf-8-sig")))
    assert {"'=1+1", HOSTILE, "cat"} <= {row["word"] for row in rows}


def test_a_search_that_finds_nothing_offers_a_way_on(reader):
    unknown = page(reader, "/search", q="hrose")
    assert unknown.xpath("//a[@href='/search?q=horse']")
    assert "searchengine index" not in words_of(unknown)
    assert "“hrose” is not a word" in words_of(page(reader, "/search", q="cat OR hrose"))
    malformed = page(reader, "/search", q="(cat")
    assert "parentheses" in words_of(malformed) and malformed.xpath("//a[@href='/search?q=cat']")


def test_next_walks_the_results_even_as_they_are_rejected(client, index):
    expected = [hit.image_id for hit in index.search("cat", 4).results]
    address = page(client, "/search?q=cat").xpath("//a[@class='frame']/@href")[0]
    for image_id in expected:
        assert address.startswith(f"/photos/{image_id}?")
        (address,) = page(client, address).xpath("//a[@rel='next']/@href")
        index.corrections.reject(image_id, "cat")


def test_the_spot_check_gives_wilsons_interval(client, index):
    assert share_interval(17, 20) == pytest.approx((0.6396, 0.9476), abs=1e-4)
    index.corrections.answer("cat", present=range(1, 18), absent=range(18, 21))
    asked = "-".join(map(str, range(1, 21)))
    assert "between 64% and 95%" in words_of(page(client, "/spot-check", word="cat", photos=asked))


@given(st.integers(0, 190), st.integers(0, 190), st.integers(40, 65), st.integers(40, 65))
def test_a_smooth_shape_keeps_its_place(left, top, width, height):
    right, bottom = left + width, top + height
    box = f"M{left} {top} {right} {top} {right} {bottom} {left} {bottom}Z"
    shape = Shape([0], masks_of([box, f"M0 0 255 0 255 255 0 255Z{box}"]))
    drawn, stored = (outline_mask(path, (255, 255)) for path in (shape.path(), box))
    assert (drawn & stored).sum() / (drawn | stored).sum() > 0.8
    x, y = shape.middle()
    assert left < 255 * x < right and top < 255 * y < bottom
