"""What the cataloguers' pages count, offer and hide. Their scripts are tested in test_flows.py."""

import io
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from PIL import Image

from searchengine import Index
from searchengine.collection.tables import TableOptions
from searchengine.search.suggesting import SLOTS, Evidence, Suggester, likely_words, merits
from searchengine.store.accounts import Accounts
from searchengine.vision.shapes import best_view, masks_of
from searchengine.web import create_app
from searchengine.web.queries.console import examples
from searchengine.web.training import Pace


def page(client, address, **arguments):
    reply = client.get(address, query_string=arguments or None, follow_redirects=True)
    assert reply.status_code == 200, address
    return html.fromstring(reply.text)


def text(element):
    return " ".join(element.text_content().split())


def found(index, query):
    return index.searcher.image_ids(query)


@pytest.fixture(scope="module")
def archive(scenes, tmp_path_factory):
    """Eight photos in three folders, with a record each."""
    root = tmp_path_factory.mktemp("archive")
    rows = ["file,Object number,keywords,Date,Credit Line,Donor"]
    for n, folder in enumerate(["a b/x"] * 3 + ["a b/y"] * 3 + ["c"] * 2, 1):
        (root / "photos" / folder).mkdir(parents=True, exist_ok=True)
        shutil.copy(scenes.folder / f"{n:03}.jpg", root / "photos" / folder)
        words = {1: "Horses", 2: "horse", 4: "horse"}.get(n, "")
        rows.append(f"{n:03}.jpg,RPA_{n},{words},c. 1994,Studio <b>,a private donor")
    (root / "table.csv").write_text("\n".join(rows))
    options = TableOptions(private_columns=("Donor",))
    index = Index(root / "index")
    index.index(root / "photos", root / "table.csv", table_options=options, workers=1)
    return index


def test_progress_by_folder_counts_what_its_buttons_open(archive, tmp_path):
    index = Index(shutil.copytree(archive.path, tmp_path / "index"))
    client = create_app(index).test_client()
    index.corrections.mark_done(found(index, "RPA_3"))
    index.corrections.confirm(found(index, "RPA_5"), "horse")

    def rows(address):
        listed = page(client, address).xpath("//ul[contains(@class, 'folders')]/li")
        for row in listed:
            (button,) = row.find_class("button")
            queue = client.post("/api/catalogue/queue?" + button.get("href").split("?")[1], json={})
            assert text(button).endswith(f" {queue.json['left']}")
        return {text(row): row.find("a").get("href") for row in listed}

    top = rows("/progress")
    assert list(top) == ["a b 1 of 6 done Keyword 2", "c 0 of 2 done Keyword 2"]
    inner = rows(next(iter(top.values())))
    assert list(inner) == ["x 1 of 3 done Go over 2", "y 0 of 3 done Keyword 2"]
    assert text(page(client, "/").find(".//h1")) == "4 photos waiting for keywords"
    assert client.get("/progress?folder=/nowhere").status_code == 404


def test_a_photos_page_shows_its_record_and_a_viewer_no_secrets(archive, tmp_path):
    (image_id,) = found(archive, "RPA_1")
    whole = page(create_app(archive).test_client(), f"/photos/{image_id}")
    for shown in ("RPA_1", "Date c. 1994", "Credit line Studio <b>", "written “Horses”", "donor"):
        assert shown in text(whole)
    (credit,) = whole.xpath("//a[. = 'Studio <b>']/@href")
    names = page(create_app(archive).test_client(), credit + "&stacks=open").find_class("name")
    assert sorted(map(text, names)) == [f"RPA_{n}" for n in range(1, 9)]

    index = Index(shutil.copytree(archive.path, tmp_path / "index"))
    Accounts(index.folder).add("viewer1", "viewer", "a long enough password")
    client = create_app(index).test_client()
    for address in ("/", f"/photos/{image_id}", "/search?q=horse", "/word?word=horse", "/words"):
        reply = client.get(address, auth=("viewer1", "a long enough password"))
        assert reply.status_code == 200, address
        for hidden in (str(archive.path.parent), "donor", "/catalogue", "data-correct='{\""):
            assert hidden not in reply.text, (address, hidden)


def test_each_figure_of_a_word_opens_as_many_photos(reader, shared_index):
    word = page(reader, "/word?word=cat")
    keyworded, suggested, *measures = word.xpath("//a[@class='stat']")
    for stat in (keyworded, suggested):
        heading = text(page(reader, stat.get("href")).find(".//h1"))
        assert heading.startswith(f"{text(stat.find('strong'))} photo")
    assert len(measures) == 2
    for stat in measures:
        good, bad = (len(each) for each in page(reader, stat.get("href")).find_class("grid"))
        assert float(text(stat.find("strong"))[:-1]) == pytest.approx(
            100 * good / (good + bad), abs=1
        )


def test_a_confusion_opens_the_photos_that_it_counts(index, client):
    # A few horses are called cats, so that the model seems to take the one for the other.
    horses = index.search("horse -cat -is:suggested", 3).results
    index.corrections.save([each.image_id for each in horses], ["cat"], ["horse"])
    index.train(workers=1)
    (chip,) = page(client, "/word?word=horse").xpath("//a[contains(@href, 'missed=cat')]")
    shown = {text(name) for name in page(client, chip.get("href")).find_class("name")}
    assert text(chip) == f"cat {len(shown)}" and shown <= {each.path[-7:-4] for each in horses}


def test_the_status_and_the_verdicts_follow_corrections(client, index):
    assert "84catalogued" in text(page(client, "/status"))
    batch = index.corrections.save(range(1, 121), confirmed=["print"])
    status = text(page(client, "/status"))
    assert "120catalogued" in status and "240 changes to learn" in status
    assert "Not measured yet" in text(page(client, "/word?word=print"))
    index.corrections.undo(batch)
    assert "84catalogued" in text(page(client, "/status"))


def test_the_corrections_page_lists_each_persons_steps(client, index):
    index.corrections.by("cataloguer1").save(90, confirmed=["cat", "sky"], rejected=["horse"])
    index.corrections.by("cataloguer2").answer("cat", present=[91, 92], absent=[93])
    (step,) = page(client, "/corrections?author=cataloguer1").xpath("//main//li")
    assert text(step).startswith(
        "confirmed cat, sky; marked done; rejected horse 1 photo · cataloguer1"
    )
    latest = text(page(client, "/corrections").xpath("//main//li")[0])
    assert latest.startswith("confirmed cat on 2; rejected cat on 1 3 photos · cataloguer2")


def test_filtering_the_words_keeps_the_verdict_and_the_order(reader):
    (form,) = page(reader, "/words?verdict=trusted&order=word").xpath("//form[@action='#words']")
    assert dict(form.fields) == {"containing": "", "verdict": "trusted", "order": "word"}


def test_a_blob_shows_no_more_regions_than_it_has(reader, shared_index):
    query = "SELECT blob_id, count(*) FROM regions GROUP BY 1 ORDER BY 2, 1 LIMIT 1"
    ((blob_id, regions),) = shared_index.sql(query).rows
    blob = page(reader, f"/blobs/{blob_id}")
    assert len(blob.find_class("crop")) == regions and f"to {regions} region" in text(blob)


def test_the_consoles_third_example_does_what_its_title_says(shared_index):
    rows = shared_index.sql(
        examples()["The words that the model has added to the most photos"]
    ).rows
    added = [len(found(shared_index, f'word:"{word}" is:suggested')) for word, _, _ in rows]
    assert [row[2] for row in rows] == added == sorted(added, reverse=True) and min(added) > 0


def test_a_cover_shows_its_word(reader):
    def colour(word):
        cover = Image.open(io.BytesIO(reader.get(f"/word/cover.jpg?word={word}").data))
        return np.asarray(cover.resize((40, 30)), float).reshape(-1, 3)

    red, _, blue = colour("sky").T
    assert np.mean(blue > red) > 0.8
    top, cat = masks_of(["M0 0 255 0 255 140 0 140Z", "M0 140 255 140 255 255 0 255Z"])
    assert best_view([top], [cat], (400, 300), 4 / 3)[3] <= 185


@pytest.mark.parametrize(
    ("typed", "first", "is_exact"),
    [
        ("HORSES", ["horse"], True),
        ("cat  sky;horse, cat", ["cat", "sky", "horse"], True),
        ("sky ho", ["sky", "horse"], False),
        ("hrose, cat", ["horse", "cat"], False),
        ('"cat sky"', ["cat sky"], False),
        ("zebra crossing, cat", ["zebra crossing", "cat"], False),
    ],
)
def test_typed_words_are_read_and_only_known_ones_pass_unasked(reader, typed, first, is_exact):
    reading, *_ = reader.get("/api/catalogue/readings", query_string={"text": typed}).json[
        "readings"
    ]
    assert (reading["words"], reading["is_exact"]) == (first, is_exact)


@given(st.text('cat sky,;"é\x00', max_size=12))
def test_no_typed_text_makes_a_word_unasked(reader, typed):
    reply = reader.get("/api/catalogue/readings", query_string={"text": typed}).json
    for reading in reply["readings"]:
        assert all(reading["words"]) and not (reading["is_exact"] and reading["new"])


def test_the_words_on_offer_follow_the_ticks():
    neighbours = np.array([[1, 1, 0, 0]] * 5 + [[0, 0, 1, 1]] * 5, bool)
    words = ["bear", "snow", "sand", "beach"]
    evidence = Evidence(words, np.full(4, 0.2), {}, np.full(10, 0.8), neighbours)
    _, snow, sand, _ = merits(evidence, [], [])
    assert snow == pytest.approx(sand) and likely_words(evidence) == []
    assert merits(evidence, ["bear"], [])[1] > snow > merits(evidence, ["bear"], [])[2]
    assert merits(evidence, [], ["bear"])[1] < snow
    same_picture = evidence._replace(similarities=np.r_[0.99, np.full(9, 0.5)])
    assert likely_words(same_picture) == ["bear", "snow"]


def test_a_done_photo_teaches_the_next_at_once_but_never_a_name(index):
    first, *_ = found(index, "horse is:untagged")
    similar = index.similar(first, 1).results[0].image_id
    ticked = [each.word for each in Suggester(index.snapshot).suggest(first) if each.ticked]
    index.corrections.save(first, confirmed=[*ticked, "paddock", "owner1"])
    index.corrections.set_kind("owner1", "person")
    offered = [each.word for each in Suggester(index.snapshot).suggest(similar)]
    assert "paddock" in offered and "owner1" not in offered


@given(st.data())
def test_a_word_keeps_its_key_and_no_tick_changes_by_itself(shared_index, data):
    suggester = Suggester(shared_index.snapshot)
    before = [each.word for each in suggester.suggest(100)]
    present = data.draw(st.sets(st.sampled_from([*before, "unheard of"])))
    absent = data.draw(st.sets(st.sampled_from(before))) - present
    after = suggester.suggest(100, present, absent, before)
    assert len(after) == len(before) <= SLOTS
    for word, now in zip(before, after, strict=True):
        assert now.word == word or (word not in present | absent and now.word not in before)
        assert now.ticked == (now.word in present)


def test_two_cataloguers_are_handed_different_photos(index):
    password = "a long enough password"
    for name in ("cataloguer1", "cataloguer2"):
        Accounts(index.folder).add(name, "cataloguer", password)
    client = create_app(index).test_client()

    def handed(name):
        reply = client.post("/api/catalogue/queue?q=is:untagged", json={}, auth=(name, password))
        return {photo["image_id"] for card in reply.json["cards"] for photo in card["photos"]}

    first, second = handed("cataloguer1"), handed("cataloguer2")
    assert len(second) >= 4 and not first & second and handed("cataloguer1") == first


def test_accepting_all_is_refused_once_the_suggestions_have_changed(client, index):
    total = len(found(index, "cat is:suggested"))
    index.corrections.reject(found(index, "cat is:suggested")[0], "cat")
    reply = client.post("/api/suggestions", json={"word": "cat", "accept_rest": {"total": total}})
    assert reply.status_code == 409 and len(index.corrections.in_force()) == 1


def test_learning_waits_for_a_pause_and_rests_after_a_long_training():
    def is_due(**seconds):
        return Pace().is_due(**{"paused": 0, "waited": 0, "rested": 60, "took": 5} | seconds)

    assert not is_due(paused=2, waited=30) and is_due(paused=20) and is_due(waited=100)
    assert not is_due(paused=20, took=600)
